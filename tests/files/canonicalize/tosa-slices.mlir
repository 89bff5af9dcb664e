// RUN: stepdown-opt --split-input-file --canonicalize

func.func @within_the_second_input(%x: tensor<4xf32>, %y: tensor<6xf32>) -> tensor<3xf32> {
  %0 = tosa.concat %x, %y {axis = 0 : i32} : (tensor<4xf32>, tensor<6xf32>) -> tensor<10xf32>
  %start = tosa.const_shape {values = dense<[5]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<[3]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %1 = tosa.slice %0, %start, %size : (tensor<10xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<3xf32>
  return %1 : tensor<3xf32>
}

// -----

func.func @across_inputs(%x: tensor<4xf32>, %y: tensor<6xf32>) -> tensor<3xf32> {
  %0 = tosa.concat %x, %y {axis = 0 : i32} : (tensor<4xf32>, tensor<6xf32>) -> tensor<10xf32>
  %start = tosa.const_shape {values = dense<[3]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<[3]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %1 = tosa.slice %0, %start, %size : (tensor<10xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<3xf32>
  return %1 : tensor<3xf32>
}

// -----

func.func @rest_of_both_inputs(%x: tensor<4xf32>, %y: tensor<6xf32>) -> tensor<?xf32> {
  %0 = tosa.concat %x, %y {axis = 0 : i32} : (tensor<4xf32>, tensor<6xf32>) -> tensor<10xf32>
  %start = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<[-1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %1 = tosa.slice %0, %start, %size : (tensor<10xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<?xf32>
  return %1 : tensor<?xf32>
}

// -----

func.func @part_of_the_padding(%x: tensor<4xf32>, %fill: tensor<1xf32>) -> tensor<6xf32> {
  %padding = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.pad %x, %padding, %fill : (tensor<4xf32>, !tosa.shape<2>, tensor<1xf32>) -> tensor<9xf32>
  %start = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<[6]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %1 = tosa.slice %0, %start, %size : (tensor<9xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<6xf32>
  return %1 : tensor<6xf32>
}

// -----

func.func @none_of_the_padding(%x: tensor<4xf32>, %fill: tensor<1xf32>) -> tensor<2xf32> {
  %padding = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.pad %x, %padding, %fill : (tensor<4xf32>, !tosa.shape<2>, tensor<1xf32>) -> tensor<9xf32>
  %start = tosa.const_shape {values = dense<[4]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %1 = tosa.slice %0, %start, %size : (tensor<9xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// -----

func.func @rest_of_the_padding(%x: tensor<4xf32>, %fill: tensor<1xf32>) -> tensor<?xf32> {
  %padding = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.pad %x, %padding, %fill : (tensor<4xf32>, !tosa.shape<2>, tensor<1xf32>) -> tensor<9xf32>
  %start = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<[-1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %1 = tosa.slice %0, %start, %size : (tensor<9xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<?xf32>
  return %1 : tensor<?xf32>
}

// -----

func.func @size_known_from_the_result(%x: tensor<4xf32>) -> tensor<3xf32> {
  %start = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<[-1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %1 = tosa.slice %x, %start, %size : (tensor<4xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<3xf32>
  return %1 : tensor<3xf32>
}

// -----

// MLIR 22: crashes
func.func @unranked_result(%x: tensor<4xf32>) -> tensor<*xf32> {
  %start = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = dense<[-1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %1 = tosa.slice %x, %start, %size : (tensor<4xf32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<*xf32>
  return %1 : tensor<*xf32>
}
