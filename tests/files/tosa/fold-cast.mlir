// RUN: stepdown-opt --split-input-file --tosa-optional-decompositions
// The pass has no rule for these ops, so it only folds them.

func.func @same_type(%arg0: tensor<?xi8>) -> tensor<?xi8> {
  %0 = tosa.cast %arg0 : (tensor<?xi8>) -> tensor<?xi8>
  return %0 : tensor<?xi8>
}

// -----

func.func @float_to_integer() -> (tensor<2xi8>, tensor<2xi8>, tensor<2xui8>, tensor<2xi16>) {
  %0 = "tosa.const"() <{values = dense<2.5> : tensor<2xf32>}> : () -> tensor<2xf32>
  %1 = tosa.cast %0 : (tensor<2xf32>) -> tensor<2xi8>
  %2 = "tosa.const"() <{values = dense<3.000000e+02> : tensor<2xf32>}> : () -> tensor<2xf32>
  %3 = tosa.cast %2 : (tensor<2xf32>) -> tensor<2xi8>
  %4 = "tosa.const"() <{values = dense<-1.0> : tensor<2xf32>}> : () -> tensor<2xf32>
  %5 = tosa.cast %4 : (tensor<2xf32>) -> tensor<2xui8>
  %6 = "tosa.const"() <{values = dense<0x7FC00000> : tensor<2xf32>}> : () -> tensor<2xf32>
  %7 = tosa.cast %6 : (tensor<2xf32>) -> tensor<2xi16>
  return %1, %3, %5, %7 : tensor<2xi8>, tensor<2xi8>, tensor<2xui8>, tensor<2xi16>
}

// -----

func.func @integer_to_integer() -> (tensor<2xi8>, tensor<2xi32>, tensor<2xi1>, tensor<2xi16>) {
  %0 = "tosa.const"() <{values = dense<300> : tensor<2xi32>}> : () -> tensor<2xi32>
  %1 = tosa.cast %0 : (tensor<2xi32>) -> tensor<2xi8>
  %2 = "tosa.const"() <{values = dense<200> : tensor<2xui8>}> : () -> tensor<2xui8>
  %3 = tosa.cast %2 : (tensor<2xui8>) -> tensor<2xi32>
  %4 = "tosa.const"() <{values = dense<2> : tensor<2xi32>}> : () -> tensor<2xi32>
  %5 = tosa.cast %4 : (tensor<2xi32>) -> tensor<2xi1>
  %6 = "tosa.const"() <{values = dense<true> : tensor<2xi1>}> : () -> tensor<2xi1>
  %7 = tosa.cast %6 : (tensor<2xi1>) -> tensor<2xi16>
  return %1, %3, %5, %7 : tensor<2xi8>, tensor<2xi32>, tensor<2xi1>, tensor<2xi16>
}

// -----

func.func @integer_to_float_rounds_once() -> tensor<2xf32> {
  %0 = "tosa.const"() <{values = dense<4611686293305294849> : tensor<2xi64>}> : () -> tensor<2xi64>
  %1 = tosa.cast %0 : (tensor<2xi64>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// -----

func.func @float_to_float() -> (tensor<2xf16>, tensor<2xf32>) {
  %0 = "tosa.const"() <{values = dense<7.000000e+04> : tensor<2xf32>}> : () -> tensor<2xf32>
  %1 = tosa.cast %0 : (tensor<2xf32>) -> tensor<2xf16>
  %2 = "tosa.const"() <{values = dense<0x7C01> : tensor<2xf16>}> : () -> tensor<2xf16>
  %3 = tosa.cast %2 : (tensor<2xf16>) -> tensor<2xf32>
  return %1, %3 : tensor<2xf16>, tensor<2xf32>
}

// -----

func.func @quantized_stays() -> tensor<2xi32> {
  %0 = "tosa.const"() <{values = dense<1> : tensor<2xi8>}> : () -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  %1 = tosa.cast %0 : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2xi32>
  return %1 : tensor<2xi32>
}
