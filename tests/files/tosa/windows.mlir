// RUN: stepdown-opt --split-input-file

func.func @wrong_height(%a: tensor<1x4x4x2xf32>, %b: tensor<3x2x2x2xf32>, %c: tensor<3xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %0 = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f32}
    : (tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x3x3xf32>
  return
}

// -----

func.func @stride_misses_edge(%a: tensor<1x4x4x2xf32>, %b: tensor<3x2x2x2xf32>, %c: tensor<3xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %0 = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 3, 1>, dilation = array<i64: 1, 1>, acc_type = f32}
    : (tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x3x3xf32>
  return
}

// -----

func.func @negative_pad(%a: tensor<1x4x4x2xf32>, %b: tensor<3x2x2x2xf32>, %c: tensor<3xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %0 = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: -1, 1, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f32}
    : (tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x3xf32>
  return
}

// -----

func.func @zero_stride(%a: tensor<1x4x4x2xf32>, %b: tensor<3x2x2x2xf32>, %c: tensor<3xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %0 = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 0, 1>, dilation = array<i64: 1, 1>, acc_type = f32}
    : (tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x3xf32>
  return
}

// -----

func.func @zero_dilation(%a: tensor<1x4x4x2xf32>, %b: tensor<3x2x2x2xf32>, %c: tensor<3xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %0 = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 0, 1>, acc_type = f32}
    : (tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x3xf32>
  return
}

// -----

func.func @short_pad(%a: tensor<1x4x4x2xf32>, %b: tensor<3x2x2x2xf32>, %c: tensor<3xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %0 = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f32}
    : (tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x3xf32>
  return
}

// -----

func.func @accumulator(%a: tensor<1x4x4x2xf32>, %b: tensor<3x2x2x2xf32>, %c: tensor<3xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %0 = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f16}
    : (tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x3xf32>
  return
}

// -----

func.func @bias_length(%a: tensor<1x4x4x2xf32>, %b: tensor<3x2x2x2xf32>, %c: tensor<2xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %0 = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f32}
    : (tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x3xf32>
  return
}

// -----

func.func @bias_type(%a: tensor<1x4x4x2xf32>, %b: tensor<3x2x2x2xf32>, %c: tensor<3xf16>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %0 = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f32}
    : (tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>, tensor<3xf16>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x3xf32>
  return
}

// -----

func.func @integer_weights(%a: tensor<1x4x4x2xf32>, %b: tensor<3x2x2x2xi8>, %c: tensor<3xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %0 = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f32}
    : (tensor<1x4x4x2xf32>, tensor<3x2x2x2xi8>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x3xf32>
  return
}

// -----

func.func @mixed_f8(%a: tensor<*xf8E5M2>, %b: tensor<*xf16>, %c: tensor<*xf16>, %d: tensor<1xf8E5M2>, %e: tensor<1xf16>) {
  %0 = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f16}
    : (tensor<*xf8E5M2>, tensor<*xf16>, tensor<*xf16>, tensor<1xf8E5M2>, tensor<1xf16>) -> tensor<*xf16>
  return
}

// -----

func.func @float_zero_point(%a: tensor<*xf32>, %b: tensor<*xf32>, %c: tensor<*xf32>, %e: tensor<1xf32>) {
  %d = "tosa.const"() <{values = dense<0.5> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.depthwise_conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f32}
    : (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @huge_dilation(%a: tensor<1x4x4x2xf32>, %b: tensor<3x2x2x2xf32>, %c: tensor<3xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %0 = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 9223372036854775807, 1>, acc_type = f32}
    : (tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x3xf32>
  return
}

// -----

func.func @wrong_spread(%a: tensor<1x4x4x2xf32>, %b: tensor<3x2x2x2xf32>, %c: tensor<3xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %0 = tosa.transpose_conv2d %a, %b, %c, %d, %e {out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 1>, acc_type = f32}
    : (tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x5x5x3xf32>
  return
}

// -----

func.func @cuts_whole_kernel(%a: tensor<1x4x4x2xf32>, %b: tensor<3x2x2x2xf32>, %c: tensor<3xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %0 = tosa.transpose_conv2d %a, %b, %c, %d, %e {out_pad = array<i64: -2, 0, 0, 0>, stride = array<i64: 1, 1>, acc_type = f32}
    : (tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x3xf32>
  return
}

// -----

func.func @dynamic_kernel(%a: tensor<1x4x4x2xf32>, %b: tensor<3x?x2x2xf32>, %c: tensor<3xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %0 = tosa.transpose_conv2d %a, %b, %c, %d, %e {out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, acc_type = f32}
    : (tensor<1x4x4x2xf32>, tensor<3x?x2x2xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x5x5x3xf32>
  return
}

// -----

func.func @zero_kernel(%a: tensor<1x4x4x1xf32>) {
  %0 = tosa.max_pool2d %a {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, kernel = array<i64: 0, 1>}
    : (tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>
  return
}

// -----

func.func @window_of_padding(%a: tensor<1x4x4x1xf32>) {
  %0 = tosa.max_pool2d %a {pad = array<i64: 2, 0, 0, 0>, stride = array<i64: 1, 1>, kernel = array<i64: 2, 2>}
    : (tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>
  return
}

// -----

func.func @wrong_width(%a: tensor<1x4x4x1xf32>) {
  %0 = tosa.max_pool2d %a {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, kernel = array<i64: 1, 2>}
    : (tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>
  return
}

// -----

func.func @other_element(%a: tensor<1x4x4x1xf32>) {
  %0 = tosa.max_pool2d %a {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, kernel = array<i64: 1, 1>}
    : (tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf16>
  return
}

// -----

func.func @integer_average(%a: tensor<*xi8>, %b: tensor<1xi8>, %c: tensor<1xi8>) {
  %0 = tosa.avg_pool2d %a, %b, %c {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, kernel = array<i64: 1, 1>, acc_type = f32}
    : (tensor<*xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<*xi8>
  return
}
