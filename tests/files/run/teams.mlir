// RUN: stepdown-opt --split-input-file --run

// Every thread writes the element.
func.func @main() -> memref<2xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<2xindex>
  %n = memref.alloc() : memref<2xindex>
  linalg.fill ins(%c2 : index) outs(%m : memref<2xindex>)
  omp.parallel {
    memref.store %c1, %m[%c0] : memref<2xindex>
    omp.terminator
  }
  return %m : memref<2xindex>
}

// -----

// One thread does: 1 and 2.
func.func @main() -> memref<2xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<2xindex>
  %n = memref.alloc() : memref<2xindex>
  linalg.fill ins(%c2 : index) outs(%m : memref<2xindex>)
  omp.parallel num_threads(%c1 : index) {
    memref.store %c1, %m[%c0] : memref<2xindex>
    omp.terminator
  }
  return %m : memref<2xindex>
}

// -----

// A slow thread may read once another has started on the loop.
func.func @main() -> memref<2xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<2xindex>
  %n = memref.alloc() : memref<2xindex>
  linalg.fill ins(%c2 : index) outs(%m : memref<2xindex>)
  omp.parallel {
    %v = memref.load %m[%c0] : memref<2xindex>
    omp.wsloop {
      omp.loop_nest (%i) : index = (%c0) to (%c2) step (%c1) {
        memref.store %i, %m[%i] : memref<2xindex>
        omp.yield
      }
    }
    omp.terminator
  }
  return %m : memref<2xindex>
}

// -----

// The second loop may start before the first has ended.
func.func @main() -> memref<2xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<2xindex>
  %n = memref.alloc() : memref<2xindex>
  linalg.fill ins(%c2 : index) outs(%m : memref<2xindex>)
  omp.parallel {
    omp.wsloop nowait {
      omp.loop_nest (%i) : index = (%c0) to (%c2) step (%c1) {
        memref.store %i, %n[%i] : memref<2xindex>
        omp.yield
      }
    }
    omp.wsloop {
      omp.loop_nest (%i) : index = (%c0) to (%c2) step (%c1) {
        %v = memref.load %n[%c1] : memref<2xindex>
        memref.store %v, %m[%i] : memref<2xindex>
        omp.yield
      }
    }
    omp.terminator
  }
  return %m : memref<2xindex>
}

// -----

// The first loop ends with a barrier: 1 and 1.
func.func @main() -> memref<2xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<2xindex>
  %n = memref.alloc() : memref<2xindex>
  linalg.fill ins(%c2 : index) outs(%m : memref<2xindex>)
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : index = (%c0) to (%c2) step (%c1) {
        memref.store %i, %n[%i] : memref<2xindex>
        omp.yield
      }
    }
    omp.wsloop {
      omp.loop_nest (%i) : index = (%c0) to (%c2) step (%c1) {
        %v = memref.load %n[%c1] : memref<2xindex>
        memref.store %v, %m[%i] : memref<2xindex>
        omp.yield
      }
    }
    omp.terminator
  }
  return %m : memref<2xindex>
}

// -----

// Each thread has a buffer of its own: 0 and 0.
func.func @main() -> memref<2xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<2xindex>
  %n = memref.alloc() : memref<2xindex>
  linalg.fill ins(%c2 : index) outs(%m : memref<2xindex>)
  omp.parallel {
    %own = memref.alloca() : memref<index>
    memref.store %c0, %own[] : memref<index>
    omp.wsloop nowait {
      omp.loop_nest (%i) : index = (%c0) to (%c2) step (%c1) {
        %v = memref.load %own[] : memref<index>
        memref.store %v, %m[%i] : memref<2xindex>
        omp.yield
      }
    }
    omp.terminator
  }
  return %m : memref<2xindex>
}

// -----

// A global is shared, wherever it is first used.
memref.global "private" @g : memref<index> = dense<0>
func.func @main() -> memref<2xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<2xindex>
  %n = memref.alloc() : memref<2xindex>
  linalg.fill ins(%c2 : index) outs(%m : memref<2xindex>)
  omp.parallel {
    %g = memref.get_global @g : memref<index>
    memref.store %c0, %g[] : memref<index>
    omp.terminator
  }
  return %m : memref<2xindex>
}

// -----

// Every thread frees the buffer.
func.func @main() -> memref<2xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<2xindex>
  %n = memref.alloc() : memref<2xindex>
  linalg.fill ins(%c2 : index) outs(%m : memref<2xindex>)
  omp.parallel {
    memref.dealloc %n : memref<2xindex>
    omp.terminator
  }
  return %m : memref<2xindex>
}

