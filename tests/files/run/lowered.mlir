// RUN: stepdown-opt --split-input-file --run --pass-pipeline='builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith,tosa-to-tensor))'

func.func private @printMemrefF32(tensor<*xf32>)
func.func @main() {
  %x = arith.constant dense<[[[[0.1], [0.2], [-0.3]], [[0.4], [-0.5], [0.6]], [[0.7], [0.8], [0.9]]]]> : tensor<1x3x3x1xf32>
  %w = arith.constant dense<[[[[1.5], [-2.0]], [[0.3], [0.7]]], [[[-1.0], [0.25]], [[3.0], [0.1]]]]> : tensor<2x2x2x1xf32>
  %bias = arith.constant dense<[0.5, -0.5]> : tensor<2xf32>
  %zero = arith.constant dense<0.0> : tensor<1xf32>
  %conv = tosa.conv2d %x, %w, %bias, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 0, 0, 1>, stride = array<i64: 1, 1>}
      : (tensor<1x3x3x1xf32>, tensor<2x2x2x1xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x2xf32>
  %pool = tosa.avg_pool2d %conv, %zero, %zero {acc_type = f32, kernel = array<i64: 2, 2>, pad = array<i64: 0, 1, 1, 0>, stride = array<i64: 2, 2>}
      : (tensor<1x3x3x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2x2xf32>
  %soft = tosa.sigmoid %pool : (tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  %any = tensor.cast %soft : tensor<1x2x2x2xf32> to tensor<*xf32>
  call @printMemrefF32(%any) : (tensor<*xf32>) -> ()
  return
}

// -----

// The cast of 3.0e9 computes poison, and then selects the largest i32.
func.func private @printMemrefI32(tensor<*xi32>)
func.func @main() {
  %x = arith.constant dense<[[2.5, 3.0e9, -3.0e9], [3.5, -0.6, 1000.0]]> : tensor<2x3xf32>
  %ints = tosa.cast %x : (tensor<2x3xf32>) -> tensor<2x3xi32>
  %back = tosa.reverse %ints {axis = 1 : i32} : (tensor<2x3xi32>) -> tensor<2x3xi32>
  %best = tosa.argmax %back {axis = 0 : i32} : (tensor<2x3xi32>) -> tensor<3xi32>
  %shape = tosa.const_shape {values = dense<[1, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %row = tosa.reshape %best, %shape : (tensor<3xi32>, !tosa.shape<2>) -> tensor<1x3xi32>
  %all = tosa.concat %back, %row {axis = 0 : i32} : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<3x3xi32>
  %any = tensor.cast %all : tensor<3x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any) : (tensor<*xi32>) -> ()
  return
}

// -----

func.func private @printMemrefI32(tensor<*xi32>)
func.func @main() {
  %a = arith.constant dense<[[[100, -128, 7], [-3, 127, 55]]]> : tensor<1x2x3xi8>
  %b = arith.constant dense<[[[90, -2], [-77, 4], [5, 126]]]> : tensor<1x3x2xi8>
  %zp = arith.constant dense<-3> : tensor<1xi8>
  %product = tosa.matmul %a, %b, %zp, %zp : (tensor<1x2x3xi8>, tensor<1x3x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2xi32>
  %multiplier = arith.constant dense<1518500250> : tensor<1xi32>
  %shift = arith.constant dense<37> : tensor<1xi8>
  %zero = arith.constant dense<0> : tensor<1xi32>
  %scaled = tosa.rescale %product, %multiplier, %shift, %zero, %zp {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true}
      : (tensor<1x2x2xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x2x2xi8>
  %wide = tosa.cast %scaled : (tensor<1x2x2xi8>) -> tensor<1x2x2xi32>
  %any = tensor.cast %wide : tensor<1x2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%any) : (tensor<*xi32>) -> ()
  return
}
