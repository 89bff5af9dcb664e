// RUN: stepdown-opt --split-input-file --tosa-narrow-f64-to-f32=convert-function-boundaries
// RUN: stepdown-opt --split-input-file --tosa-narrow-f64-to-f32=aggressive-rewrite

func.func @exact(%a: tensor<2xf64>) -> tensor<4xf64> {
  %0 = "tosa.const"() <{values = dense<[0.5, 0x7FF0000000000000]> : tensor<2xf64>}> : () -> tensor<2xf64>
  %1 = tosa.concat %a, %0 {axis = 0 : i32} : (tensor<2xf64>, tensor<2xf64>) -> tensor<4xf64>
  return %1 : tensor<4xf64>
}

// -----

func.func @rounded() -> tensor<2xf64> {
  %0 = "tosa.const"() <{values = dense<[0.1, 1.0e300]> : tensor<2xf64>}> : () -> tensor<2xf64>
  return %0 : tensor<2xf64>
}

// -----

func.func @arithmetic(%a: tensor<2xf64>) -> tensor<2xf64> {
  %0 = tosa.exp %a : (tensor<2xf64>) -> tensor<2xf64>
  return %0 : tensor<2xf64>
}
