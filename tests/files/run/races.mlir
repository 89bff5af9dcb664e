// RUN: stepdown-opt --split-input-file --run

// Turns (0, 0) and (0, 1) write one element.
func.func @main() -> memref<4x4xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : memref<4x4xindex>
  linalg.fill ins(%c1 : index) outs(%m : memref<4x4xindex>)
  scf.parallel (%i, %j) = (%c0, %c0) to (%c4, %c4) step (%c1, %c1) {
    memref.store %j, %m[%i, %c0] : memref<4x4xindex>
  }
  return %m : memref<4x4xindex>
}

// -----

// Turn (2) reads what turn (1) wrote.
func.func @main() -> memref<4x4xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : memref<4x4xindex>
  linalg.fill ins(%c1 : index) outs(%m : memref<4x4xindex>)
  affine.parallel (%i) = (1) to (4) {
    %before = affine.load %m[%i - 1, 0] : memref<4x4xindex>
    affine.store %before, %m[%i, 0] : memref<4x4xindex>
  }
  return %m : memref<4x4xindex>
}

// -----

// Turn (1) writes what turn (0) read, although it has read that itself since.
func.func @main() -> memref<4x4xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : memref<4x4xindex>
  linalg.fill ins(%c1 : index) outs(%m : memref<4x4xindex>)
  affine.parallel (%i) = (0) to (2) {
    %all_read = affine.load %m[1, 0] : memref<4x4xindex>
    affine.store %all_read, %m[%i, 0] : memref<4x4xindex>
  }
  return %m : memref<4x4xindex>
}

// -----

// Each inner loop is free of races, and the outer one is not.
func.func @main() -> memref<4x4xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : memref<4x4xindex>
  linalg.fill ins(%c1 : index) outs(%m : memref<4x4xindex>)
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    scf.parallel (%j) = (%c0) to (%c4) step (%c1) {
      memref.store %i, %m[%j, %c0] : memref<4x4xindex>
    }
  }
  return %m : memref<4x4xindex>
}

// -----

// The fast engine runs what is within the turns.
func.func @main() -> memref<4x4xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : memref<4x4xindex>
  linalg.fill ins(%c1 : index) outs(%m : memref<4x4xindex>)
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    linalg.fill ins(%i : index) outs(%m : memref<4x4xindex>)
  }
  return %m : memref<4x4xindex>
}

// -----

// Through a copy.
func.func @main() -> memref<4x4xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : memref<4x4xindex>
  linalg.fill ins(%c1 : index) outs(%m : memref<4x4xindex>)
  %t = memref.alloc() : memref<4xindex>
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    %row = memref.subview %m[%i, 0] [1, 4] [1, 1] : memref<4x4xindex> to memref<4xindex, strided<[1], offset: ?>>
    memref.copy %row, %t : memref<4xindex, strided<[1], offset: ?>> to memref<4xindex>
  }
  return %m : memref<4x4xindex>
}

// -----

// Through a pointer.
func.func @main() -> memref<4x4xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : memref<4x4xindex>
  linalg.fill ins(%c1 : index) outs(%m : memref<4x4xindex>)
  %one = llvm.mlir.constant(1 : i64) : i64
  %p = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  %minus_one = arith.constant -1 : index
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : index = (%c4) to (%c0) step (%minus_one) {
        llvm.store %one, %p : i64, !llvm.ptr
        omp.yield
      }
    }
    omp.terminator
  }
  return %m : memref<4x4xindex>
}

// -----

// No race, since a loop that is not collapsed runs in order: the first column is 4.
func.func @main() -> memref<4x4xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : memref<4x4xindex>
  linalg.fill ins(%c1 : index) outs(%m : memref<4x4xindex>)
  %last = arith.constant 3 : index
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i, %j) : index = (%c0, %c0) to (%last, %c4) inclusive step (%c1, %c1) {
        memref.store %j, %m[%i, %c0] : memref<4x4xindex>
        omp.yield
      }
    }
    omp.terminator
  }
  return %m : memref<4x4xindex>
}

// -----

// No race, since each turn has its own buffer and row, and the second loop starts after the first. Row i holds 1, but for
// i + 1 in its first column, and 3 - i in its second.
func.func @main() -> memref<4x4xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : memref<4x4xindex>
  linalg.fill ins(%c1 : index) outs(%m : memref<4x4xindex>)
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    %own = memref.alloc() : memref<index>
    memref.store %i, %own[] : memref<index>
    %a = memref.load %own[] : memref<index>
    %shared = memref.load %m[%c0, %c1] : memref<4x4xindex>
    %sum = arith.addi %a, %shared : index
    memref.store %sum, %m[%i, %c0] : memref<4x4xindex>
    memref.dealloc %own : memref<index>
  }
  affine.parallel (%i) = (0) to (4) {
    affine.store %i, %m[3 - %i, 1] : memref<4x4xindex>
  }
  return %m : memref<4x4xindex>
}
