// RUN: stepdown-opt
// RUN: stepdown-opt --mlir-print-op-generic

memref.global "private" constant @table : memref<2xi32> = dense<[3, 5]> {alignment = 64 : i64}
memref.global "private" constant @elided : memref<9xf32> = dense_resource<__elided__>
memref.global @scratch : memref<4xf32> = uninitialized
memref.global "private" @elsewhere : memref<f32>

func.func @memory(%n: index) {
  %table = memref.get_global @table : memref<2xi32>
  %0 = memref.alloc(%n) {alignment = 16 : i64} : memref<?xi32>
  %1 = memref.alloc()[%n] : memref<2xi32, strided<[1], offset: ?>>
  %2 = memref.load %table[%n] {nontemporal = false} : memref<2xi32>
  memref.store %2, %0[%n] {nontemporal = true} : memref<?xi32>
  memref.copy %table, %1 : memref<2xi32> to memref<2xi32, strided<[1], offset: ?>>
  memref.dealloc %0 : memref<?xi32>
  return
}

func.func @views(%b: memref<4x6xf32>, %mapped: memref<4x6xf32, affine_map<(i, j) -> (i * 10 + j + 2)>>, %sizes: memref<1xindex>, %i: index) {
  %0 = memref.dim %b, %i : memref<4x6xf32>
  %1 = memref.rank %b : memref<4x6xf32>
  %2 = memref.cast %b : memref<4x6xf32> to memref<?x6xf32, strided<[?, 1], offset: ?>>
  %3 = memref.reshape %b(%sizes) : (memref<4x6xf32>, memref<1xindex>) -> memref<?xf32>
  %4 = memref.subview %b[1, 0] [2, 3] [1, 2] : memref<4x6xf32> to memref<2x3xf32, strided<[6, 2], offset: 6>>
  %5 = memref.subview %mapped[0, %i] [4, 1] [1, 1] : memref<4x6xf32, affine_map<(i, j) -> (i * 10 + j + 2)>> to memref<4xf32, strided<[10], offset: ?>>
  %6 = memref.collapse_shape %4 [[0, 1]] : memref<2x3xf32, strided<[6, 2], offset: 6>> into memref<6xf32, strided<[2], offset: 6>>
  %7 = memref.expand_shape %5 [[0, 1]] output_shape [2, 2] : memref<4xf32, strided<[10], offset: ?>> into memref<2x2xf32, strided<[20, 10], offset: ?>>
  return
}

// -----

func.func @metadata(%m: memref<?x4xf32, 1>, %any: memref<*xf32>, %n: index) -> (index, memref<?x2xf32, strided<[2, ?], offset: ?>, 1>) {
  %0:6 = memref.extract_strided_metadata %m : memref<?x4xf32, 1> -> memref<f32, 1>, index, index, index, index, index
  %1:2 = memref.extract_strided_metadata %0#0 : memref<f32, 1> -> memref<f32, 1>, index {note}
  %address = memref.extract_aligned_pointer_as_index %any : memref<*xf32> -> index
  %view = memref.reinterpret_cast %1#0 to offset: [%0#1], sizes: [%n, 2], strides: [2, %n]
      : memref<f32, 1> to memref<?x2xf32, strided<[2, ?], offset: ?>, 1>
  return %address, %view : index, memref<?x2xf32, strided<[2, ?], offset: ?>, 1>
}

// -----

func.func @stack(%n: index) -> f32 {
  memref.alloca_scope {
    %m = memref.alloca(%n) {alignment = 16} : memref<?xf32>
  }
  %x = memref.alloca_scope -> f32 {
    %m = memref.alloca() : memref<f32>
    %y = memref.load %m[] : memref<f32>
    memref.alloca_scope.return %y : f32
  }
  return %x : f32
}
