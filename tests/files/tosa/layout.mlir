// RUN: stepdown-opt --split-input-file

func.func @nothing_to_join() {
  %0 = tosa.concat {axis = 0 : i32} : () -> tensor<2xf32>
  return
}

// -----

func.func @other_heights(%a: tensor<2x3xf32>, %b: tensor<4x3xf32>) {
  %0 = tosa.concat %a, %b {axis = 1 : i32} : (tensor<2x3xf32>, tensor<4x3xf32>) -> tensor<2x6xf32>
  return
}

// -----

func.func @wrong_sum(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  %0 = tosa.concat %a, %b {axis = 0 : i32} : (tensor<2xf32>, tensor<3xf32>) -> tensor<6xf32>
  return
}

// -----

func.func @mixed_elements(%a: tensor<2xf32>, %b: tensor<3xi32>) {
  %0 = tosa.concat %a, %b {axis = 0 : i32} : (tensor<2xf32>, tensor<3xi32>) -> tensor<5xf32>
  return
}

// -----

func.func @short_padding(%a: tensor<2x2xf32>, %c: tensor<1xf32>) {
  %b = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.pad %a, %b, %c : (tensor<2x2xf32>, !tosa.shape<2>, tensor<1xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @negative_padding(%a: tensor<4xf32>, %c: tensor<1xf32>) {
  %b = tosa.const_shape {values = dense<[-2, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.pad %a, %b, %c : (tensor<4xf32>, !tosa.shape<2>, tensor<1xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @wrong_padded_size(%a: tensor<2xf32>, %c: tensor<1xf32>) {
  %b = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.pad %a, %b, %c : (tensor<2xf32>, !tosa.shape<2>, tensor<1xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @filler_type(%a: tensor<2xf32>, %c: tensor<1xi8>) {
  %b = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.pad %a, %b, %c : (tensor<2xf32>, !tosa.shape<2>, tensor<1xi8>) -> tensor<4xf32>
  return
}

// -----

func.func @shape_from_outside(%a: tensor<6xf32>, %b: !tosa.shape<2>) {
  %0 = tosa.reshape %a, %b : (tensor<6xf32>, !tosa.shape<2>) -> tensor<2x3xf32>
  return
}

// -----

func.func @two_open_sizes(%a: tensor<6xf32>) {
  %b = tosa.const_shape {values = dense<[-1, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.reshape %a, %b : (tensor<6xf32>, !tosa.shape<2>) -> tensor<2x3xf32>
  return
}

// -----

func.func @negative_size(%a: tensor<6xf32>) {
  %b = tosa.const_shape {values = dense<[-2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.reshape %a, %b : (tensor<6xf32>, !tosa.shape<2>) -> tensor<?x3xf32>
  return
}

// -----

func.func @shape_differs(%a: tensor<6xf32>) {
  %b = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.reshape %a, %b : (tensor<6xf32>, !tosa.shape<2>) -> tensor<2x3xf32>
  return
}

// -----

func.func @count_differs(%a: tensor<6xf32>) {
  %b = tosa.const_shape {values = dense<[2, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.reshape %a, %b : (tensor<6xf32>, !tosa.shape<2>) -> tensor<2x4xf32>
  return
}

// -----

func.func @too_few_elements(%a: tensor<6xf32>) {
  %b = tosa.const_shape {values = dense<[-1, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.reshape %a, %b : (tensor<6xf32>, !tosa.shape<2>) -> tensor<?x8xf32>
  return
}

// -----

func.func @no_such_axis(%a: tensor<2xf32>) {
  %0 = tosa.reverse %a {axis = 1 : i32} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @short_start(%a: tensor<4x4xf32>) {
  %b = tosa.const_shape {values = dense<[0]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %c = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.slice %a, %b, %c : (tensor<4x4xf32>, !tosa.shape<1>, !tosa.shape<2>) -> tensor<2x2xf32>
  return
}

// -----

func.func @slice_drops_axis(%a: tensor<4x4xf32>) {
  %b = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %c = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.slice %a, %b, %c : (tensor<4x4xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2xf32>
  return
}

// -----

func.func @zero_multiple(%a: tensor<2xf32>) {
  %b = tosa.const_shape {values = dense<[0]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %0 = tosa.tile %a, %b : (tensor<2xf32>, !tosa.shape<1>) -> tensor<?xf32>
  return
}

// -----

func.func @long_multiples(%a: tensor<2xf32>) {
  %b = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.tile %a, %b : (tensor<2xf32>, !tosa.shape<2>) -> tensor<4xf32>
  return
}

// -----

func.func @axis_twice(%a: tensor<2x3xf32>) {
  %0 = tosa.transpose %a {perms = array<i32: 0, 0>} : (tensor<2x3xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @not_transposed(%a: tensor<2x3xf32>) {
  %0 = tosa.transpose %a {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @gather_batches(%a: tensor<1x5x3xf32>, %b: tensor<2x2xi32>) {
  %0 = tosa.gather %a, %b : (tensor<1x5x3xf32>, tensor<2x2xi32>) -> tensor<1x2x3xf32>
  return
}

// -----

func.func @gather_rows(%a: tensor<1x5x3xf32>, %b: tensor<1x2xi32>) {
  %0 = tosa.gather %a, %b : (tensor<1x5x3xf32>, tensor<1x2xi32>) -> tensor<1x5x3xf32>
  return
}

// -----

func.func @narrow_indices(%a: tensor<1x5x3xf32>, %b: tensor<1x2xi8>) {
  %0 = tosa.gather %a, %b : (tensor<1x5x3xf32>, tensor<1x2xi8>) -> tensor<1x2x3xf32>
  return
}

// -----

func.func @scatter_row_length(%a: tensor<1x5x3xf32>, %b: tensor<1x2xi32>, %c: tensor<1x2x4xf32>) {
  %0 = tosa.scatter %a, %b, %c : (tensor<1x5x3xf32>, tensor<1x2xi32>, tensor<1x2x4xf32>) -> tensor<1x5x3xf32>
  return
}

// -----

func.func @scatter_too_many(%a: tensor<1x2x3xf32>, %b: tensor<1x4xi32>, %c: tensor<1x4x3xf32>) {
  %0 = tosa.scatter %a, %b, %c : (tensor<1x2x3xf32>, tensor<1x4xi32>, tensor<1x4x3xf32>) -> tensor<1x2x3xf32>
  return
}

// -----

func.func @zero_scale(%a: tensor<1x4x4x1xf32>) {
  %b = tosa.const_shape {values = dense<[2, 0, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %d = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.resize %a, %b, %c, %d {mode = BILINEAR}
    : (tensor<1x4x4x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x4x1xf32>
  return
}

// -----

func.func @between_samples(%a: tensor<1x4x4x1xf32>) {
  %b = tosa.const_shape {values = dense<[1, 2, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %d = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.resize %a, %b, %c, %d {mode = BILINEAR}
    : (tensor<1x4x4x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x4x1xf32>
  return
}

// -----

func.func @wrong_resized_height(%a: tensor<1x4x4x1xf32>) {
  %b = tosa.const_shape {values = dense<[2, 1, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %d = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.resize %a, %b, %c, %d {mode = NEAREST_NEIGHBOR}
    : (tensor<1x4x4x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x8x4x1xf32>
  return
}

// -----

// MLIR 22: fails without a message
func.func @computed_padding(%a: tensor<2xf32>, %filler: tensor<1xf32>) {
  %one = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %two = tosa.add_shape %one, %one : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %0 = tosa.pad %a, %two, %filler : (tensor<2xf32>, !tosa.shape<2>, tensor<1xf32>) -> tensor<6xf32>
  return
}
