// RUN: stepdown-opt --split-input-file --fold-memref-alias-ops

func.func @window_in_loop(%m: memref<9x20x?xf32>, %row: index, %step: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %v = memref.subview %m[%row, 3, 2] [1, 4, 4] [1, 2, %step]
      : memref<9x20x?xf32> to memref<4x4xf32, strided<[?, ?], offset: ?>>
  scf.for %i = %c0 to %c4 step %c1 {
    %j = affine.apply affine_map<(d0) -> (3 - d0)>(%i)
    memref.store %x, %v[%j, %i] {nontemporal = true} : memref<4x4xf32, strided<[?, ?], offset: ?>>
  }
  return
}

// -----

func.func @reshapes(%m: memref<?x6x4xf32>, %n: index, %i: index, %j: index, %one: memref<1x1xf32>) {
  %c = memref.collapse_shape %m [[0, 1], [2]] : memref<?x6x4xf32> into memref<?x4xf32>
  %e = memref.expand_shape %c [[0], [1, 2]] output_shape [%n, 2, 2] : memref<?x4xf32> into memref<?x2x2xf32>
  %x = memref.load %e[%i, %j, %j] : memref<?x2x2xf32>
  %s = memref.collapse_shape %one [] : memref<1x1xf32> into memref<f32>
  memref.store %x, %s[] : memref<f32>
  return
}

// -----

func.func @windows(%m: memref<8x8x8xf32>, %i: index, %n: index)
    -> (memref<?xf32, strided<[1], offset: ?>>, memref<2x2xf32, strided<[128, 1], offset: ?>>) {
  %a = memref.subview %m[1, %i, 2] [4, 1, 6] [1, 1, 1] : memref<8x8x8xf32> to memref<4x6xf32, strided<[64, 1], offset: ?>>
  %b = memref.subview %a[2, %i] [1, %n] [1, 1]
      : memref<4x6xf32, strided<[64, 1], offset: ?>> to memref<?xf32, strided<[1], offset: ?>>
  %skips = memref.subview %a[0, 0] [2, 2] [2, 1]
      : memref<4x6xf32, strided<[64, 1], offset: ?>> to memref<2x2xf32, strided<[128, 1], offset: ?>>
  return %b, %skips : memref<?xf32, strided<[1], offset: ?>>, memref<2x2xf32, strided<[128, 1], offset: ?>>
}

// -----

// The index %j moves along axis 1 of %m.
func.func @last_axis_dropped(%m: memref<?x?x?xf32, strided<[?, ?, ?]>>, %j: index) -> f32 {
  %c0 = arith.constant 0 : index
  %v = memref.subview %m[0, 0, 0] [1, 4, 1] [1, 1, 1]
      : memref<?x?x?xf32, strided<[?, ?, ?]>> to memref<1x4xf32, strided<[?, ?]>>
  %x = memref.load %v[%c0, %j] : memref<1x4xf32, strided<[?, ?]>>
  return %x : f32
}
