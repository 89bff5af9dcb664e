// RUN: stepdown-opt --split-input-file --tosa-optional-decompositions
// The pass has no rule for these ops, so it only folds them.

func.func @nested_concats(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>, %arg2: tensor<2xf32>) -> tensor<6xf32> {
  %0 = tosa.concat %arg1, %arg2 {axis = 0 : i32} : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
  %1 = tosa.concat %arg0, %0 {axis = 0 : i32} : (tensor<2xf32>, tensor<4xf32>) -> tensor<6xf32>
  return %1 : tensor<6xf32>
}

// -----

func.func @nothing_moves(%arg0: tensor<1x2xi8>) -> tensor<1x2xi8> {
  %0 = tosa.const_shape {values = dense<0> : tensor<4xindex>} : () -> !tosa.shape<4>
  %1 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = tosa.pad %arg0, %0, %1 : (tensor<1x2xi8>, !tosa.shape<4>, tensor<1xi8>) -> tensor<1x2xi8>
  %3 = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %4 = tosa.tile %2, %3 : (tensor<1x2xi8>, !tosa.shape<2>) -> tensor<1x2xi8>
  %5 = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %6 = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %7 = tosa.slice %4, %5, %6 : (tensor<1x2xi8>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2xi8>
  %8 = tosa.reverse %7 {axis = 0 : i32} : (tensor<1x2xi8>) -> tensor<1x2xi8>
  %9 = tosa.transpose %8 {perms = array<i32: 0, 1>} : (tensor<1x2xi8>) -> tensor<1x2xi8>
  return %9 : tensor<1x2xi8>
}

// -----

func.func @resize_by_one(%arg0: tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32> {
  %0 = tosa.const_shape {values = dense<[2, 2, 3, 3]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %1 = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.resize %arg0, %0, %1, %1 {mode = BILINEAR} : (tensor<1x2x2x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2x2x1xf32>
  return %2 : tensor<1x2x2x1xf32>
}

// -----

func.func @reshape_of_reshape(%arg0: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %0 = tosa.const_shape {values = dense<6> : tensor<1xindex>} : () -> !tosa.shape<1>
  %1 = tosa.reshape %arg0, %0 : (tensor<2x3xf32>, !tosa.shape<1>) -> tensor<6xf32>
  %2 = tosa.const_shape {values = dense<[3, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %3 = tosa.reshape %1, %2 : (tensor<6xf32>, !tosa.shape<2>) -> tensor<3x2xf32>
  return %3 : tensor<3x2xf32>
}

// -----

func.func @two_dynamic_sizes_stay(%arg0: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %0 = tosa.const_shape {values = dense<[-1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.reshape %arg0, %0 : (tensor<?x?xf32>, !tosa.shape<2>) -> tensor<?x?xf32>
  return %1 : tensor<?x?xf32>
}

// -----

func.func @reshaped_constant() -> tensor<2x1xi32> {
  %0 = "tosa.const"() <{values = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %1 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.reshape %0, %1 : (tensor<2xi32>, !tosa.shape<2>) -> tensor<2x1xi32>
  return %2 : tensor<2x1xi32>
}

// -----

// MLIR 22: crashes.
func.func @reshaped_constant_with_open_size() -> tensor<2x1xi32> {
  %0 = "tosa.const"() <{values = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %1 = tosa.const_shape {values = dense<[2, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.reshape %0, %1 : (tensor<2xi32>, !tosa.shape<2>) -> tensor<2x1xi32>
  return %2 : tensor<2x1xi32>
}

// -----

func.func @shared_constant_stays() -> (tensor<2xi32>, tensor<2x1xi32>) {
  %0 = "tosa.const"() <{values = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %1 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.reshape %0, %1 : (tensor<2xi32>, !tosa.shape<2>) -> tensor<2x1xi32>
  return %0, %2 : tensor<2xi32>, tensor<2x1xi32>
}

// -----

func.func @huge_splat() -> tensor<300000x500000xi8> {
  %0 = "tosa.const"() <{values = dense<7> : tensor<500000x400000xi8>}> : () -> tensor<500000x400000xi8>
  %1 = tosa.const_shape {values = dense<[0, 9]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.const_shape {values = dense<[500000, 300000]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %3 = tosa.slice %0, %1, %2 : (tensor<500000x400000xi8>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<500000x300000xi8>
  %4 = tosa.reverse %3 {axis = 0 : i32} : (tensor<500000x300000xi8>) -> tensor<500000x300000xi8>
  %5 = tosa.transpose %4 {perms = array<i32: 1, 0>} : (tensor<500000x300000xi8>) -> tensor<300000x500000xi8>
  return %5 : tensor<300000x500000xi8>
}

// -----

func.func @one_element() -> tensor<1x1xi32> {
  %0 = "tosa.const"() <{values = dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %1 = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %3 = tosa.slice %0, %1, %2 : (tensor<2x3xi32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1xi32>
  return %3 : tensor<1x1xi32>
}

// -----

// MLIR 22: reads past the constant.
func.func @element_past_the_end_stays() -> tensor<1xi32> {
  %0 = "tosa.const"() <{values = dense<[1, 2, 3]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %1 = tosa.const_shape {values = dense<5> : tensor<1xindex>} : () -> !tosa.shape<1>
  %2 = tosa.const_shape {values = dense<1> : tensor<1xindex>} : () -> !tosa.shape<1>
  %3 = tosa.slice %0, %1, %2 : (tensor<3xi32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<1xi32>
  return %3 : tensor<1xi32>
}

// -----

// MLIR 22: changes the type that is returned.
func.func @other_result_type_stays(%arg0: tensor<1xi32>) -> tensor<?xi32> {
  %0 = tosa.reverse %arg0 {axis = 0 : i32} : (tensor<1xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
