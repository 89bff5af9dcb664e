// RUN: stepdown-opt --split-input-file --canonicalize

func.func @never_runs(%n: index, %x: f32, %k: i32, %c: i1, %m: memref<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.parallel (%i, %j) = (%c0, %n) to (%n, %n) step (%c1, %c1) init (%x) -> f32 {
    %y = memref.load %m[%i] : memref<?xf32>
    scf.reduce(%y : f32) {
    ^bb0(%a: f32, %b: f32):
      %sum = arith.addf %a, %b : f32
      scf.reduce.return %sum : f32
    }
  }
  return %r : f32
}

// -----

func.func @runs_once(%n: index, %x: f32, %k: i32, %c: i1, %m: memref<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init (%x) -> f32 {
    %y = memref.load %m[%i] : memref<?xf32>
    scf.reduce(%y : f32) {
    ^bb0(%a: f32, %b: f32):
      %sum = arith.addf %a, %b : f32
      scf.reduce.return %sum : f32
    }
  }
  return %r : f32
}

// -----

func.func @one_counter_goes(%n: index, %x: f32, %k: i32, %c: i1, %m: memref<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.parallel (%i, %j) = (%c0, %c0) to (%c1, %n) step (%c1, %c1) init (%x) -> f32 {
    %y = memref.load %m[%i] : memref<?xf32>
    scf.reduce(%y : f32) {
    ^bb0(%a: f32, %b: f32):
      %sum = arith.addf %a, %b : f32
      scf.reduce.return %sum : f32
    }
  }
  return %r : f32
}

// -----

func.func @merged(%n: index, %x: f32, %k: i32, %c: i1, %m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%j) = (%c0) to (%n) step (%c1) {
    scf.parallel (%i) = (%c1) to (%n) step (%c1) {
      memref.store %x, %m[%i] : memref<?xf32>
    }
  }
  return
}

// -----

func.func @triangle_stays(%n: index, %x: f32, %k: i32, %c: i1, %m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%j) = (%c0) to (%n) step (%c1) {
    scf.parallel (%i) = (%j) to (%n) step (%c1) {
      memref.store %x, %m[%i] : memref<?xf32>
    }
  }
  return
}

// -----

func.func @idle_team(%n: index, %x: f32, %k: i32, %c: i1, %m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
        memref.alloca_scope {
        }
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// -----

func.func @scope_in_a_team(%n: index, %x: f32, %k: i32, %c: i1, %m: memref<?xf32>) {
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
        memref.alloca_scope {
          memref.store %x, %m[%i] : memref<?xf32>
        }
        omp.yield
      }
    }
    omp.terminator
  }
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
        memref.alloca_scope {
          %t = memref.alloca() : memref<f32>
          func.call @use(%t) : (memref<f32>) -> ()
        }
        omp.yield
      }
    }
    omp.terminator
  }
  return
}
func.func private @use(memref<f32>)
