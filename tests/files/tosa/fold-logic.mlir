// RUN: stepdown-opt --split-input-file --tosa-optional-decompositions
// The pass has no rule for these ops, so it only folds them.

func.func @equal_to_itself(%arg0: tensor<2xi32>, %arg1: tensor<2xf32>) -> (tensor<2xi1>, tensor<2xi1>) {
  %0 = tosa.equal %arg0, %arg0 : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi1>
  %1 = tosa.equal %arg1, %arg1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  return %0, %1 : tensor<2xi1>, tensor<2xi1>
}

// -----

func.func @comparisons() -> (tensor<2xi1>, tensor<2xi1>) {
  %0 = "tosa.const"() <{values = dense<2> : tensor<2xi8>}> : () -> tensor<2xi8>
  %1 = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = tosa.greater %0, %1 : (tensor<2xi8>, tensor<1xi8>) -> tensor<2xi1>
  %3 = "tosa.const"() <{values = dense<0x7FC00000> : tensor<2xf32>}> : () -> tensor<2xf32>
  %4 = tosa.greater_equal %3, %3 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  return %2, %4 : tensor<2xi1>, tensor<2xi1>
}

// -----

func.func @select(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>, %arg2: tensor<2xi1>) -> (tensor<2xf32>, tensor<2xf32>) {
  %0 = "tosa.const"() <{values = dense<false> : tensor<2xi1>}> : () -> tensor<2xi1>
  %1 = tosa.select %0, %arg0, %arg1 : (tensor<2xi1>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %2 = tosa.select %arg2, %arg0, %arg0 : (tensor<2xi1>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %1, %2 : tensor<2xf32>, tensor<2xf32>
}

// -----

func.func @select_that_broadcasts_stays(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tosa.const"() <{values = dense<true> : tensor<1xi1>}> : () -> tensor<1xi1>
  %1 = tosa.select %0, %arg0, %arg1 : (tensor<1xi1>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// -----

func.func @axis_of_one_element(%arg0: tensor<3x1xf32>) -> (tensor<3x1xf32>, tensor<3xi32>) {
  %0 = tosa.reduce_sum %arg0 {axis = 1 : i32} : (tensor<3x1xf32>) -> tensor<3x1xf32>
  %1 = tosa.argmax %arg0 {axis = 1 : i32} : (tensor<3x1xf32>) -> tensor<3xi32>
  return %0, %1 : tensor<3x1xf32>, tensor<3xi32>
}

// -----

func.func @constants_go_last(%arg0: tensor<2xi32>) -> tensor<2xi32> {
  %0 = "tosa.const"() <{values = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
  %1 = tosa.maximum %0, %arg0 : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %1 : tensor<2xi32>
}
