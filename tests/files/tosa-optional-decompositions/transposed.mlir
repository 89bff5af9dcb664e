// RUN: stepdown-opt --split-input-file --tosa-optional-decompositions

func.func @unit_stride(%arg0: tensor<?x4x5x3xf32>, %arg1: tensor<2x3x2x3xf32>, %arg2: tensor<2xf32>) -> tensor<?x6x9x2xf32> {
  %0 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = tosa.transpose_conv2d %arg0, %arg1, %arg2, %0, %1 {acc_type = f32, out_pad = array<i64: 1, -1, 0, 3>, stride = array<i64: 1, 1>} : (tensor<?x4x5x3xf32>, tensor<2x3x2x3xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?x6x9x2xf32>
  return %2 : tensor<?x6x9x2xf32>
}

// -----

func.func @strided(%arg0: tensor<?x4x5x3xf32>, %arg1: tensor<2x3x2x3xf32>, %arg2: tensor<2xf32>) -> tensor<?x9x14x2xf32> {
  %0 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = tosa.transpose_conv2d %arg0, %arg1, %arg2, %0, %1 {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 3>} : (tensor<?x4x5x3xf32>, tensor<2x3x2x3xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?x9x14x2xf32>
  return %2 : tensor<?x9x14x2xf32>
}

// -----

func.func @strided_and_padded(%arg0: tensor<1x4x5x3xf32>, %arg1: tensor<2x3x2x3xf32>, %arg2: tensor<2xf32>) -> tensor<1x12x21x2xf32> {
  %0 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = tosa.transpose_conv2d %arg0, %arg1, %arg2, %0, %1 {acc_type = f32, out_pad = array<i64: 1, 2, 3, 4>, stride = array<i64: 2, 3>} : (tensor<1x4x5x3xf32>, tensor<2x3x2x3xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x12x21x2xf32>
  return %2 : tensor<1x12x21x2xf32>
}

// -----

func.func @strided_and_cropped(%arg0: tensor<1x4x5x3xi8>, %arg1: tensor<2x3x2x3xi8>, %arg2: tensor<1xi32>) -> tensor<1x7x13x2xi32> {
  %0 = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = "tosa.const"() <{values = dense<-4> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = tosa.transpose_conv2d %arg0, %arg1, %arg2, %0, %1 {acc_type = i32, out_pad = array<i64: -1, -1, -1, 0>, stride = array<i64: 2, 3>} : (tensor<1x4x5x3xi8>, tensor<2x3x2x3xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x7x13x2xi32>
  return %2 : tensor<1x7x13x2xi32>
}

// -----

func.func @quantized_factors(%arg0: tensor<1x2x2x1x!quant.uniform<i8:f32, 0.5>>, %arg1: tensor<1x3x3x1x!quant.uniform<i8:f32, 0.5>>, %arg2: tensor<1xi32>) -> tensor<1x5x5x1xi32> {
  %0 = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = "tosa.const"() <{values = dense<-4> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = tosa.transpose_conv2d %arg0, %arg1, %arg2, %0, %1 {acc_type = i32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x2x2x1x!quant.uniform<i8:f32, 0.5>>, tensor<1x3x3x1x!quant.uniform<i8:f32, 0.5>>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x5x5x1xi32>
  return %2 : tensor<1x5x5x1xi32>
}

// -----

// MLIR 22: pads the input to the weights' type.
func.func @narrower_weights(%arg0: tensor<1x2x2x1xi16>, %arg1: tensor<1x3x3x1xi8>, %arg2: tensor<1xi48>) -> tensor<1x5x5x1xi48> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %1 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = tosa.transpose_conv2d %arg0, %arg1, %arg2, %0, %1 {acc_type = i48, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x2x2x1xi16>, tensor<1x3x3x1xi8>, tensor<1xi48>, tensor<1xi16>, tensor<1xi8>) -> tensor<1x5x5x1xi48>
  return %2 : tensor<1x5x5x1xi48>
}

// -----

func.func @dynamic_width_stays(%arg0: tensor<1x4x?x3xf32>, %arg1: tensor<2x3x2x3xf32>, %arg2: tensor<2xf32>) -> tensor<1x6x?x2xf32> {
  %0 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = tosa.transpose_conv2d %arg0, %arg1, %arg2, %0, %1 {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x4x?x3xf32>, tensor<2x3x2x3xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x6x?x2xf32>
  return %2 : tensor<1x6x?x2xf32>
}

// -----

// MLIR 22: fails without a message.
func.func @unknown_zero_point_stays(%arg0: tensor<1x2x2x1xi8>, %arg1: tensor<1x3x3x1xi8>, %arg2: tensor<1xi32>, %arg3: tensor<1xi8>) -> tensor<1x5x5x1xi32> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = tosa.transpose_conv2d %arg0, %arg1, %arg2, %arg3, %0 {acc_type = i32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x2x2x1xi8>, tensor<1x3x3x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x5x5x1xi32>
  return %1 : tensor<1x5x5x1xi32>
}

// -----

// MLIR 22: builds an invalid tosa.add.
func.func @other_batch_stays(%arg0: tensor<2x2x2x1xf32>, %arg1: tensor<1x3x3x1xf32>, %arg2: tensor<1xf32>) -> tensor<3x5x5x1xf32> {
  %0 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = tosa.transpose_conv2d %arg0, %arg1, %arg2, %0, %1 {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<2x2x2x1xf32>, tensor<1x3x3x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<3x5x5x1xf32>
  return %2 : tensor<3x5x5x1xf32>
}

// -----

// MLIR 22: builds invalid IR
func.func @countless_filters_stay(%image: tensor<1x2x2x1xf32>, %kernels: tensor<9223372036854775807x3x3x1xf32>, %bias: tensor<1xf32>) -> tensor<1x5x5x1xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.transpose_conv2d %image, %kernels, %bias, %zero, %zero {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x2x2x1xf32>, tensor<9223372036854775807x3x3x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x5x5x1xf32>
  return %0 : tensor<1x5x5x1xf32>
}
