// RUN: stepdown-opt --buffer-deallocation-pipeline

// MLIR 22: gives the loop a further operand without counting it, which is invalid.
func.func @carried_buffer(%m: memref<8xf32>) {
  %last = affine.for %i = 0 to 4 iter_args(%old = %m) -> memref<8xf32> {
    %new = memref.alloc() : memref<8xf32>
    memref.copy %old, %new : memref<8xf32> to memref<8xf32>
    affine.yield %new : memref<8xf32>
  }
  memref.copy %last, %m : memref<8xf32> to memref<8xf32>
  return
}
