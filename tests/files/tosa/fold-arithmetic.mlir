// RUN: stepdown-opt --split-input-file --tosa-optional-decompositions
// The pass has no rule for these ops, so it only folds them.

func.func @identities(%arg0: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tosa.const"() <{values = dense<1.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = tosa.add %1, %arg0 : (tensor<1xf32>, tensor<4xf32>) -> tensor<4xf32>
  %3 = "tosa.const"() <{values = dense<0.0> : tensor<4xf32>}> : () -> tensor<4xf32>
  %4 = tosa.sub %2, %3 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %5 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %6 = tosa.mul %0, %4, %5 : (tensor<1xf32>, tensor<4xf32>, tensor<1xi8>) -> tensor<4xf32>
  return %6 : tensor<4xf32>
}

// -----

func.func @zero_minus_x_stays(%arg0: tensor<4xi32>) -> tensor<4xi32> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<4xi32>}> : () -> tensor<4xi32>
  %1 = tosa.sub %0, %arg0 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %1 : tensor<4xi32>
}

// -----

func.func @splats_wrap() -> (tensor<2xi8>, tensor<2xui8>, tensor<2xi16>) {
  %0 = "tosa.const"() <{values = dense<100> : tensor<2xi8>}> : () -> tensor<2xi8>
  %1 = "tosa.const"() <{values = dense<100> : tensor<2xi8>}> : () -> tensor<2xi8>
  %2 = tosa.add %0, %1 : (tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>
  %3 = "tosa.const"() <{values = dense<1> : tensor<2xui8>}> : () -> tensor<2xui8>
  %4 = "tosa.const"() <{values = dense<2> : tensor<2xui8>}> : () -> tensor<2xui8>
  %5 = tosa.sub %3, %4 : (tensor<2xui8>, tensor<2xui8>) -> tensor<2xui8>
  %6 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %7 = "tosa.const"() <{values = dense<300> : tensor<2xi16>}> : () -> tensor<2xi16>
  %8 = "tosa.const"() <{values = dense<300> : tensor<2xi16>}> : () -> tensor<2xi16>
  %9 = tosa.mul %7, %8, %6 : (tensor<2xi16>, tensor<2xi16>, tensor<1xi8>) -> tensor<2xi16>
  return %2, %5, %9 : tensor<2xi8>, tensor<2xui8>, tensor<2xi16>
}

// -----

func.func @only_splats_are_computed() -> tensor<2xi32> {
  %0 = "tosa.const"() <{values = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %1 = "tosa.const"() <{values = dense<[3, 4]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %2 = tosa.add %0, %1 : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %2 : tensor<2xi32>
}

// -----

func.func @nan_is_made_positive_and_passed_on() -> (tensor<2xf32>, tensor<2xf16>) {
  %0 = "tosa.const"() <{values = dense<0x7F800000> : tensor<2xf32>}> : () -> tensor<2xf32>
  %1 = "tosa.const"() <{values = dense<0x7F800000> : tensor<2xf32>}> : () -> tensor<2xf32>
  %2 = tosa.sub %0, %1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %3 = "tosa.const"() <{values = dense<1.0> : tensor<2xf16>}> : () -> tensor<2xf16>
  %4 = "tosa.const"() <{values = dense<0xFC01> : tensor<2xf16>}> : () -> tensor<2xf16>
  %5 = tosa.add %3, %4 : (tensor<2xf16>, tensor<2xf16>) -> tensor<2xf16>
  return %2, %5 : tensor<2xf32>, tensor<2xf16>
}

// -----

// MLIR 22: makes a constant of dynamic size.
func.func @dynamic_result_stays() -> tensor<?xi32> {
  %0 = "tosa.const"() <{values = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
  %1 = "tosa.const"() <{values = dense<2> : tensor<2xi32>}> : () -> tensor<2xi32>
  %2 = tosa.add %0, %1 : (tensor<2xi32>, tensor<2xi32>) -> tensor<?xi32>
  return %2 : tensor<?xi32>
}

// -----

func.func @division(%arg0: tensor<2xi32>, %arg1: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) {
  %0 = "tosa.const"() <{values = dense<-7> : tensor<2xi32>}> : () -> tensor<2xi32>
  %1 = "tosa.const"() <{values = dense<2> : tensor<2xi32>}> : () -> tensor<2xi32>
  %2 = tosa.intdiv %0, %1 : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %3 = "tosa.const"() <{values = dense<7> : tensor<2xi32>}> : () -> tensor<2xi32>
  %4 = "tosa.const"() <{values = dense<0> : tensor<2xi32>}> : () -> tensor<2xi32>
  %5 = tosa.intdiv %3, %4 : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %6 = "tosa.const"() <{values = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
  %7 = tosa.intdiv %arg0, %6 : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %8 = "tosa.const"() <{values = dense<0> : tensor<2xi32>}> : () -> tensor<2xi32>
  %9 = tosa.intdiv %8, %arg1 : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %2, %5, %7, %9 : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
}

// -----

func.func @shifted_products(%arg0: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) {
  %0 = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = "tosa.const"() <{values = dense<-7> : tensor<2xi32>}> : () -> tensor<2xi32>
  %2 = "tosa.const"() <{values = dense<3> : tensor<2xi32>}> : () -> tensor<2xi32>
  %3 = tosa.mul %1, %2, %0 : (tensor<2xi32>, tensor<2xi32>, tensor<1xi8>) -> tensor<2xi32>
  %4 = "tosa.const"() <{values = dense<4> : tensor<2xi32>}> : () -> tensor<2xi32>
  %5 = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %6 = tosa.mul %arg0, %4, %5 : (tensor<2xi32>, tensor<2xi32>, tensor<1xi8>) -> tensor<2xi32>
  %7 = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %8 = "tosa.const"() <{values = dense<2147483647> : tensor<2xi32>}> : () -> tensor<2xi32>
  %9 = "tosa.const"() <{values = dense<5> : tensor<2xi32>}> : () -> tensor<2xi32>
  %10 = tosa.mul %8, %9, %7 : (tensor<2xi32>, tensor<2xi32>, tensor<1xi8>) -> tensor<2xi32>
  return %3, %6, %10 : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
}

// -----

func.func @unknown_shift_stays(%arg0: tensor<1xi8>) -> tensor<2xi32> {
  %0 = "tosa.const"() <{values = dense<7> : tensor<2xi32>}> : () -> tensor<2xi32>
  %1 = "tosa.const"() <{values = dense<5> : tensor<2xi32>}> : () -> tensor<2xi32>
  %2 = tosa.mul %0, %1, %arg0 : (tensor<2xi32>, tensor<2xi32>, tensor<1xi8>) -> tensor<2xi32>
  return %2 : tensor<2xi32>
}

// -----

func.func @integer_times_zero(%arg0: tensor<4xi32>) -> tensor<4xi32> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = tosa.mul %arg0, %0, %1 : (tensor<4xi32>, tensor<1xi32>, tensor<1xi8>) -> tensor<4xi32>
  return %2 : tensor<4xi32>
}

// -----

func.func @unary(%arg0: tensor<2xf32>, %arg1: tensor<2xi32>) -> (tensor<2xf32>, tensor<2xi32>, tensor<2xf32>) {
  %0 = tosa.abs %arg0 : (tensor<2xf32>) -> tensor<2xf32>
  %1 = tosa.abs %0 : (tensor<2xf32>) -> tensor<2xf32>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %4 = tosa.negate %arg1, %2, %3 : (tensor<2xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %5 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %6 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %7 = tosa.negate %4, %5, %6 : (tensor<2xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %8 = "tosa.const"() <{values = dense<4.0> : tensor<2xf32>}> : () -> tensor<2xf32>
  %9 = tosa.reciprocal %8 : (tensor<2xf32>) -> tensor<2xf32>
  return %1, %7, %9 : tensor<2xf32>, tensor<2xi32>, tensor<2xf32>
}

// -----

func.func @negation_with_zero_point_stays(%arg0: tensor<2xi8>) -> tensor<2xi8> {
  %0 = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = tosa.negate %arg0, %0, %1 : (tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %5 = tosa.negate %2, %3, %4 : (tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  return %5 : tensor<2xi8>
}
