// RUN: stepdown-opt --split-input-file --one-shot-bufferize="copy-before-write bufferize-function-boundaries"

func.func @writes(%t: tensor<?xf32>, %x: f32, %n: index, %c: i1) -> tensor<?xf32> {
  %filled = linalg.fill ins(%x : f32) outs(%t : tensor<?xf32>) -> tensor<?xf32>
  %counted = scf.for %i = %n to %n step %n iter_args(%p = %filled) -> tensor<?xf32> {
    %q = tensor.insert %x into %p[%i] : tensor<?xf32>
    scf.yield %q : tensor<?xf32>
  }
  %r = scf.while (%p = %counted) : (tensor<?xf32>) -> tensor<?xf32> {
    scf.condition(%c) %p : tensor<?xf32>
  } do {
  ^bb0(%p: tensor<?xf32>):
    %q = tensor.insert %x into %p[%n] : tensor<?xf32>
    scf.yield %q : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// -----

func.func @padded(%t: tensor<2xf32>, %x: f32) -> tensor<3xf32> {
  %r = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

// MLIR 22: writes to a new buffer instead of the one that is named.
func.func @named_destination(%t: tensor<4xf32>, %u: tensor<4xf32>) -> tensor<4xf32> {
  %r = bufferization.materialize_in_destination %t in %u : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// MLIR 22: crashes or hangs on a call.
func.func private @poke(%t: tensor<?xf32>, %x: f32, %i: index) -> tensor<?xf32> {
  %r = tensor.insert %x into %t[%i] : tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func @calls(%t: tensor<?xf32>, %x: f32, %i: index) -> tensor<?xf32> {
  %r = call @poke(%t, %x, %i) : (tensor<?xf32>, f32, index) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// Nothing writes to this buffer, so the tensor cannot change.
func.func @buffer_that_is_read(%t: tensor<4xf32>, %out: memref<4xf32>) {
  %m = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  memref.copy %m, %out : memref<4xf32> to memref<4xf32>
  return
}

// -----

// MLIR 22: lets the store change the tensor that is returned.
func.func @buffer_that_is_written(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %m = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  %v = memref.subview %m[0] [2] [1] : memref<4xf32, strided<[?], offset: ?>> to memref<2xf32, strided<[?], offset: ?>>
  memref.store %x, %v[%i] : memref<2xf32, strided<[?], offset: ?>>
  return %t : tensor<4xf32>
}
