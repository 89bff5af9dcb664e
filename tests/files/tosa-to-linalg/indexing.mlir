// RUN: stepdown-opt --split-input-file --pass-pipeline='builtin.module(func.func(tosa-to-linalg))'

func.func @reverse(%a: tensor<?x3xi8>) -> tensor<?x3xi8> {
  %r = tosa.reverse %a {axis = 1 : i32} : (tensor<?x3xi8>) -> tensor<?x3xi8>
  return %r : tensor<?x3xi8>
}

// -----

func.func @tile(%a: tensor<2x3xi8>) -> tensor<4x3xi8> {
  %b = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.tile %a, %b : (tensor<2x3xi8>, !tosa.shape<2>) -> tensor<4x3xi8>
  return %r : tensor<4x3xi8>
}

// -----

func.func @tile_dynamic(%a: tensor<?x3xi8>) -> tensor<?x9xi8> {
  %b = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.tile %a, %b : (tensor<?x3xi8>, !tosa.shape<2>) -> tensor<?x9xi8>
  return %r : tensor<?x9xi8>
}

// -----

func.func @gather(%a: tensor<2x5x3xf32>, %b: tensor<2x4xi32>) -> tensor<2x4x3xf32> {
  %r = tosa.gather %a, %b : (tensor<2x5x3xf32>, tensor<2x4xi32>) -> tensor<2x4x3xf32>
  return %r : tensor<2x4x3xf32>
}

// -----

func.func @gather_dynamic(%a: tensor<?x3x?xf32>, %b: tensor<?x?xi32>) -> tensor<?x?x?xf32> {
  %r = tosa.gather %a, %b : (tensor<?x3x?xf32>, tensor<?x?xi32>) -> tensor<?x?x?xf32>
  return %r : tensor<?x?x?xf32>
}

// -----

func.func @table_i8(%a: tensor<?xi8>, %b: tensor<256xi8>) -> tensor<?xi8> {
  %r = tosa.table %a, %b : (tensor<?xi8>, tensor<256xi8>) -> tensor<?xi8>
  return %r : tensor<?xi8>
}

// -----

func.func @table_i16(%a: tensor<2xi16>, %b: tensor<513xi16>) -> tensor<2xi32> {
  %r = tosa.table %a, %b : (tensor<2xi16>, tensor<513xi16>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
