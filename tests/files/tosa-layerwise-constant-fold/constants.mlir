// RUN: stepdown-opt --split-input-file --tosa-layerwise-constant-fold
// RUN: stepdown-opt --split-input-file --tosa-layerwise-constant-fold=aggressive-reduce-constant=true

func.func @transpose() -> tensor<3x2xi8> {
  %c = "tosa.const"() <{values = dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>}> : () -> tensor<2x3xi8>
  %0 = tosa.transpose %c {perms = array<i32: 1, 0>} : (tensor<2x3xi8>) -> tensor<3x2xi8>
  return %0 : tensor<3x2xi8>
}

// -----

// MLIR 22: crashes
func.func @unranked_transpose() -> tensor<*xi8> {
  %c = "tosa.const"() <{values = dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>}> : () -> tensor<2x3xi8>
  %0 = tosa.transpose %c {perms = array<i32: 1, 0>} : (tensor<2x3xi8>) -> tensor<*xi8>
  return %0 : tensor<*xi8>
}

// -----

func.func @resource() -> tensor<2x2xi8> {
  %c = "tosa.const"() <{values = dense_resource<weights> : tensor<2x2xi8>}> : () -> tensor<2x2xi8>
  %0 = tosa.transpose %c {perms = array<i32: 1, 0>} : (tensor<2x2xi8>) -> tensor<2x2xi8>
  return %0 : tensor<2x2xi8>
}
{-# dialect_resources: {builtin: {weights: "0x0100000001020304"}} #-}

// -----

func.func @elided_resource() -> tensor<2x2xi8> {
  %c = "tosa.const"() <{values = dense_resource<__elided__> : tensor<2x2xi8>}> : () -> tensor<2x2xi8>
  %0 = tosa.transpose %c {perms = array<i32: 1, 0>} : (tensor<2x2xi8>) -> tensor<2x2xi8>
  return %0 : tensor<2x2xi8>
}

// -----

func.func @reciprocal() -> tensor<2xf32> {
  %c = "tosa.const"() <{values = dense<[4.0, -0.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = tosa.reciprocal %c : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @sum() -> tensor<2x1xi32> {
  %c = "tosa.const"() <{values = dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %0 = tosa.reduce_sum %c {axis = 1 : i32} : (tensor<2x3xi32>) -> tensor<2x1xi32>
  return %0 : tensor<2x1xi32>
}

// -----

func.func @product() -> tensor<1x3xi32> {
  %c = "tosa.const"() <{values = dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %0 = tosa.reduce_product %c {axis = 0 : i32} : (tensor<2x3xi32>) -> tensor<1x3xi32>
  return %0 : tensor<1x3xi32>
}

// -----

func.func @min() -> tensor<1xi8> {
  %c = "tosa.const"() <{values = dense<[3, -9]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %0 = tosa.reduce_min %c {axis = 0 : i32} : (tensor<2xi8>) -> tensor<1xi8>
  return %0 : tensor<1xi8>
}

// -----

func.func @unsigned_max() -> tensor<1xui8> {
  %c = "tosa.const"() <{values = dense<[200, 100]> : tensor<2xui8>}> : () -> tensor<2xui8>
  %0 = tosa.reduce_max %c {axis = 0 : i32} : (tensor<2xui8>) -> tensor<1xui8>
  return %0 : tensor<1xui8>
}

// -----

func.func @all() -> tensor<1xi1> {
  %c = "tosa.const"() <{values = dense<[true, false]> : tensor<2xi1>}> : () -> tensor<2xi1>
  %0 = tosa.reduce_all %c {axis = 0 : i32} : (tensor<2xi1>) -> tensor<1xi1>
  return %0 : tensor<1xi1>
}

// -----

func.func @any() -> tensor<1xi1> {
  %c = "tosa.const"() <{values = dense<[true, false]> : tensor<2xi1>}> : () -> tensor<2xi1>
  %0 = tosa.reduce_any %c {axis = 0 : i32} : (tensor<2xi1>) -> tensor<1xi1>
  return %0 : tensor<1xi1>
}

// -----

func.func @splat() -> tensor<1xi32> {
  %c = "tosa.const"() <{values = dense<3> : tensor<11xi32>}> : () -> tensor<11xi32>
  %0 = tosa.reduce_product %c {axis = 0 : i32} : (tensor<11xi32>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}

// -----

func.func @floats_stay() -> tensor<1xf32> {
  %c = "tosa.const"() <{values = dense<[1.0, 2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = tosa.reduce_sum %c {axis = 0 : i32} : (tensor<2xf32>) -> tensor<1xf32>
  return %0 : tensor<1xf32>
}

// -----

func.func @shared() -> (tensor<1xi8>, tensor<2xi8>) {
  %c = "tosa.const"() <{values = dense<[1, 2]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %0 = tosa.reduce_sum %c {axis = 0 : i32} : (tensor<2xi8>) -> tensor<1xi8>
  return %0, %c : tensor<1xi8>, tensor<2xi8>
}
