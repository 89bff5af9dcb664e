// RUN: stepdown-opt --split-input-file --run

// Floats round to even and saturate.
func.func @main() -> (tensor<5xi8>, tensor<5xf16>) {
  %x = "tosa.const"() <{values = dense<[0.5, 1.5, -2.5, 300.0, 0xFF800000]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %0 = tosa.cast %x : (tensor<5xf32>) -> tensor<5xi8>
  %1 = tosa.cast %x : (tensor<5xf32>) -> tensor<5xf16>
  return %0, %1 : tensor<5xi8>, tensor<5xf16>
}

// -----

// Integers keep their low bits.
func.func @main() -> (tensor<3xi8>, tensor<3xi1>, tensor<3xf32>, tensor<2xi32>) {
  %x = "tosa.const"() <{values = dense<[0, 256, -129]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %b = "tosa.const"() <{values = dense<[true, false]> : tensor<2xi1>}> : () -> tensor<2xi1>
  %0 = tosa.cast %x : (tensor<3xi32>) -> tensor<3xi8>
  %1 = tosa.cast %x : (tensor<3xi32>) -> tensor<3xi1>
  %2 = tosa.cast %x : (tensor<3xi32>) -> tensor<3xf32>
  %3 = tosa.cast %b : (tensor<2xi1>) -> tensor<2xi32>
  return %0, %1, %2, %3 : tensor<3xi8>, tensor<3xi1>, tensor<3xf32>, tensor<2xi32>
}

// -----

// Each channel has its factor: a half, and two.
func.func @main() -> tensor<2x2xi8> {
  %x = "tosa.const"() <{values = dense<[[3, 3], [-3, 100]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %multiplier = "tosa.const"() <{values = dense<1073741824> : tensor<2xi32>}> : () -> tensor<2xi32>
  %shift = "tosa.const"() <{values = dense<[31, 29]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %ten = "tosa.const"() <{values = dense<10> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.rescale %x, %multiplier, %shift, %zero, %ten {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false} : (tensor<2x2xi32>, tensor<2xi32>, tensor<2xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<2x2xi8>
  return %0 : tensor<2x2xi8>
}

// -----

// A quarter of 1 is 0, but rounding twice makes it 1.
func.func @main() -> (tensor<3xi32>, tensor<3xi32>) {
  %x = "tosa.const"() <{values = dense<[1, -2, 6]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %multiplier = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shift = "tosa.const"() <{values = dense<32> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = tosa.rescale %x, %multiplier, %shift, %zero, %zero {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<3xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
  %1 = tosa.rescale %x, %multiplier, %shift, %zero, %zero {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<3xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
  return %0, %1 : tensor<3xi32>, tensor<3xi32>
}

// -----

// As unsigned numbers, the bits of -1 and -128 are 255 and 128.
func.func @main() -> tensor<3xi8> {
  %x = "tosa.const"() <{values = dense<[-1, 0, -128]> : tensor<3xi8>}> : () -> tensor<3xi8>
  %multiplier = "tosa.const"() <{values = dense<16384> : tensor<1xi16>}> : () -> tensor<1xi16>
  %shift = "tosa.const"() <{values = dense<14> : tensor<1xi8>}> : () -> tensor<1xi8>
  %middle = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.rescale %x, %multiplier, %shift, %middle, %zero {scale32 = false, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = true, output_unsigned = false} : (tensor<3xi8>, tensor<1xi16>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3xi8>
  return %0 : tensor<3xi8>
}

// -----

// Twice the width, sampled at -1/4, 1/4, 3/4 and 5/4. Integers come out multiplied by the numerators.
func.func @main() -> (tensor<1x1x4x1xi8>, tensor<1x1x4x1xi32>, tensor<1x1x4x1xf32>) {
  %x = "tosa.const"() <{values = dense<[[[[10], [20]]]]> : tensor<1x1x2x1xi8>}> : () -> tensor<1x1x2x1xi8>
  %y = "tosa.const"() <{values = dense<[[[[10.0], [20.0]]]]> : tensor<1x1x2x1xf32>}> : () -> tensor<1x1x2x1xf32>
  %scale = tosa.const_shape {values = dense<[1, 1, 4, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[0, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[0, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.resize %x, %scale, %offset, %border {mode = NEAREST_NEIGHBOR} : (tensor<1x1x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x4x1xi8>
  %1 = tosa.resize %x, %scale, %offset, %border {mode = BILINEAR} : (tensor<1x1x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x4x1xi32>
  %2 = tosa.resize %y, %scale, %offset, %border {mode = BILINEAR} : (tensor<1x1x2x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x4x1xf32>
  return %0, %1, %2 : tensor<1x1x4x1xi8>, tensor<1x1x4x1xi32>, tensor<1x1x4x1xf32>
}
