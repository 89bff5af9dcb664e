// RUN: stepdown-opt --split-input-file --tosa-to-scf

func.func @static(%target: tensor<2x9x4xf32>, %indices: tensor<2x3xi32>, %updates: tensor<2x3x4xf32>) -> tensor<2x9x4xf32> {
  %0 = tosa.scatter %target, %indices, %updates : (tensor<2x9x4xf32>, tensor<2x3xi32>, tensor<2x3x4xf32>) -> tensor<2x9x4xf32>
  return %0 : tensor<2x9x4xf32>
}

// -----

func.func @dynamic(%target: tensor<?x9x?xi8>, %indices: tensor<?x?xi32>, %updates: tensor<?x?x?xi8>) -> tensor<?x9x?xi8> {
  %0 = tosa.scatter %target, %indices, %updates : (tensor<?x9x?xi8>, tensor<?x?xi32>, tensor<?x?x?xi8>) -> tensor<?x9x?xi8>
  return %0 : tensor<?x9x?xi8>
}

// -----

// MLIR 22: builds invalid IR
func.func @less_known_result(%target: tensor<2x9x4xf32>, %indices: tensor<2x3xi32>, %updates: tensor<2x3x4xf32>) -> tensor<?x9x4xf32> {
  %0 = tosa.scatter %target, %indices, %updates : (tensor<2x9x4xf32>, tensor<2x3xi32>, tensor<2x3x4xf32>) -> tensor<?x9x4xf32>
  return %0 : tensor<?x9x4xf32>
}

// -----

// MLIR 22: builds invalid IR
func.func @unranked(%target: tensor<2x9x4xf32>, %indices: tensor<*xi32>, %updates: tensor<2x3x4xf32>) -> tensor<2x9x4xf32> {
  %0 = tosa.scatter %target, %indices, %updates : (tensor<2x9x4xf32>, tensor<*xi32>, tensor<2x3x4xf32>) -> tensor<2x9x4xf32>
  return %0 : tensor<2x9x4xf32>
}
