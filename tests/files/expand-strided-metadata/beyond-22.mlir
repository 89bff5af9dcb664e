// RUN: stepdown-opt --split-input-file --expand-strided-metadata

// MLIR 22: crashes.
func.func @two_dynamic_sizes(%m: memref<?xf32>, %a: index, %b: index) -> memref<?x3x?xf32> {
  %e = memref.expand_shape %m [[0, 1, 2]] output_shape [%a, 3, %b] : memref<?xf32> into memref<?x3x?xf32>
  return %e : memref<?x3x?xf32>
}

// -----

// MLIR 22: drops the first axis, and builds invalid IR.
func.func @last_axis_dropped(%m: memref<?x?x?xf32, strided<[?, ?, ?]>>) -> memref<1x4xf32, strided<[?, ?]>> {
  %v = memref.subview %m[0, 0, 0] [1, 4, 1] [1, 1, 1]
      : memref<?x?x?xf32, strided<[?, ?, ?]>> to memref<1x4xf32, strided<[?, ?]>>
  return %v : memref<1x4xf32, strided<[?, ?]>>
}
