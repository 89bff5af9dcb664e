// RUN: stepdown-opt --split-input-file --convert-scf-to-openmp
// RUN: stepdown-opt --split-input-file --convert-scf-to-openmp=num-threads=4

func.func @nested(%n: index, %x: f32, %k: i32, %c: i1, %m: memref<?xf32>) {
  scf.parallel (%h, %j) = (%n, %n) to (%n, %n) step (%n, %n) {
    scf.parallel (%i) = (%h) to (%j) step (%n) {
      %zero = arith.constant 0 : index
      %not_folded = arith.addi %i, %zero : index
      memref.store %x, %m[%i] : memref<?xf32>
    }
  }
  return
}

// -----

// MLIR 22: has reductions.
func.func @reduction(%n: index, %x: f32, %k: i32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
  }
  return
}
