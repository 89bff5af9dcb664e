// RUN: stepdown-opt --split-input-file --tosa-to-tensor

func.func @static(%in0: tensor<2x3xf32>, %in1: tensor<2x1xf32>) -> tensor<2x4xf32> {
  %out = tosa.concat %in0, %in1 {axis = 1 : i32} : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x4xf32>
  return %out : tensor<2x4xf32>
}

// -----

func.func @dynamic_along_the_axis(%in0: tensor<2x3xf32>, %in1: tensor<?x3xf32>, %in2: tensor<1x3xf32>) -> tensor<?x3xf32> {
  %out = tosa.concat %in0, %in1, %in2 {axis = 0 : i32} : (tensor<2x3xf32>, tensor<?x3xf32>, tensor<1x3xf32>) -> tensor<?x3xf32>
  return %out : tensor<?x3xf32>
}

// -----

func.func @dynamic_across_the_axis(%in0: tensor<?x3xf32>, %in1: tensor<?x1xf32>) -> tensor<?x4xf32> {
  %out = tosa.concat %in0, %in1 {axis = 1 : i32} : (tensor<?x3xf32>, tensor<?x1xf32>) -> tensor<?x4xf32>
  return %out : tensor<?x4xf32>
}

// -----

func.func @alone(%in0: tensor<4xf32>) -> tensor<4xf32> {
  %out = tosa.concat %in0 {axis = 0 : i32} : (tensor<4xf32>) -> tensor<4xf32>
  return %out : tensor<4xf32>
}

// -----

// MLIR 22: builds invalid IR.
func.func @unsigned(%in0: tensor<2xui8>, %in1: tensor<1xui8>) -> tensor<3xui8> {
  %out = tosa.concat %in0, %in1 {axis = 0 : i32} : (tensor<2xui8>, tensor<1xui8>) -> tensor<3xui8>
  return %out : tensor<3xui8>
}

// -----

func.func @unranked_input(%in0: tensor<2xf32>, %in1: tensor<*xf32>) -> tensor<?xf32> {
  %out = tosa.concat %in0, %in1 {axis = 0 : i32} : (tensor<2xf32>, tensor<*xf32>) -> tensor<?xf32>
  return %out : tensor<?xf32>
}

// -----

// MLIR 22: crashes.
func.func @unranked_result(%in0: tensor<2xf32>, %in1: tensor<1xf32>) -> tensor<*xf32> {
  %out = tosa.concat %in0, %in1 {axis = 0 : i32} : (tensor<2xf32>, tensor<1xf32>) -> tensor<*xf32>
  return %out : tensor<*xf32>
}

// -----

func.func @longer_than_the_result(%in0: tensor<4xf32>, %in1: tensor<?xf32>) -> tensor<3xf32> {
  %out = tosa.concat %in0, %in1 {axis = 0 : i32} : (tensor<4xf32>, tensor<?xf32>) -> tensor<3xf32>
  return %out : tensor<3xf32>
}

// -----

// MLIR 22: rewrites it all the same
func.func @made_of_itself(%x: tensor<2xf32>) -> tensor<2xf32> {
  return %x : tensor<2xf32>
^never:
  %0 = tosa.concat %0 {axis = 0 : i32} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
