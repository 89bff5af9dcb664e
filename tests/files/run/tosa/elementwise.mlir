// RUN: stepdown-opt --split-input-file --run

// Sizes of 1 are stretched, on either side.
func.func @main() -> (tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi1>, tensor<2x3xi1>, tensor<2x3xi1>) {
  %a = "tosa.const"() <{values = dense<[[1], [2]]> : tensor<2x1xi32>}> : () -> tensor<2x1xi32>
  %b = "tosa.const"() <{values = dense<[[10, -20, 2]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
  %0 = tosa.add %a, %b : (tensor<2x1xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
  %1 = tosa.sub %a, %b : (tensor<2x1xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
  %2 = tosa.maximum %a, %b : (tensor<2x1xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
  %3 = tosa.minimum %a, %b : (tensor<2x1xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
  %4 = tosa.intdiv %b, %a : (tensor<1x3xi32>, tensor<2x1xi32>) -> tensor<2x3xi32>
  %5 = tosa.equal %a, %b : (tensor<2x1xi32>, tensor<1x3xi32>) -> tensor<2x3xi1>
  %6 = tosa.greater %a, %b : (tensor<2x1xi32>, tensor<1x3xi32>) -> tensor<2x3xi1>
  %7 = tosa.greater_equal %a, %b : (tensor<2x1xi32>, tensor<1x3xi32>) -> tensor<2x3xi1>
  return %0, %1, %2, %3, %4, %5, %6, %7 : tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi1>, tensor<2x3xi1>, tensor<2x3xi1>
}

// -----

func.func @main() -> (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>) {
  %a = "tosa.const"() <{values = dense<[1.0, 4.0, 0.5]> : tensor<3xf32>}> : () -> tensor<3xf32>
  %b = "tosa.const"() <{values = dense<[2.0, 0.5, 0.5]> : tensor<3xf32>}> : () -> tensor<3xf32>
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.add %a, %b : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  %1 = tosa.sub %a, %b : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  %2 = tosa.pow %a, %b : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  %3 = tosa.mul %a, %b, %shift : (tensor<3xf32>, tensor<3xf32>, tensor<1xi8>) -> tensor<3xf32>
  %4 = tosa.equal %a, %b : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  %5 = tosa.greater %a, %b : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  %6 = tosa.greater_equal %a, %b : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  return %0, %1, %2, %3, %4, %5, %6 : tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>
}

// -----

func.func @main() -> (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) {
  %x = "tosa.const"() <{values = dense<[-1.5, 0.0, 4.0]> : tensor<3xf32>}> : () -> tensor<3xf32>
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.abs %x : (tensor<3xf32>) -> tensor<3xf32>
  %1 = tosa.ceil %x : (tensor<3xf32>) -> tensor<3xf32>
  %2 = tosa.floor %x : (tensor<3xf32>) -> tensor<3xf32>
  %3 = tosa.reciprocal %x : (tensor<3xf32>) -> tensor<3xf32>
  %4 = tosa.negate %x, %zero, %zero : (tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<3xf32>
  return %0, %1, %2, %3, %4 : tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>
}

// -----

func.func @main() -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  %x = "tosa.const"() <{values = dense<[0.25, 1.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = tosa.exp %x : (tensor<2xf32>) -> tensor<2xf32>
  %1 = tosa.log %x : (tensor<2xf32>) -> tensor<2xf32>
  %2 = tosa.rsqrt %x : (tensor<2xf32>) -> tensor<2xf32>
  %3 = tosa.sin %x : (tensor<2xf32>) -> tensor<2xf32>
  %4 = tosa.cos %x : (tensor<2xf32>) -> tensor<2xf32>
  %5 = tosa.tanh %x : (tensor<2xf32>) -> tensor<2xf32>
  %6 = tosa.sigmoid %x : (tensor<2xf32>) -> tensor<2xf32>
  %7 = tosa.erf %x : (tensor<2xf32>) -> tensor<2xf32>
  return %0, %1, %2, %3, %4, %5, %6, %7 : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}

// -----

// A NaN is passed on, or gives way to the other number.
func.func @main() -> (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xi1>) {
  %a = "tosa.const"() <{values = dense<[0x7FC00000, 1.0, 0x7FC00000]> : tensor<3xf32>}> : () -> tensor<3xf32>
  %b = "tosa.const"() <{values = dense<[2.0, 3.0, 0x7FC00000]> : tensor<3xf32>}> : () -> tensor<3xf32>
  %0 = tosa.maximum %a, %b : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  %1 = tosa.maximum %a, %b {nan_mode = IGNORE} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  %2 = tosa.minimum %a, %b {nan_mode = IGNORE} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  %3 = tosa.clamp %a {min_val = -1.0 : f32, max_val = 0.5 : f32} : (tensor<3xf32>) -> tensor<3xf32>
  %4 = tosa.clamp %a {min_val = -1.0 : f32, max_val = 0.5 : f32, nan_mode = IGNORE} : (tensor<3xf32>) -> tensor<3xf32>
  %5 = tosa.equal %a, %a : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  return %0, %1, %2, %3, %4, %5 : tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xi1>
}

// -----

// 2048 + 1 is a tie in f16, and goes to the even neighbour.
func.func @main() -> tensor<2xf16> {
  %a = "tosa.const"() <{values = dense<2048.0> : tensor<2xf16>}> : () -> tensor<2xf16>
  %b = "tosa.const"() <{values = dense<[1.0, 3.0]> : tensor<2xf16>}> : () -> tensor<2xf16>
  %0 = tosa.add %a, %b : (tensor<2xf16>, tensor<2xf16>) -> tensor<2xf16>
  return %0 : tensor<2xf16>
}

// -----

func.func @main() -> (tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>) {
  %a = "tosa.const"() <{values = dense<[12, -1, -128]> : tensor<3xi8>}> : () -> tensor<3xi8>
  %b = "tosa.const"() <{values = dense<[10, 1, 7]> : tensor<3xi8>}> : () -> tensor<3xi8>
  %by = "tosa.const"() <{values = dense<[3, 1, 7]> : tensor<3xi8>}> : () -> tensor<3xi8>
  %0 = tosa.bitwise_and %a, %b : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
  %1 = tosa.bitwise_or %a, %b : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
  %2 = tosa.bitwise_xor %a, %b : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
  %3 = tosa.bitwise_not %a : (tensor<3xi8>) -> tensor<3xi8>
  %4 = tosa.logical_left_shift %a, %by : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
  %5 = tosa.logical_right_shift %a, %by : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
  %6 = tosa.arithmetic_right_shift %a, %by {round = false} : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
  %7 = tosa.arithmetic_right_shift %a, %by {round = true} : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
  return %0, %1, %2, %3, %4, %5, %6, %7 : tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>
}

// -----

func.func @main() -> (tensor<3xi32>, tensor<3xi32>) {
  %x = "tosa.const"() <{values = dense<[0, 1, -7]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %0 = tosa.abs %x : (tensor<3xi32>) -> tensor<3xi32>
  %1 = tosa.clz %x : (tensor<3xi32>) -> tensor<3xi32>
  return %0, %1 : tensor<3xi32>, tensor<3xi32>
}

// -----

// Negation saturates, after the zero points.
func.func @main() -> (tensor<3xi8>, tensor<3xi8>, tensor<3xi8>) {
  %x = "tosa.const"() <{values = dense<[-128, 0, 127]> : tensor<3xi8>}> : () -> tensor<3xi8>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %five = "tosa.const"() <{values = dense<5> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.negate %x, %zero, %zero : (tensor<3xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3xi8>
  %1 = tosa.negate %x, %five, %five : (tensor<3xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3xi8>
  %2 = tosa.clamp %x {min_val = -3 : i8, max_val = 9 : i8} : (tensor<3xi8>) -> tensor<3xi8>
  return %0, %1, %2 : tensor<3xi8>, tensor<3xi8>, tensor<3xi8>
}

// -----

// A product widens; in i32 it keeps its low bits, or is shifted with halves rounding up.
func.func @main() -> (tensor<2xi32>, tensor<3xi32>, tensor<3xi32>) {
  %small = "tosa.const"() <{values = dense<[-128, 100]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %a = "tosa.const"() <{values = dense<[65536, 3, -3]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %b = "tosa.const"() <{values = dense<[65536, 2, 2]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %two = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.mul %small, %small, %zero : (tensor<2xi8>, tensor<2xi8>, tensor<1xi8>) -> tensor<2xi32>
  %1 = tosa.mul %a, %b, %zero : (tensor<3xi32>, tensor<3xi32>, tensor<1xi8>) -> tensor<3xi32>
  %2 = tosa.mul %a, %b, %two : (tensor<3xi32>, tensor<3xi32>, tensor<1xi8>) -> tensor<3xi32>
  return %0, %1, %2 : tensor<2xi32>, tensor<3xi32>, tensor<3xi32>
}

// -----

func.func @main() -> (tensor<2x2xi1>, tensor<2x2xi1>, tensor<2x2xi1>, tensor<2x1xi1>, tensor<2x2xf32>, tensor<1x2xf32>) {
  %a = "tosa.const"() <{values = dense<[[false], [true]]> : tensor<2x1xi1>}> : () -> tensor<2x1xi1>
  %b = "tosa.const"() <{values = dense<[[false, true]]> : tensor<1x2xi1>}> : () -> tensor<1x2xi1>
  %x = "tosa.const"() <{values = dense<[[1.0, 2.0]]> : tensor<1x2xf32>}> : () -> tensor<1x2xf32>
  %y = "tosa.const"() <{values = dense<9.0> : tensor<1x1xf32>}> : () -> tensor<1x1xf32>
  %0 = tosa.logical_and %a, %b : (tensor<2x1xi1>, tensor<1x2xi1>) -> tensor<2x2xi1>
  %1 = tosa.logical_or %a, %b : (tensor<2x1xi1>, tensor<1x2xi1>) -> tensor<2x2xi1>
  %2 = tosa.logical_xor %a, %b : (tensor<2x1xi1>, tensor<1x2xi1>) -> tensor<2x2xi1>
  %3 = tosa.logical_not %a : (tensor<2x1xi1>) -> tensor<2x1xi1>
  %4 = tosa.select %a, %x, %y : (tensor<2x1xi1>, tensor<1x2xf32>, tensor<1x1xf32>) -> tensor<2x2xf32>
  %5 = tosa.identity %x : (tensor<1x2xf32>) -> tensor<1x2xf32>
  return %0, %1, %2, %3, %4, %5 : tensor<2x2xi1>, tensor<2x2xi1>, tensor<2x2xi1>, tensor<2x1xi1>, tensor<2x2xf32>, tensor<1x2xf32>
}
