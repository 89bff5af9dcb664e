// RUN: stepdown-opt --one-shot-bufferize="allow-unknown-ops buffer-alignment=16"
// RUN: stepdown-opt --one-shot-bufferize="allow-unknown-ops buffer-alignment=0 unknown-type-conversion=identity-layout-map"
// RUN: stepdown-opt --one-shot-bufferize="allow-unknown-ops bufferize-function-boundaries"

func.func @beside_tosa(%t: tensor<2x2xf32>, %x: f32, %i: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  %ones = arith.constant dense<1.0> : tensor<4xf32>
  %sum = tosa.add %flat, %ones : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %poked = tensor.insert %x into %sum[%i] : tensor<4xf32>
  %abs = tosa.abs %poked : (tensor<4xf32>) -> tensor<4xf32>
  return %poked, %abs : tensor<4xf32>, tensor<4xf32>
}
