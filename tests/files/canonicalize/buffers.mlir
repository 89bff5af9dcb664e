// RUN: stepdown-opt --split-input-file --canonicalize

func.func @constant_size(%n: index) -> memref<?x?xf32> {
  %c4 = arith.constant 4 : index
  %a = memref.alloc(%c4, %n) {alignment = 64 : i64} : memref<?x?xf32>
  return %a : memref<?x?xf32>
}

// -----

func.func @never_read(%x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc(%n) : memref<?xf32>
  scf.for %i = %c0 to %n step %c1 {
    memref.store %x, %a[%i] : memref<?xf32>
  }
  memref.dealloc %a : memref<?xf32>
  return
}

// -----

#all = affine_map<(i) -> (i)>
func.func @idle_copies(%a: memref<4xf32>, %b: memref<0xf32>, %c: memref<?xf32>, %x: f32) {
  memref.copy %a, %a : memref<4xf32> to memref<4xf32>
  memref.copy %c, %b : memref<?xf32> to memref<0xf32>
  linalg.fill ins(%x : f32) outs(%b : memref<0xf32>)
  linalg.copy ins(%a : memref<4xf32>) outs(%a : memref<4xf32>)
  linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel"]}
      ins(%a : memref<4xf32>) outs(%a : memref<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @reshapes(%a: memref<?x2x3xf32>, %n: index) -> (memref<?xf32>, memref<1x?x2x3xf32>, memref<?x6xf32>) {
  %b = memref.collapse_shape %a [[0], [1, 2]] : memref<?x2x3xf32> into memref<?x6xf32>
  %c = memref.collapse_shape %b [[0, 1]] : memref<?x6xf32> into memref<?xf32>
  %d = memref.expand_shape %b [[0, 1], [2, 3]] output_shape [1, %n, 2, 3] : memref<?x6xf32> into memref<1x?x2x3xf32>
  %e = memref.collapse_shape %d [[0, 1], [2, 3]] : memref<1x?x2x3xf32> into memref<?x6xf32>
  return %c, %d, %e : memref<?xf32>, memref<1x?x2x3xf32>, memref<?x6xf32>
}

// -----

func.func @strided_reshapes_stay(%a: memref<4x2x3xf32, strided<[6, 3, 1], offset: ?>>) -> memref<24xf32, strided<[1], offset: ?>> {
  %b = memref.collapse_shape %a [[0], [1, 2]]
      : memref<4x2x3xf32, strided<[6, 3, 1], offset: ?>> into memref<4x6xf32, strided<[6, 1], offset: ?>>
  %c = memref.collapse_shape %b [[0, 1]]
      : memref<4x6xf32, strided<[6, 1], offset: ?>> into memref<24xf32, strided<[1], offset: ?>>
  return %c : memref<24xf32, strided<[1], offset: ?>>
}

// -----

func.func @reshapes_of_casts(%a: memref<4x6xf32>) -> (memref<?xf32>, memref<?x2x3xf32>, memref<24xf32, strided<[?], offset: ?>>) {
  %c4 = arith.constant 4 : index
  %b = memref.cast %a : memref<4x6xf32> to memref<?x6xf32>
  %c = memref.collapse_shape %b [[0, 1]] : memref<?x6xf32> into memref<?xf32>
  %d = memref.expand_shape %b [[0], [1, 2]] output_shape [%c4, 2, 3] : memref<?x6xf32> into memref<?x2x3xf32>
  %e = memref.cast %a : memref<4x6xf32> to memref<4x6xf32, strided<[?, ?], offset: ?>>
  %f = memref.collapse_shape %e [[0, 1]]
      : memref<4x6xf32, strided<[?, ?], offset: ?>> into memref<24xf32, strided<[?], offset: ?>>
  return %c, %d, %f : memref<?xf32>, memref<?x2x3xf32>, memref<24xf32, strided<[?], offset: ?>>
}

// -----

func.func @constant_window(%a: memref<4x6xf32>, %i: index) -> memref<?xf32, strided<[?], offset: ?>> {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %b = memref.subview %a[%i, %c1] [1, %c3] [%c1, %c1] : memref<4x6xf32> to memref<?xf32, strided<[?], offset: ?>>
  return %b : memref<?xf32, strided<[?], offset: ?>>
}

// -----

func.func @subview_of_cast(%a: memref<4x6xf32>) -> memref<2x3xf32, strided<[?, 1], offset: ?>> {
  %b = memref.cast %a : memref<4x6xf32> to memref<?x?xf32>
  %c = memref.subview %b[1, 1] [2, 3] [1, 1] : memref<?x?xf32> to memref<2x3xf32, strided<[?, 1], offset: ?>>
  return %c : memref<2x3xf32, strided<[?, 1], offset: ?>>
}

// -----

func.func @whole_subview(%a: memref<4x6xf32>) -> memref<4x6xf32, strided<[6, 1]>> {
  %b = memref.subview %a[0, 0] [4, 6] [1, 1] : memref<4x6xf32> to memref<4x6xf32, strided<[6, 1]>>
  return %b : memref<4x6xf32, strided<[6, 1]>>
}

// -----

func.func @size_of_reshape(%a: memref<?xf32>, %shape: memref<2xi32>) -> index {
  %c1 = arith.constant 1 : index
  %b = memref.reshape %a(%shape) : (memref<?xf32>, memref<2xi32>) -> memref<?x?xf32>
  %n = memref.dim %b, %c1 : memref<?x?xf32>
  return %n : index
}

// -----

func.func @through_the_boundary(%t: tensor<?xf32>, %m: memref<?xf32>, %i: index) -> (index, f32, index) {
  %c0 = arith.constant 0 : index
  %b = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  %n = memref.dim %b, %c0 : memref<?xf32>
  %x = memref.load %b[%i] : memref<?xf32>
  %u = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %k = tensor.dim %u, %c0 : tensor<?xf32>
  return %n, %x, %k : index, f32, index
}

// -----

func.func @read_only(%t: tensor<?xf32>, %i: index) -> f32 {
  %b = bufferization.to_buffer %t read_only : tensor<?xf32> to memref<?xf32>
  %x = memref.load %b[%i] : memref<?xf32>
  return %x : f32
}

// -----

func.func @buffer_of_cast(%t: tensor<4xf32>) -> memref<?xf32, strided<[?], offset: ?>> {
  %u = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %b = bufferization.to_buffer %u read_only : tensor<?xf32> to memref<?xf32, strided<[?], offset: ?>>
  return %b : memref<?xf32, strided<[?], offset: ?>>
}

// -----

func.func @there_and_back(%m: memref<4xf32>, %s: memref<?xf32, strided<[?], offset: ?>>)
    -> (memref<4xf32, strided<[?], offset: ?>>, memref<?xf32>) {
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %b = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  %u = bufferization.to_tensor %s : memref<?xf32, strided<[?], offset: ?>> to tensor<?xf32>
  %c = bufferization.to_buffer %u : tensor<?xf32> to memref<?xf32>
  return %b, %c : memref<4xf32, strided<[?], offset: ?>>, memref<?xf32>
}

// -----

memref.global "private" constant @twos : memref<4xf32> = dense<2.0>
func.func @load_of_constant(%i: index) -> f32 {
  %g = memref.get_global @twos : memref<4xf32>
  %x = memref.load %g[%i] : memref<4xf32>
  return %x : f32
}
