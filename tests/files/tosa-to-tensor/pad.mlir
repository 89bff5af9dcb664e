// RUN: stepdown-opt --split-input-file --tosa-to-tensor

func.func @with_a_constant(%in: tensor<3x2xf32>) -> tensor<4x4xf32> {
  %constant = "tosa.const"() <{values = dense<0.5> : tensor<1xf32>}> : () -> tensor<1xf32>
  %padding = tosa.const_shape {values = dense<[0, 1, 2, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %out = tosa.pad %in, %padding, %constant : (tensor<3x2xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<4x4xf32>
  return %out : tensor<4x4xf32>
}

// -----

func.func @with_an_argument(%in: tensor<?xi8>, %fill: tensor<1xi8>) -> tensor<?xi8> {
  %padding = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %out = tosa.pad %in, %padding, %fill : (tensor<?xi8>, !tosa.shape<2>, tensor<1xi8>) -> tensor<?xi8>
  return %out : tensor<?xi8>
}

// -----

func.func @with_an_unsigned_constant(%in: tensor<3xui8>) -> tensor<4xui8> {
  %constant = "tosa.const"() <{values = dense<200> : tensor<1xui8>}> : () -> tensor<1xui8>
  %padding = tosa.const_shape {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %out = tosa.pad %in, %padding, %constant : (tensor<3xui8>, !tosa.shape<2>, tensor<1xui8>) -> tensor<4xui8>
  return %out : tensor<4xui8>
}

// -----

func.func @unranked_input(%in: tensor<*xf32>, %fill: tensor<1xf32>) -> tensor<4xf32> {
  %padding = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %out = tosa.pad %in, %padding, %fill : (tensor<*xf32>, !tosa.shape<2>, tensor<1xf32>) -> tensor<4xf32>
  return %out : tensor<4xf32>
}

// -----

func.func @unranked_fill(%in: tensor<2xf32>, %fill: tensor<*xf32>) -> tensor<4xf32> {
  %padding = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %out = tosa.pad %in, %padding, %fill : (tensor<2xf32>, !tosa.shape<2>, tensor<*xf32>) -> tensor<4xf32>
  return %out : tensor<4xf32>
}
