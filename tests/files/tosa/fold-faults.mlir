// RUN: stepdown-opt --split-input-file --tosa-optional-decompositions
// RUN: stepdown-opt --split-input-file --as-mlir-22 --tosa-optional-decompositions
// The folds that MLIR 22 gets wrong.

func.func @float_times_zero(%arg0: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tosa.const"() <{values = dense<0.0> : tensor<2xf32>}> : () -> tensor<2xf32>
  %1 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = tosa.mul %arg0, %0, %1 : (tensor<2xf32>, tensor<2xf32>, tensor<1xi8>) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}

// -----

func.func @negative_times_zero() -> tensor<2xf32> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = "tosa.const"() <{values = dense<-3.0> : tensor<2xf32>}> : () -> tensor<2xf32>
  %2 = "tosa.const"() <{values = dense<0.0> : tensor<2xf32>}> : () -> tensor<2xf32>
  %3 = tosa.mul %1, %2, %0 : (tensor<2xf32>, tensor<2xf32>, tensor<1xi8>) -> tensor<2xf32>
  return %3 : tensor<2xf32>
}

// -----

func.func @zeros_that_broadcast(%arg0: tensor<?xi32>) -> tensor<?xi32> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<3xi32>}> : () -> tensor<3xi32>
  %1 = tosa.add %arg0, %0 : (tensor<?xi32>, tensor<3xi32>) -> tensor<?xi32>
  return %1 : tensor<?xi32>
}

// -----

func.func @negation_that_saturates(%arg0: tensor<2xi8>) -> tensor<2xi8> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = tosa.negate %arg0, %0, %1 : (tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %5 = tosa.negate %2, %3, %4 : (tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  return %5 : tensor<2xi8>
}

// -----

func.func @widening_product() -> tensor<2xi32> {
  %0 = "tosa.const"() <{values = dense<-100> : tensor<2xi8>}> : () -> tensor<2xi8>
  %1 = "tosa.const"() <{values = dense<100> : tensor<2xi8>}> : () -> tensor<2xi8>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = tosa.mul %0, %1, %2 : (tensor<2xi8>, tensor<2xi8>, tensor<1xi8>) -> tensor<2xi32>
  return %3 : tensor<2xi32>
}

// -----

func.func @unsigned_comparison() -> tensor<2xi1> {
  %0 = "tosa.const"() <{values = dense<200> : tensor<2xui8>}> : () -> tensor<2xui8>
  %1 = "tosa.const"() <{values = dense<1> : tensor<2xui8>}> : () -> tensor<2xui8>
  %2 = tosa.greater %0, %1 : (tensor<2xui8>, tensor<2xui8>) -> tensor<2xi1>
  return %2 : tensor<2xi1>
}

// -----

func.func @fraction_to_bool() -> tensor<2xi1> {
  %0 = "tosa.const"() <{values = dense<0.25> : tensor<2xf32>}> : () -> tensor<2xf32>
  %1 = tosa.cast %0 : (tensor<2xf32>) -> tensor<2xi1>
  return %1 : tensor<2xi1>
}

// -----

func.func @true_to_float() -> tensor<2xf32> {
  %0 = "tosa.const"() <{values = dense<true> : tensor<2xi1>}> : () -> tensor<2xi1>
  %1 = tosa.cast %0 : (tensor<2xi1>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
