// RUN: stepdown-opt --split-input-file --pass-pipeline='builtin.module(func.func(tosa-to-linalg))'

func.func @real(%a: tensor<2x4x8xf32>) -> (tensor<2x4x5xf32>, tensor<2x4x5xf32>) {
  %r, %s = tosa.rfft2d %a : (tensor<2x4x8xf32>) -> (tensor<2x4x5xf32>, tensor<2x4x5xf32>)
  return %r, %s : tensor<2x4x5xf32>, tensor<2x4x5xf32>
}

// -----

func.func @real_dynamic(%a: tensor<?x4x?xf32>) -> (tensor<?x4x?xf32>, tensor<?x4x?xf32>) {
  %r, %s = tosa.rfft2d %a : (tensor<?x4x?xf32>) -> (tensor<?x4x?xf32>, tensor<?x4x?xf32>)
  return %r, %s : tensor<?x4x?xf32>, tensor<?x4x?xf32>
}

// -----

func.func @complex(%a: tensor<2x4x8xf32>, %b: tensor<2x4x8xf32>) -> (tensor<2x4x8xf32>, tensor<2x4x8xf32>) {
  %r, %s = tosa.fft2d %a, %b {inverse = false} : (tensor<2x4x8xf32>, tensor<2x4x8xf32>) -> (tensor<2x4x8xf32>, tensor<2x4x8xf32>)
  return %r, %s : tensor<2x4x8xf32>, tensor<2x4x8xf32>
}

// -----

func.func @inverse(%a: tensor<?x4x8xf16>, %b: tensor<?x4x8xf16>) -> (tensor<?x4x8xf16>, tensor<?x4x8xf16>) {
  %r, %s = tosa.fft2d %a, %b {inverse = true} : (tensor<?x4x8xf16>, tensor<?x4x8xf16>) -> (tensor<?x4x8xf16>, tensor<?x4x8xf16>)
  return %r, %s : tensor<?x4x8xf16>, tensor<?x4x8xf16>
}
