// RUN: stepdown-opt --split-input-file --expand-strided-metadata

func.func @window(%m: memref<?x?xf32, strided<[?, 1], offset: ?>>, %row: index, %rows: index, %step: index)
    -> memref<?x3xf32, strided<[?, 2], offset: ?>> {
  %v = memref.subview %m[%row, 5] [%rows, 3] [%step, 2]
      : memref<?x?xf32, strided<[?, 1], offset: ?>> to memref<?x3xf32, strided<[?, 2], offset: ?>>
  return %v : memref<?x3xf32, strided<[?, 2], offset: ?>>
}

// -----

func.func @chain_over_an_allocation(%n: index, %i: index) -> memref<12xi8, strided<[1], offset: ?>> {
  %m = memref.alloc(%n) : memref<?x24xi8>
  %e = memref.expand_shape %m [[0], [1, 2, 3]] output_shape [%n, 2, 3, 4] : memref<?x24xi8> into memref<?x2x3x4xi8>
  %v = memref.subview %e[%i, 1, 0, 0] [1, 1, 3, 4] [1, 1, 1, 1]
      : memref<?x2x3x4xi8> to memref<3x4xi8, strided<[4, 1], offset: ?>>
  %c = memref.collapse_shape %v [[0, 1]]
      : memref<3x4xi8, strided<[4, 1], offset: ?>> into memref<12xi8, strided<[1], offset: ?>>
  return %c : memref<12xi8, strided<[1], offset: ?>>
}

// -----

func.func @dynamic_reshapes(%m: memref<?xf32>, %n: index) -> (memref<2x?x5xf32>, memref<?x5xf32>) {
  %e = memref.expand_shape %m [[0, 1, 2]] output_shape [2, %n, 5] : memref<?xf32> into memref<2x?x5xf32>
  %c = memref.collapse_shape %e [[0, 1], [2]] : memref<2x?x5xf32> into memref<?x5xf32>
  return %e, %c : memref<2x?x5xf32>, memref<?x5xf32>
}

// -----

func.func @one_element(%m: memref<1x1xf32, strided<[7, ?]>>, %s: memref<f32>)
    -> (memref<1xf32, strided<[7]>>, memref<1x1xf32>) {
  %c = memref.collapse_shape %m [[0, 1]] : memref<1x1xf32, strided<[7, ?]>> into memref<1xf32, strided<[7]>>
  %e = memref.expand_shape %s [] output_shape [1, 1] : memref<f32> into memref<1x1xf32>
  return %c, %e : memref<1xf32, strided<[7]>>, memref<1x1xf32>
}

// -----

memref.global @table : memref<3x5xi32>

func.func @metadata(%a: index, %b: index, %m: memref<4x?xf32>) -> (memref<i32>, index, index, index, index, index) {
  %g = memref.get_global @table : memref<3x5xi32>
  %0:6 = memref.extract_strided_metadata %g : memref<3x5xi32> -> memref<i32>, index, index, index, index, index
  %s = memref.alloca(%a, %b) : memref<2x?x?xf32>
  %1:8 = memref.extract_strided_metadata %s
      : memref<2x?x?xf32> -> memref<f32>, index, index, index, index, index, index, index
  %c = memref.cast %m : memref<4x?xf32> to memref<?x6xf32>
  %2:6 = memref.extract_strided_metadata %c : memref<?x6xf32> -> memref<f32>, index, index, index, index, index
  %3:2 = memref.extract_strided_metadata %2#0 : memref<f32> -> memref<f32>, index
  return %0#0, %0#4, %1#5, %2#2, %2#3, %3#1 : memref<i32>, index, index, index, index, index
}

// -----

func.func @addresses(%m: memref<4x6xf32>) -> (index, index, index) {
  %v = memref.subview %m[1, 0] [2, 6] [1, 1] : memref<4x6xf32> to memref<2x6xf32, strided<[6, 1], offset: 6>>
  %c = memref.cast %m : memref<4x6xf32> to memref<?x6xf32>
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [24], strides: [1] : memref<4x6xf32> to memref<24xf32>
  %0 = memref.extract_aligned_pointer_as_index %v : memref<2x6xf32, strided<[6, 1], offset: 6>> -> index
  %1 = memref.extract_aligned_pointer_as_index %c : memref<?x6xf32> -> index
  %2 = memref.extract_aligned_pointer_as_index %r : memref<24xf32> -> index
  return %0, %1, %2 : index, index, index
}

// -----

// The last axis may have one element, and then the merged elements are 8 apart.
func.func @column(%m: memref<4x?xf32, strided<[8, 1]>>) -> memref<?xf32, strided<[?]>> {
  %c = memref.collapse_shape %m [[0, 1]] : memref<4x?xf32, strided<[8, 1]>> into memref<?xf32, strided<[?]>>
  return %c : memref<?xf32, strided<[?]>>
}
