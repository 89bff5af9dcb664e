// RUN: stepdown-opt --split-input-file --tosa-to-tensor

func.func @merge(%in: tensor<2x3x4xf32>) -> tensor<6x4xf32> {
  %shape = tosa.const_shape {values = dense<[6, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %out = tosa.reshape %in, %shape : (tensor<2x3x4xf32>, !tosa.shape<2>) -> tensor<6x4xf32>
  return %out : tensor<6x4xf32>
}

// -----

func.func @split(%in: tensor<6x4xf32>) -> tensor<2x3x4xf32> {
  %shape = tosa.const_shape {values = dense<[2, 3, -1]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %out = tosa.reshape %in, %shape : (tensor<6x4xf32>, !tosa.shape<3>) -> tensor<2x3x4xf32>
  return %out : tensor<2x3x4xf32>
}

// -----

func.func @merge_then_split(%in: tensor<4x6x5xf32>) -> tensor<2x12x5xf32> {
  %shape = tosa.const_shape {values = dense<[2, 12, 5]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %out = tosa.reshape %in, %shape : (tensor<4x6x5xf32>, !tosa.shape<3>) -> tensor<2x12x5xf32>
  return %out : tensor<2x12x5xf32>
}

// -----

func.func @spare_axes_of_size_one(%in: tensor<2x1x3x1xf32>) -> tensor<2x3x1x1x1xf32> {
  %shape = tosa.const_shape {values = dense<[2, 3, 1, 1, 1]> : tensor<5xindex>} : () -> !tosa.shape<5>
  %out = tosa.reshape %in, %shape : (tensor<2x1x3x1xf32>, !tosa.shape<5>) -> tensor<2x3x1x1x1xf32>
  return %out : tensor<2x3x1x1x1xf32>
}

// -----

func.func @dynamic_batch(%in: tensor<?x4x2xf32>) -> tensor<?x8xf32> {
  %shape = tosa.const_shape {values = dense<[-1, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %out = tosa.reshape %in, %shape : (tensor<?x4x2xf32>, !tosa.shape<2>) -> tensor<?x8xf32>
  return %out : tensor<?x8xf32>
}

// -----

func.func @dynamic_to_static(%in: tensor<?x?xf32>) -> tensor<2x5xf32> {
  %shape = tosa.const_shape {values = dense<[2, 5]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %out = tosa.reshape %in, %shape : (tensor<?x?xf32>, !tosa.shape<2>) -> tensor<2x5xf32>
  return %out : tensor<2x5xf32>
}

// -----

func.func @to_rank_zero(%in: tensor<?x1xf32>) -> tensor<f32> {
  %shape = tosa.const_shape {values = dense<> : tensor<0xindex>} : () -> !tosa.shape<0>
  %out = tosa.reshape %in, %shape : (tensor<?x1xf32>, !tosa.shape<0>) -> tensor<f32>
  return %out : tensor<f32>
}

// -----

func.func @from_rank_zero(%in: tensor<f32>) -> tensor<1x1xf32> {
  %shape = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %out = tosa.reshape %in, %shape : (tensor<f32>, !tosa.shape<2>) -> tensor<1x1xf32>
  return %out : tensor<1x1xf32>
}

// -----

func.func @unranked_result(%in: tensor<2x5xf32>) -> tensor<*xf32> {
  %shape = tosa.const_shape {values = dense<[10]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %out = tosa.reshape %in, %shape : (tensor<2x5xf32>, !tosa.shape<1>) -> tensor<*xf32>
  return %out : tensor<*xf32>
}

// -----

func.func @unsigned(%in: tensor<2x5xui16>) -> tensor<10xui16> {
  %shape = tosa.const_shape {values = dense<[10]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %out = tosa.reshape %in, %shape : (tensor<2x5xui16>, !tosa.shape<1>) -> tensor<10xui16>
  return %out : tensor<10xui16>
}

// -----

func.func @quantized(%in: tensor<2x5x!quant.uniform<i8:f32, 0.5>>) -> tensor<10x!quant.uniform<i8:f32, 0.5>> {
  %shape = tosa.const_shape {values = dense<[10]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %out = tosa.reshape %in, %shape : (tensor<2x5x!quant.uniform<i8:f32, 0.5>>, !tosa.shape<1>) -> tensor<10x!quant.uniform<i8:f32, 0.5>>
  return %out : tensor<10x!quant.uniform<i8:f32, 0.5>>
}

// -----

// MLIR 22: reads sizes that the type does not have.
func.func @unranked_input(%in: tensor<*xf32>) -> tensor<10xf32> {
  %shape = tosa.const_shape {values = dense<[10]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %out = tosa.reshape %in, %shape : (tensor<*xf32>, !tosa.shape<1>) -> tensor<10xf32>
  return %out : tensor<10xf32>
}

// -----

// MLIR 22: collapses seven elements into one, which its verifier overlooks.
func.func @no_size_fits(%in: tensor<7xf32>) -> tensor<2x?xf32> {
  %shape = tosa.const_shape {values = dense<[2, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %out = tosa.reshape %in, %shape : (tensor<7xf32>, !tosa.shape<2>) -> tensor<2x?xf32>
  return %out : tensor<2x?xf32>
}
