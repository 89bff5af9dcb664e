// RUN: stepdown-opt --split-input-file --one-shot-bufferize

func.func @tosa_is_left(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = tosa.abs %t : (tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @elementwise(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = arith.addf %t, %t : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @loop_allocates(%t: tensor<4xf32>, %x: f32, %n: index) -> tensor<4xf32> {
  %r = scf.for %i = %n to %n step %n iter_args(%old = %t) -> tensor<4xf32> {
    %new = tensor.splat %x : tensor<4xf32>
    scf.yield %new : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// -----

// MLIR 22: builds a memref.subview that does not verify.
func.func @pad_by_less_than_nothing(%t: tensor<4xf32>, %x: f32) -> tensor<6xf32> {
  %0 = tensor.pad %t low[3] high[-1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<6xf32>
  return %0 : tensor<6xf32>
}

// -----

// MLIR 22: builds a memref.collapse_shape that does not verify.
func.func @collapse_a_dynamic_axis_away(%t: tensor<?x1xf32>) -> tensor<f32> {
  %0 = tensor.collapse_shape %t [] : tensor<?x1xf32> into tensor<f32>
  return %0 : tensor<f32>
}
