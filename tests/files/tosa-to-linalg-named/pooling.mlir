// RUN: stepdown-opt --split-input-file --pass-pipeline='builtin.module(func.func(tosa-to-linalg-named))'

func.func @max_dynamic(%input: tensor<?x?x4x?xi8>) -> tensor<?x?x3x?xi8> {
  %0 = tosa.max_pool2d %input {kernel = array<i64: 2, 2>, nan_mode = IGNORE, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<?x?x4x?xi8>) -> tensor<?x?x3x?xi8>
  return %0 : tensor<?x?x3x?xi8>
}

// -----

func.func @max_unsigned(%input: tensor<1x4x4x2xui8>) -> tensor<1x4x3x2xui8> {
  %0 = tosa.max_pool2d %input {kernel = array<i64: 2, 2>, pad = array<i64: 0, 1, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x4x4x2xui8>) -> tensor<1x4x3x2xui8>
  return %0 : tensor<1x4x3x2xui8>
}

// -----

func.func @average_float(%input: tensor<?x4x4x2xf16>) -> tensor<?x4x3x2xf16> {
  %input_zp = "tosa.const"() <{values = dense<0.0> : tensor<1xf16>}> : () -> tensor<1xf16>
  %output_zp = "tosa.const"() <{values = dense<0.0> : tensor<1xf16>}> : () -> tensor<1xf16>
  %0 = tosa.avg_pool2d %input, %input_zp, %output_zp {acc_type = f32, kernel = array<i64: 2, 2>, pad = array<i64: 1, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<?x4x4x2xf16>, tensor<1xf16>, tensor<1xf16>) -> tensor<?x4x3x2xf16>
  return %0 : tensor<?x4x3x2xf16>
}

// -----

func.func @average_with_zero_points(%input: tensor<1x4x2x2xi8>) -> tensor<1x2x2x2xi8> {
  %input_zp = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %output_zp = "tosa.const"() <{values = dense<-5> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.avg_pool2d %input, %input_zp, %output_zp {acc_type = i32, kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 1, 1>, stride = array<i64: 2, 2>} : (tensor<1x4x2x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2x2xi8>
  return %0 : tensor<1x2x2x2xi8>
}

// -----

// MLIR 22: builds invalid IR
func.func @average_batch_known_only_in_result(%input: tensor<?x2x2x1xf32>) -> tensor<1x1x1x1xf32> {
  %input_zp = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %output_zp = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.avg_pool2d %input, %input_zp, %output_zp {acc_type = f32, kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<?x2x2x1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>
  return %0 : tensor<1x1x1x1xf32>
}
