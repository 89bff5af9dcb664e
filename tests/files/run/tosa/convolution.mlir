// RUN: stepdown-opt --split-input-file --run

// Plain, then padded and strided, then dilated.
func.func @main() -> (tensor<1x2x2x1xf32>, tensor<1x2x2x1xf32>, tensor<1x2x1x1xf32>) {
  %x = "tosa.const"() <{values = dense<[[[[1.0], [2.0], [3.0]], [[4.0], [5.0], [6.0]], [[7.0], [8.0], [9.0]]]]> : tensor<1x3x3x1xf32>}> : () -> tensor<1x3x3x1xf32>
  %w = "tosa.const"() <{values = dense<[[[[1.0], [0.0]], [[0.0], [10.0]]]]> : tensor<1x2x2x1xf32>}> : () -> tensor<1x2x2x1xf32>
  %bias = "tosa.const"() <{values = dense<0.5> : tensor<1xf32>}> : () -> tensor<1xf32>
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.conv2d %x, %w, %bias, %zero, %zero {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f32} : (tensor<1x3x3x1xf32>, tensor<1x2x2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2x1xf32>
  %1 = tosa.conv2d %x, %w, %bias, %zero, %zero {pad = array<i64: 1, 0, 0, 1>, stride = array<i64: 2, 2>, dilation = array<i64: 1, 1>, acc_type = f32} : (tensor<1x3x3x1xf32>, tensor<1x2x2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2x1xf32>
  %2 = tosa.conv2d %x, %w, %bias, %zero, %zero {pad = array<i64: 1, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 2, 2>, acc_type = f32} : (tensor<1x3x3x1xf32>, tensor<1x2x2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x1x1xf32>
  return %0, %1, %2 : tensor<1x2x2x1xf32>, tensor<1x2x2x1xf32>, tensor<1x2x1x1xf32>
}

// -----

// Padding adds nothing, whatever the zero point.
func.func @main() -> tensor<1x1x1x2xi32> {
  %x = "tosa.const"() <{values = dense<[[[[2, 3]]]]> : tensor<1x1x1x2xi8>}> : () -> tensor<1x1x1x2xi8>
  %w = "tosa.const"() <{values = dense<[[[[9, 9], [3, 4]]], [[[9, 9], [12, 2]]]]> : tensor<2x1x2x2xi8>}> : () -> tensor<2x1x2x2xi8>
  %bias = "tosa.const"() <{values = dense<[100, 200]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %one = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %two = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.conv2d %x, %w, %bias, %one, %two {pad = array<i64: 0, 0, 1, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = i32} : (tensor<1x1x1x2xi8>, tensor<2x1x2x2xi8>, tensor<2xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x2xi32>
  return %0 : tensor<1x1x1x2xi32>
}

// -----

// In f16 each 1 is lost beside 2048; in f32 they add up.
func.func @main() -> (tensor<1x1x1x1xf16>, tensor<1x1x1x1xf16>) {
  %x = "tosa.const"() <{values = dense<[[[[2048.0, 1.0, 1.0]]]]> : tensor<1x1x1x3xf16>}> : () -> tensor<1x1x1x3xf16>
  %w = "tosa.const"() <{values = dense<1.0> : tensor<1x1x1x3xf16>}> : () -> tensor<1x1x1x3xf16>
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf16>}> : () -> tensor<1xf16>
  %0 = tosa.conv2d %x, %w, %zero, %zero, %zero {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f16} : (tensor<1x1x1x3xf16>, tensor<1x1x1x3xf16>, tensor<1xf16>, tensor<1xf16>, tensor<1xf16>) -> tensor<1x1x1x1xf16>
  %1 = tosa.conv2d %x, %w, %zero, %zero, %zero {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = f32} : (tensor<1x1x1x3xf16>, tensor<1x1x1x3xf16>, tensor<1xf16>, tensor<1xf16>, tensor<1xf16>) -> tensor<1x1x1x1xf16>
  return %0, %1 : tensor<1x1x1x1xf16>, tensor<1x1x1x1xf16>
}

// -----

func.func @main() -> tensor<1x2x1x2x1xi32> {
  %x = "tosa.const"() <{values = dense<[[[[[1], [2]]], [[[3], [4]]]]]> : tensor<1x2x1x2x1xi8>}> : () -> tensor<1x2x1x2x1xi8>
  %w = "tosa.const"() <{values = dense<[[[[[1]]], [[[10]]]]]> : tensor<1x2x1x1x1xi8>}> : () -> tensor<1x2x1x1x1xi8>
  %bias = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.conv3d %x, %w, %bias, %zero, %zero {pad = array<i64: 0, 1, 0, 0, 0, 0>, stride = array<i64: 1, 1, 1>, dilation = array<i64: 1, 1, 1>, acc_type = i32} : (tensor<1x2x1x2x1xi8>, tensor<1x2x1x1x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x1x2x1xi32>
  return %0 : tensor<1x2x1x2x1xi32>
}

// -----

// Each channel has two filters of its own.
func.func @main() -> tensor<1x1x1x4xi32> {
  %x = "tosa.const"() <{values = dense<[[[[1, 2], [3, 4]]]]> : tensor<1x1x2x2xi8>}> : () -> tensor<1x1x2x2xi8>
  %w = "tosa.const"() <{values = dense<[[[[1, 0], [10, 0]], [[0, 1], [0, 10]]]]> : tensor<1x2x2x2xi8>}> : () -> tensor<1x2x2x2xi8>
  %bias = "tosa.const"() <{values = dense<100> : tensor<1xi32>}> : () -> tensor<1xi32>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.depthwise_conv2d %x, %w, %bias, %zero, %zero {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = i32} : (tensor<1x1x2x2xi8>, tensor<1x2x2x2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x4xi32>
  return %0 : tensor<1x1x1x4xi32>
}

// -----

// The copies of the filter overlap, or leave gaps; a negative out_pad crops.
func.func @main() -> (tensor<1x1x5x1xi32>, tensor<1x1x7x1xi32>) {
  %x = "tosa.const"() <{values = dense<[[[[1], [10]]]]> : tensor<1x1x2x1xi8>}> : () -> tensor<1x1x2x1xi8>
  %w = "tosa.const"() <{values = dense<[[[[1], [2], [3]]]]> : tensor<1x1x3x1xi8>}> : () -> tensor<1x1x3x1xi8>
  %bias = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.transpose_conv2d %x, %w, %bias, %zero, %zero {out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 2>, acc_type = i32} : (tensor<1x1x2x1xi8>, tensor<1x1x3x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x5x1xi32>
  %1 = tosa.transpose_conv2d %x, %w, %bias, %zero, %zero {out_pad = array<i64: 0, 0, -1, 1>, stride = array<i64: 1, 4>, acc_type = i32} : (tensor<1x1x2x1xi8>, tensor<1x1x3x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x7x1xi32>
  return %0, %1 : tensor<1x1x5x1xi32>, tensor<1x1x7x1xi32>
}

// -----

func.func @main() -> tensor<2x1x3xi32> {
  %a = "tosa.const"() <{values = dense<[[[2, 3]], [[4, 5]]]> : tensor<2x1x2xi8>}> : () -> tensor<2x1x2xi8>
  %b = "tosa.const"() <{values = dense<[[[1, 0, 2], [10, 1, 0]], [[1, 0, 0], [0, 1, -1]]]> : tensor<2x2x3xi8>}> : () -> tensor<2x2x3xi8>
  %one = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.matmul %a, %b, %one, %zero : (tensor<2x1x2xi8>, tensor<2x2x3xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2x1x3xi32>
  return %0 : tensor<2x1x3xi32>
}

// -----

func.func @main() -> tensor<1x2x2xf32> {
  %a = "tosa.const"() <{values = dense<[[[1.0, 2.0], [3.0, 4.0]]]> : tensor<1x2x2xf32>}> : () -> tensor<1x2x2xf32>
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.matmul %a, %a, %zero, %zero : (tensor<1x2x2xf32>, tensor<1x2x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2xf32>
  return %0 : tensor<1x2x2xf32>
}
