// RUN: stepdown-opt --split-input-file --pass-pipeline="builtin.module(func.func(tosa-to-linalg))"
// RUN: stepdown-opt --split-input-file --pass-pipeline="builtin.module(func.func(tosa-infer-shapes,tosa-to-linalg))"

// Every op that cannot be lowered is named, in every function. Inference is advised only where it can help.
func.func @inferable(%x: tensor<2x3xf32>) -> (tensor<*xf32>, tensor<3x2xf32>) {
  %a = tosa.abs %x : (tensor<2x3xf32>) -> tensor<*xf32>
  %b = tosa.exp %a : (tensor<*xf32>) -> tensor<*xf32>
  %t = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return %b, %t : tensor<*xf32>, tensor<3x2xf32>
}
func.func @from_argument(%x: tensor<*xf32>) -> tensor<*xf32> {
  %a = tosa.abs %x : (tensor<*xf32>) -> tensor<*xf32>
  %b = tosa.exp %a : (tensor<*xf32>) -> tensor<*xf32>
  return %b : tensor<*xf32>
}
