// RUN: stepdown-opt --split-input-file --canonicalize

func.func @put_together_again(%m: memref<?x4xf32>) -> (memref<?x4xf32>, memref<?x?xf32>, memref<?xf32>) {
  %0:6 = memref.extract_strided_metadata %m : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
  %same = memref.reinterpret_cast %0#0 to offset: [0], sizes: [%0#2, 4], strides: [4, 1] : memref<f32> to memref<?x4xf32>
  %vaguer = memref.reinterpret_cast %0#0 to offset: [0], sizes: [%0#2, %0#3], strides: [%0#4, 1]
      : memref<f32> to memref<?x?xf32>
  %other = memref.reinterpret_cast %0#0 to offset: [0], sizes: [%0#2], strides: [1] : memref<f32> to memref<?xf32>
  return %same, %vaguer, %other : memref<?x4xf32>, memref<?x?xf32>, memref<?xf32>
}

// -----

func.func @constants(%m: memref<?xf32>, %n: index) -> memref<?x?xf32, strided<[?, 1], offset: ?>> {
  %c3 = arith.constant 3 : index
  %r = memref.reinterpret_cast %m to offset: [%c3], sizes: [%n, %c3], strides: [%c3, 1]
      : memref<?xf32> to memref<?x?xf32, strided<[?, 1], offset: ?>>
  return %r : memref<?x?xf32, strided<[?, 1], offset: ?>>
}

// -----

func.func @stack(%x: f32, %i: index) -> f32 {
  %c3 = arith.constant 3 : index
  %unread = memref.alloca() : memref<f32>
  memref.store %x, %unread[] : memref<f32>
  %m = memref.alloca(%c3) : memref<?xf32>
  memref.store %x, %m[%i] : memref<?xf32>
  %y = memref.load %m[%i] : memref<?xf32>
  return %y : f32
}
