// RUN: stepdown-opt --split-input-file --finalize-memref-to-llvm

// The reader's type leaves the stride open, and it is -1. So its address must not promise nuw.
func.func @reversed(%a: memref<4xi32, strided<[-1], offset: 3>>, %i: index) -> i32 {
  %open = memref.cast %a : memref<4xi32, strided<[-1], offset: 3>> to memref<4xi32, strided<[?], offset: 3>>
  %x = memref.load %open[%i] : memref<4xi32, strided<[?], offset: 3>>
  return %x : i32
}

// -----

// Nor where it may be any number.
func.func @any(%a: memref<4xi32>, %by: index, %i: index) -> i32 {
  %open = memref.reinterpret_cast %a to offset: [3], sizes: [4], strides: [%by]
    : memref<4xi32> to memref<4xi32, strided<[?], offset: 3>>
  %x = memref.load %open[%i] : memref<4xi32, strided<[?], offset: 3>>
  return %x : i32
}

// -----

// A multiple of a size is not negative.
func.func @rows(%a: memref<?xi32>, %n: index, %i: index) -> i32 {
  %by = affine.apply affine_map<()[s0] -> (s0 * 2)>()[%n]
  %open = memref.reinterpret_cast %a to offset: [3], sizes: [%n], strides: [%by]
    : memref<?xi32> to memref<?xi32, strided<[?], offset: 3>>
  %x = memref.load %open[%i] : memref<?xi32, strided<[?], offset: 3>>
  return %x : i32
}
