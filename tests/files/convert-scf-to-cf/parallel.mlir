// RUN: stepdown-opt --split-input-file --convert-scf-to-cf

func.func @reductions(%n: index, %x: f32, %k: i32) {
  %r:2 = scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) init (%x, %k) -> (f32, i32) {
    scf.reduce(%x, %k : f32, i32) {
    ^bb0(%a: f32, %b: f32):
      %sum = arith.addf %a, %b : f32
      scf.reduce.return %sum : f32
    }, {
    ^bb0(%a: i32, %b: i32):
      %product = arith.muli %a, %b : i32
      scf.reduce.return %product : i32
    } {on_reduce}
  } {on_loop}
  return
}

// -----

func.func @blocks_in_body_and_reduction(%n: index, %x: f32, %k: i32, %c: i1, %m: memref<?xf32>) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.if %c {
      memref.store %x, %m[%i] : memref<?xf32>
    }
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      %either = scf.if %c -> f32 {
        scf.yield %a : f32
      } else {
        scf.yield %b : f32
      }
      scf.reduce.return %either : f32
    }
  }
  return
}

// -----

func.func @within_a_team(%n: index, %x: f32, %k: i32, %c: i1, %m: memref<?xf32>) {
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
        scf.for %j = %n to %n step %n {
          memref.store %x, %m[%i] : memref<?xf32>
        }
        omp.yield
      }
    }
    omp.terminator
  }
  return
}
