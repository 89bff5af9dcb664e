// RUN: stepdown-opt --affine-loop-fusion

// The loop over a tile's rows moves out past the loop over tiles of columns, and stays within that over tiles of rows.
func.func @row_sums(%a: memref<8x8xf32>, %sums: memref<8xf32>, %other: memref<8xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    affine.store %x, %other[%i] : memref<8xf32>
  }
  affine.for %ti = 0 to 8 step 4 {
    affine.for %tj = 0 to 8 step 4 {
      affine.for %i = affine_map<(d) -> (d)>(%ti) to affine_map<(d) -> (d + 4)>(%ti) {
        affine.for %j = affine_map<(d) -> (d)>(%tj) to affine_map<(d) -> (d + 4)>(%tj) {
          %element = affine.load %a[%i, %j] : memref<8x8xf32>
          %sum = affine.load %sums[%i] : memref<8xf32>
          %next = arith.addf %sum, %element : f32
          affine.store %next, %sums[%i] : memref<8xf32>
        }
      }
    }
  }
  return
}
