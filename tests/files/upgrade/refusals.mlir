// RUN: stepdown-opt --split-input-file

func.func @computed_padding(%x: tensor<2xf32>, %amounts: tensor<1x2xi32>) {
  %0 = tosa.pad %x, %amounts : (tensor<2xf32>, tensor<1x2xi32>) -> tensor<?xf32>
  return
}

// -----
func.func @negative_padding(%x: tensor<2xf32>) {
  %amounts = arith.constant dense<[[0, -1]]> : tensor<1x2xi32>
  %0 = tosa.pad %x, %amounts : (tensor<2xf32>, tensor<1x2xi32>) -> tensor<?xf32>
  return
}

// -----
func.func @elided_perms(%x: tensor<2x3xf32>) {
  %perms = arith.constant dense_resource<__elided__> : tensor<2xi32>
  %0 = tosa.transpose %x, %perms : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  return
}

// -----
func.func @zero_point_past_its_type(%x: tensor<2xi8>) {
  %0 = tosa.negate %x {quantization_info = #tosa.unary_quant<input_zp = 128, output_zp = 0>} : (tensor<2xi8>) -> tensor<2xi8>
  return
}

// -----
func.func @zero_point_of_wide_integers(%x: tensor<2xi32>) {
  %0 = tosa.negate %x {quantization_info = #tosa.unary_quant<input_zp = 5, output_zp = 0>} : (tensor<2xi32>) -> tensor<2xi32>
  return
}

// -----
func.func @multiplier_past_16_bits(%x: tensor<2xi8>) {
  %0 = tosa.rescale %x {input_zp = 0 : i32, output_zp = 0 : i32, multiplier = array<i32: 40000>, shift = array<i8: 15>, scale32 = false, double_round = false, per_channel = false} : (tensor<2xi8>) -> tensor<2xi8>
  return
}

// -----
func.func @sums_of_f64(%x: tensor<1x2x2x1xf64>) {
  %0 = "tosa.avg_pool2d"(%x) {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x2x2x1xf64>) -> tensor<1x1x1x1xf64>
  return
}

// -----
func.func @out_shape_disagrees(%x: tensor<1x2x2x1xf32>, %bias: tensor<1xf32>) {
  %0 = tosa.transpose_conv2d %x, %x, %bias {out_pad = array<i64: 0, 0, 0, 0>, out_shape = array<i64: 1, 4, 3, 1>, stride = array<i64: 1, 1>} : (tensor<1x2x2x1xf32>, tensor<1x2x2x1xf32>, tensor<1xf32>) -> tensor<1x?x?x1xf32>
  return
}

// -----
func.func @axis_that_would_wrap(%x: tensor<2xf32>) {
  %0 = "tosa.reverse"(%x) {axis = 4294967296 : i64} : (tensor<2xf32>) -> tensor<2xf32>
  return
}
