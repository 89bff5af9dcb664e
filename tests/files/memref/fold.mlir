// RUN: stepdown-opt --split-input-file --tosa-optional-decompositions
// The pass has nothing to decompose here, so it only folds.

func.func @sizes(%b: memref<4x8xf32>, %m: index, %n: index) -> (index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %stated = memref.dim %b, %c0 : memref<4x8xf32>
  %new = memref.alloc(%m, %n) : memref<?x3x?xf32>
  %allocated = memref.dim %new, %c2 : memref<?x3x?xf32>
  %row = memref.subview %b[0, 0] [1, %n] [1, 1] : memref<4x8xf32> to memref<?xf32, strided<[1]>>
  %viewed = memref.dim %row, %c0 : memref<?xf32, strided<[1]>>
  %vague = memref.cast %b : memref<4x8xf32> to memref<?x?xf32>
  %through_cast = memref.dim %vague, %c0 : memref<?x?xf32>
  %rank = memref.rank %b : memref<4x8xf32>
  return %stated, %allocated, %viewed, %through_cast, %rank : index, index, index, index, index
}

// -----

func.func @accesses_skip_casts(%fixed: memref<4xf32>, %open: memref<?xf32>, %any: memref<*xf32>, %i: index) {
  %vague = memref.cast %fixed : memref<4xf32> to memref<?xf32, strided<[?], offset: ?>>
  %precise = memref.cast %open : memref<?xf32> to memref<4xf32>
  %ranked = memref.cast %any : memref<*xf32> to memref<4xf32>
  %x = memref.load %vague[%i] : memref<?xf32, strided<[?], offset: ?>>
  memref.store %x, %precise[%i] : memref<4xf32>
  memref.store %x, %ranked[%i] : memref<4xf32>
  memref.copy %vague, %precise : memref<?xf32, strided<[?], offset: ?>> to memref<4xf32>
  memref.dealloc %precise : memref<4xf32>
  return
}

// -----

func.func @casts(%b: memref<4xf32>) -> (memref<4xf32>, memref<*xf32>) {
  %vague = memref.cast %b : memref<4xf32> to memref<?xf32>
  %back = memref.cast %vague : memref<?xf32> to memref<4xf32>
  %unranked = memref.cast %vague : memref<?xf32> to memref<*xf32>
  return %back, %unranked : memref<4xf32>, memref<*xf32>
}

// -----

func.func @views(%b: memref<2x3xf32>, %row: memref<?xf32>, %n: index) -> (memref<2x3xf32>, memref<2x3xf32>, memref<?xf32>) {
  %all = memref.subview %b[0, 0] [2, 3] [1, 1] : memref<2x3xf32> to memref<2x3xf32>
  %flat = memref.collapse_shape %b [[0, 1]] : memref<2x3xf32> into memref<6xf32>
  %back = memref.expand_shape %flat [[0, 1]] output_shape [2, 3] : memref<6xf32> into memref<2x3xf32>
  %head = memref.subview %row[0] [%n] [1] : memref<?xf32> to memref<?xf32>
  %again = memref.subview %head[0] [%n] [1] : memref<?xf32> to memref<?xf32>
  return %all, %back, %again : memref<2x3xf32>, memref<2x3xf32>, memref<?xf32>
}

// -----

memref.global "private" constant @ones : memref<4xf32> = dense<1.0>
func.func @load_of_a_constant(%i: index) -> f32 {
  %ones = memref.get_global @ones : memref<4xf32>
  %x = memref.load %ones[%i] : memref<4xf32>
  return %x : f32
}

// -----

// MLIR 22: merges the casts into one that is invalid.
func.func @casts_that_contradict(%b: memref<4xf32>) -> memref<5xf32> {
  %vague = memref.cast %b : memref<4xf32> to memref<?xf32>
  %other = memref.cast %vague : memref<?xf32> to memref<5xf32>
  return %other : memref<5xf32>
}

// -----

// MLIR 22: skips the cast, and leaves a copy that is invalid.
func.func @copy_that_contradicts(%a: memref<4xf32>, %b: memref<5xf32>) {
  %vague = memref.cast %a : memref<4xf32> to memref<?xf32>
  memref.copy %vague, %b : memref<?xf32> to memref<5xf32>
  return
}

// -----

func.func @reinterpreted(%m: memref<8xf32>) -> (memref<2x4xf32>, memref<8xf32>, index, index) {
  %vague = memref.cast %m : memref<8xf32> to memref<?xf32>
  %0 = memref.reinterpret_cast %vague to offset: [0], sizes: [2, 4], strides: [4, 1] : memref<?xf32> to memref<2x4xf32>
  %1 = memref.reinterpret_cast %0 to offset: [0], sizes: [8], strides: [1] : memref<2x4xf32> to memref<8xf32>
  %2:4 = memref.extract_strided_metadata %vague : memref<?xf32> -> memref<f32>, index, index, index
  return %0, %1, %2#2, %2#3 : memref<2x4xf32>, memref<8xf32>, index, index
}
