// RUN: stepdown-opt --split-input-file --run
// RUN: stepdown-opt --split-input-file --run '--pass-pipeline=builtin.module(func.func(tosa-convert-integer-type-to-signless,tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale use-32-bit}))'

// MLIR 22 lowers each of these to another value. Ours is that of the TOSA program, and comes with a remark.

// 200 and 3.
func.func @f(%0: tensor<2xui8>) -> tensor<2xf32> {
  %r = tosa.cast %0 : (tensor<2xui8>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}
func.func @main() -> tensor<2xf32> {
  %0 = "tosa.const"() <{values = dense<[200, 3]> : tensor<2xui8>}> : () -> tensor<2xui8>
  %r = call @f(%0) : (tensor<2xui8>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----

// 200, and 255 for what is larger, as signless bits.
func.func @f(%0: tensor<2xf32>) -> tensor<2xui8> {
  %r = tosa.cast %0 : (tensor<2xf32>) -> tensor<2xui8>
  return %r : tensor<2xui8>
}
func.func @main() -> tensor<2xui8> {
  %0 = "tosa.const"() <{values = dense<[200.0, 300.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %r = call @f(%0) : (tensor<2xf32>) -> tensor<2xui8>
  return %r : tensor<2xui8>
}

// -----

// 400 and 65025.
func.func @f(%0: tensor<2xui8>, %1: tensor<2xui8>) -> tensor<2xi32> {
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.mul %0, %1, %2 : (tensor<2xui8>, tensor<2xui8>, tensor<1xi8>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
func.func @main() -> tensor<2xi32> {
  %0 = "tosa.const"() <{values = dense<[200, 255]> : tensor<2xui8>}> : () -> tensor<2xui8>
  %1 = "tosa.const"() <{values = dense<[2, 255]> : tensor<2xui8>}> : () -> tensor<2xui8>
  %r = call @f(%0, %1) : (tensor<2xui8>, tensor<2xui8>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// -----

// 200 is greater than 100.
func.func @f(%0: tensor<1xui8>, %1: tensor<1xui8>) -> tensor<1xi1> {
  %r = tosa.greater %0, %1 : (tensor<1xui8>, tensor<1xui8>) -> tensor<1xi1>
  return %r : tensor<1xi1>
}
func.func @main() -> tensor<1xi1> {
  %0 = "tosa.const"() <{values = dense<200> : tensor<1xui8>}> : () -> tensor<1xui8>
  %1 = "tosa.const"() <{values = dense<100> : tensor<1xui8>}> : () -> tensor<1xui8>
  %r = call @f(%0, %1) : (tensor<1xui8>, tensor<1xui8>) -> tensor<1xi1>
  return %r : tensor<1xi1>
}

// -----

// 100: there is no sign to shift in.
func.func @f(%0: tensor<1xui8>, %1: tensor<1xui8>) -> tensor<1xui8> {
  %r = tosa.arithmetic_right_shift %0, %1 {round = true} : (tensor<1xui8>, tensor<1xui8>) -> tensor<1xui8>
  return %r : tensor<1xui8>
}
func.func @main() -> tensor<1xui8> {
  %0 = "tosa.const"() <{values = dense<199> : tensor<1xui8>}> : () -> tensor<1xui8>
  %1 = "tosa.const"() <{values = dense<1> : tensor<1xui8>}> : () -> tensor<1xui8>
  %r = call @f(%0, %1) : (tensor<1xui8>, tensor<1xui8>) -> tensor<1xui8>
  return %r : tensor<1xui8>
}

// -----

// 400, 200 and 0.
func.func @f(%0: tensor<1x1x2x1xui8>) -> tensor<1x1x3x1xi32> {
  %scale = tosa.const_shape {values = dense<[1, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %0, %scale, %offset, %border {mode = BILINEAR} : (tensor<1x1x2x1xui8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x3x1xi32>
  return %r : tensor<1x1x3x1xi32>
}
func.func @main() -> tensor<1x1x3x1xi32> {
  %0 = "tosa.const"() <{values = dense<[[[[200], [0]]]]> : tensor<1x1x2x1xui8>}> : () -> tensor<1x1x2x1xui8>
  %r = call @f(%0) : (tensor<1x1x2x1xui8>) -> tensor<1x1x3x1xi32>
  return %r : tensor<1x1x3x1xi32>
}

// -----

// True is the larger.
func.func @f(%0: tensor<1xi1>, %1: tensor<1xi1>) -> tensor<1xi1> {
  %r = tosa.maximum %0, %1 : (tensor<1xi1>, tensor<1xi1>) -> tensor<1xi1>
  return %r : tensor<1xi1>
}
func.func @main() -> tensor<1xi1> {
  %0 = "tosa.const"() <{values = dense<true> : tensor<1xi1>}> : () -> tensor<1xi1>
  %1 = "tosa.const"() <{values = dense<false> : tensor<1xi1>}> : () -> tensor<1xi1>
  %r = call @f(%0, %1) : (tensor<1xi1>, tensor<1xi1>) -> tensor<1xi1>
  return %r : tensor<1xi1>
}

// -----

// True times 5 is 5.
func.func @f(%0: tensor<1x1x1xi1>, %1: tensor<1x1x1xi8>) -> tensor<1x1x1xi32> {
  %2 = "tosa.const"() <{values = dense<false> : tensor<1xi1>}> : () -> tensor<1xi1>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.matmul %0, %1, %2, %3 : (tensor<1x1x1xi1>, tensor<1x1x1xi8>, tensor<1xi1>, tensor<1xi8>) -> tensor<1x1x1xi32>
  return %r : tensor<1x1x1xi32>
}
func.func @main() -> tensor<1x1x1xi32> {
  %0 = "tosa.const"() <{values = dense<true> : tensor<1x1x1xi1>}> : () -> tensor<1x1x1xi1>
  %1 = "tosa.const"() <{values = dense<5> : tensor<1x1x1xi8>}> : () -> tensor<1x1x1xi8>
  %r = call @f(%0, %1) : (tensor<1x1x1xi1>, tensor<1x1x1xi8>) -> tensor<1x1x1xi32>
  return %r : tensor<1x1x1xi32>
}

// -----

// 448, -448 and 3.
func.func @f(%0: tensor<3xf8E4M3FN>) -> tensor<3xi32> {
  %r = tosa.cast %0 : (tensor<3xf8E4M3FN>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}
func.func @main() -> tensor<3xi32> {
  %0 = "tosa.const"() <{values = dense<[448.0, -448.0, 3.0]> : tensor<3xf8E4M3FN>}> : () -> tensor<3xf8E4M3FN>
  %r = call @f(%0) : (tensor<3xf8E4M3FN>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

// 0, although exp(8) is past the end of the type.
func.func @f(%0: tensor<1xf8E4M3FN>) -> tensor<1xf8E4M3FN> {
  %r = tosa.sigmoid %0 : (tensor<1xf8E4M3FN>) -> tensor<1xf8E4M3FN>
  return %r : tensor<1xf8E4M3FN>
}
func.func @main() -> tensor<1xf8E4M3FN> {
  %0 = "tosa.const"() <{values = dense<-8.0> : tensor<1xf8E4M3FN>}> : () -> tensor<1xf8E4M3FN>
  %r = call @f(%0) : (tensor<1xf8E4M3FN>) -> tensor<1xf8E4M3FN>
  return %r : tensor<1xf8E4M3FN>
}

// -----

// 42: a shift of 0 leaves the product.
func.func @f(%0: tensor<1xi32>, %1: tensor<1xi32>, %2: tensor<1xi8>) -> tensor<1xi32> {
  %r = tosa.mul %0, %1, %2 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi8>) -> tensor<1xi32>
  return %r : tensor<1xi32>
}
func.func @main() -> tensor<1xi32> {
  %0 = "tosa.const"() <{values = dense<6> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<7> : tensor<1xi32>}> : () -> tensor<1xi32>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = call @f(%0, %1, %2) : (tensor<1xi32>, tensor<1xi32>, tensor<1xi8>) -> tensor<1xi32>
  return %r : tensor<1xi32>
}

// -----

// 2^32.
func.func @f(%0: tensor<1xi32>, %1: tensor<1xi32>, %2: tensor<1xi8>) -> tensor<1xi64> {
  %r = tosa.mul %0, %1, %2 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi8>) -> tensor<1xi64>
  return %r : tensor<1xi64>
}
func.func @main() -> tensor<1xi64> {
  %0 = "tosa.const"() <{values = dense<65536> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<65536> : tensor<1xi32>}> : () -> tensor<1xi32>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = call @f(%0, %1, %2) : (tensor<1xi32>, tensor<1xi32>, tensor<1xi8>) -> tensor<1xi64>
  return %r : tensor<1xi64>
}

// -----

// -0 + 0 is +0.
func.func @f(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %r = tosa.add %0, %1 : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}
func.func @main() -> tensor<1xf32> {
  %0 = "tosa.const"() <{values = dense<-0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %r = call @f(%0) : (tensor<1xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}

// -----

// 0 and 5.
func.func @f(%0: tensor<2xi8>) -> tensor<2xi32> {
  %1 = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %2 = "tosa.const"() <{values = dense<30> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %r = tosa.rescale %0, %1, %2, %3, %4 {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = true} : (tensor<2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
func.func @main() -> tensor<2xi32> {
  %0 = "tosa.const"() <{values = dense<[-5, 5]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %r = call @f(%0) : (tensor<2xi8>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// -----

// An eighth of 2^31.
func.func @f(%0: tensor<1xi32>) -> tensor<1xi32> {
  %1 = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %2 = "tosa.const"() <{values = dense<33> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %4 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %r = tosa.rescale %0, %1, %2, %3, %4 {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = true, output_unsigned = false} : (tensor<1xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  return %r : tensor<1xi32>
}
func.func @main() -> tensor<1xi32> {
  %0 = "tosa.const"() <{values = dense<0x80000000> : tensor<1xi32>}> : () -> tensor<1xi32>
  %r = call @f(%0) : (tensor<1xi32>) -> tensor<1xi32>
  return %r : tensor<1xi32>
}

// -----

// NaN twice: each pixel meets the infinity with a weight of 0.
func.func @f(%0: tensor<1x1x2x1xf32>) -> tensor<1x1x2x1xf32> {
  %scale = tosa.const_shape {values = dense<[1, 1, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %0, %scale, %offset, %border {mode = BILINEAR} : (tensor<1x1x2x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x2x1xf32>
  return %r : tensor<1x1x2x1xf32>
}
func.func @main() -> tensor<1x1x2x1xf32> {
  %0 = "tosa.const"() <{values = dense<[[[[1.0], [0x7F800000]]]]> : tensor<1x1x2x1xf32>}> : () -> tensor<1x1x2x1xf32>
  %r = call @f(%0) : (tensor<1x1x2x1xf32>) -> tensor<1x1x2x1xf32>
  return %r : tensor<1x1x2x1xf32>
}

// -----

// 1, 1 and 2: 1023 / 2048 is less than a half, though not in bf16.
func.func @f(%0: tensor<1x1x2x1xbf16>) -> tensor<1x1x3x1xbf16> {
  %scale = tosa.const_shape {values = dense<[1, 1, 2048, 1023]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[0, -2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %0, %scale, %offset, %border {mode = NEAREST_NEIGHBOR} : (tensor<1x1x2x1xbf16>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x3x1xbf16>
  return %r : tensor<1x1x3x1xbf16>
}
func.func @main() -> tensor<1x1x3x1xbf16> {
  %0 = "tosa.const"() <{values = dense<[[[[1.0], [2.0]]]]> : tensor<1x1x2x1xbf16>}> : () -> tensor<1x1x2x1xbf16>
  %r = call @f(%0) : (tensor<1x1x2x1xbf16>) -> tensor<1x1x3x1xbf16>
  return %r : tensor<1x1x3x1xbf16>
}

// -----

// The lowest bit of 2 is 0.
func.func @f() -> tensor<1xui1> {
  %0 = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.cast %0 : (tensor<1xi8>) -> tensor<1xui1>
  return %r : tensor<1xui1>
}
func.func @main() -> tensor<1xui1> {
  %r = call @f() : () -> tensor<1xui1>
  return %r : tensor<1xui1>
}