// -----

// Each turn follows its counterpart on one thread: 0 and 1.
func.func @main() -> memref<2xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<2xindex>
  linalg.fill ins(%c2 : index) outs(%m : memref<2xindex>)
  omp.parallel {
    omp.wsloop nowait schedule(static) {
      omp.loop_nest (%i) : index = (%c0) to (%c2) step (%c1) {
        %v = memref.load %m[%i] : memref<2xindex>
        omp.yield
      }
    }
    omp.wsloop schedule(static) {
      omp.loop_nest (%i) : index = (%c0) to (%c2) step (%c1) {
        memref.store %i, %m[%i] : memref<2xindex>
        omp.yield
      }
    }
    omp.terminator
  }
  return %m : memref<2xindex>
}

// -----

// Turn 0 reads what another thread's turn wrote.
func.func @main() -> memref<2xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<2xindex>
  linalg.fill ins(%c2 : index) outs(%m : memref<2xindex>)
  omp.parallel {
    omp.wsloop nowait schedule(static) {
      omp.loop_nest (%i) : index = (%c0) to (%c2) step (%c1) {
        memref.store %i, %m[%i] : memref<2xindex>
        omp.yield
      }
    }
    omp.wsloop schedule(static) {
      omp.loop_nest (%i) : index = (%c0) to (%c2) step (%c1) {
        %v = memref.load %m[%c1] : memref<2xindex>
        omp.yield
      }
    }
    omp.terminator
  }
  return %m : memref<2xindex>
}

// -----

// Turn 0 writes what turn 1 read too.
func.func @main() -> memref<2xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<2xindex>
  linalg.fill ins(%c2 : index) outs(%m : memref<2xindex>)
  omp.parallel {
    omp.wsloop nowait schedule(static) {
      omp.loop_nest (%i) : index = (%c0) to (%c2) step (%c1) {
        %v = memref.load %m[%c0] : memref<2xindex>
        omp.yield
      }
    }
    omp.wsloop schedule(static) {
      omp.loop_nest (%i) : index = (%c0) to (%c2) step (%c1) {
        memref.store %i, %m[%i] : memref<2xindex>
        omp.yield
      }
    }
    omp.terminator
  }
  return %m : memref<2xindex>
}

// -----

// The chunks differ.
func.func @main() -> memref<2xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<2xindex>
  linalg.fill ins(%c2 : index) outs(%m : memref<2xindex>)
  omp.parallel {
    omp.wsloop nowait schedule(static) {
      omp.loop_nest (%i) : index = (%c0) to (%c2) step (%c1) {
        memref.store %i, %m[%i] : memref<2xindex>
        omp.yield
      }
    }
    omp.wsloop schedule(static = %c1 : index) {
      omp.loop_nest (%i) : index = (%c0) to (%c2) step (%c1) {
        %v = memref.load %m[%i] : memref<2xindex>
        omp.yield
      }
    }
    omp.terminator
  }
  return %m : memref<2xindex>
}

// -----

// The counts of turns differ.
func.func @main() -> memref<2xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<2xindex>
  linalg.fill ins(%c2 : index) outs(%m : memref<2xindex>)
  omp.parallel {
    omp.wsloop nowait schedule(static) {
      omp.loop_nest (%i) : index = (%c0) to (%c2) step (%c1) {
        memref.store %i, %m[%i] : memref<2xindex>
        omp.yield
      }
    }
    omp.wsloop schedule(static) {
      omp.loop_nest (%i) : index = (%c0) to (%c1) step (%c1) {
        %v = memref.load %m[%i] : memref<2xindex>
        omp.yield
      }
    }
    omp.terminator
  }
  return %m : memref<2xindex>
}

// -----

// Any thread may get a turn.
func.func @main() -> memref<2xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<2xindex>
  linalg.fill ins(%c2 : index) outs(%m : memref<2xindex>)
  omp.parallel {
    omp.wsloop nowait schedule(dynamic) {
      omp.loop_nest (%i) : index = (%c0) to (%c2) step (%c1) {
        memref.store %i, %m[%i] : memref<2xindex>
        omp.yield
      }
    }
    omp.wsloop schedule(dynamic) {
      omp.loop_nest (%i) : index = (%c0) to (%c2) step (%c1) {
        %v = memref.load %m[%i] : memref<2xindex>
        omp.yield
      }
    }
    omp.terminator
  }
  return %m : memref<2xindex>
}
