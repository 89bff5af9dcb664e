// RUN: stepdown-opt --split-input-file --run

func.func @main() -> (tensor<1x2x3xf32>, tensor<1x2x3xf32>) {
  %real = "tosa.const"() <{values = dense<[[[1.0, 2.0, 3.0, 4.0], [0.0, 1.0, 0.0, 0.0]]]> : tensor<1x2x4xf32>}> : () -> tensor<1x2x4xf32>
  %0, %1 = tosa.rfft2d %real : (tensor<1x2x4xf32>) -> (tensor<1x2x3xf32>, tensor<1x2x3xf32>)
  return %0, %1 : tensor<1x2x3xf32>, tensor<1x2x3xf32>
}

// -----

// The inverse turns the other way, and does not divide.
func.func @main() -> (tensor<1x1x4xf32>, tensor<1x1x4xf32>, tensor<1x1x4xf32>, tensor<1x1x4xf32>) {
  %real = "tosa.const"() <{values = dense<[[[0.0, 1.0, 0.0, 0.0]]]> : tensor<1x1x4xf32>}> : () -> tensor<1x1x4xf32>
  %imag = "tosa.const"() <{values = dense<[[[2.0, 0.0, 0.0, 0.0]]]> : tensor<1x1x4xf32>}> : () -> tensor<1x1x4xf32>
  %0, %1 = tosa.fft2d %real, %imag {inverse = false} : (tensor<1x1x4xf32>, tensor<1x1x4xf32>) -> (tensor<1x1x4xf32>, tensor<1x1x4xf32>)
  %2, %3 = tosa.fft2d %real, %imag {inverse = true} : (tensor<1x1x4xf32>, tensor<1x1x4xf32>) -> (tensor<1x1x4xf32>, tensor<1x1x4xf32>)
  return %0, %1, %2, %3 : tensor<1x1x4xf32>, tensor<1x1x4xf32>, tensor<1x1x4xf32>, tensor<1x1x4xf32>
}
