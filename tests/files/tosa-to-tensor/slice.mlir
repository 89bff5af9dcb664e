// RUN: stepdown-opt --split-input-file --tosa-to-tensor

func.func @inner_block(%in: tensor<5x7xf32>) -> tensor<3x4xf32> {
  %start = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<[3, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %out = tosa.slice %in, %start, %size : (tensor<5x7xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<3x4xf32>
  return %out : tensor<3x4xf32>
}

// -----

func.func @rest_of_an_axis(%in: tensor<?x7xf32>) -> tensor<?x4xf32> {
  %start = tosa.const_shape {values = dense<[3, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<[-1, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %out = tosa.slice %in, %start, %size : (tensor<?x7xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<?x4xf32>
  return %out : tensor<?x4xf32>
}

// -----

func.func @one_shape_for_start_and_size(%in: tensor<5xf32>) -> tensor<2xf32> {
  %size = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %out = tosa.slice %in, %size, %size : (tensor<5xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<2xf32>
  return %out : tensor<2xf32>
}

// -----

// MLIR 22: builds invalid IR.
func.func @static_rest(%in: tensor<5xf32>) -> tensor<4xf32> {
  %start = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<[-1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %out = tosa.slice %in, %start, %size : (tensor<5xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<4xf32>
  return %out : tensor<4xf32>
}

// -----

// MLIR 22: builds invalid IR.
func.func @dynamic_result(%in: tensor<5xf32>) -> tensor<?xf32> {
  %start = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %out = tosa.slice %in, %start, %size : (tensor<5xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<?xf32>
  return %out : tensor<?xf32>
}

// -----

// MLIR 22: builds invalid IR.
func.func @unsigned(%in: tensor<5xui8>) -> tensor<2xui8> {
  %start = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %out = tosa.slice %in, %start, %size : (tensor<5xui8>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<2xui8>
  return %out : tensor<2xui8>
}

// -----

func.func @unranked_result(%in: tensor<5xf32>) -> tensor<*xf32> {
  %start = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %out = tosa.slice %in, %start, %size : (tensor<5xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<*xf32>
  return %out : tensor<*xf32>
}

// -----

func.func @before_the_start(%in: tensor<5xf32>) -> tensor<2xf32> {
  %start = tosa.const_shape {values = dense<[-1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %out = tosa.slice %in, %start, %size : (tensor<5xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<2xf32>
  return %out : tensor<2xf32>
}

// -----

func.func @past_the_end(%in: tensor<5xf32>) -> tensor<2xf32> {
  %start = tosa.const_shape {values = dense<[4]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %out = tosa.slice %in, %start, %size : (tensor<5xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<2xf32>
  return %out : tensor<2xf32>
}

// -----

func.func @negative_size(%in: tensor<5xf32>) -> tensor<?xf32> {
  %start = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<[-2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %out = tosa.slice %in, %start, %size : (tensor<5xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<?xf32>
  return %out : tensor<?xf32>
}

// -----

func.func @result_of_other_size(%in: tensor<5xf32>) -> tensor<3xf32> {
  %start = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %out = tosa.slice %in, %start, %size : (tensor<5xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<3xf32>
  return %out : tensor<3xf32>
}
