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
