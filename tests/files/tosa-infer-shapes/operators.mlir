// RUN: stepdown-opt --split-input-file --tosa-infer-shapes

func.func @chain(%a: tensor<4x1xf32>, %b: tensor<1x3xf32>) -> tensor<*xf32> {
  %0 = tosa.add %a, %b : (tensor<4x1xf32>, tensor<1x3xf32>) -> tensor<*xf32>
  %1 = tosa.transpose %0 {perms = array<i32: 1, 0>} : (tensor<*xf32>) -> tensor<?x?xf32>
  %2 = tosa.reduce_sum %1 {axis = 1 : i32} : (tensor<?x?xf32>) -> tensor<*xf32>
  return %2 : tensor<*xf32>
}

// -----

func.func @keeps_written_sizes(%a: tensor<?x3xf32>) -> tensor<2x?xf32> {
  %0 = tosa.exp %a : (tensor<?x3xf32>) -> tensor<2x?xf32>
  return %0 : tensor<2x?xf32>
}

// -----

func.func @users_outside_tosa(%a: tensor<5xf32>, %i: index) -> (tensor<?xf32>, tensor<?xf32>, f32, index) {
  %0 = tosa.abs %a : (tensor<5xf32>) -> tensor<?xf32>
  %1 = tensor.extract %0[%i] : tensor<?xf32>
  %2 = tensor.dim %0, %i : tensor<?xf32>
  return %0, %0, %1, %2 : tensor<?xf32>, tensor<?xf32>, f32, index
}

// -----

// MLIR 22: builds invalid IR
func.func @user_with_tied_types(%a: tensor<5xf32>) -> tensor<?xf32> {
  %0 = tosa.abs %a : (tensor<5xf32>) -> tensor<?xf32>
  %1 = arith.negf %0 : tensor<?xf32>
  return %1 : tensor<?xf32>
}

// -----

func.func @contradiction(%a: tensor<5xf32>, %b: tensor<4xf32>) -> tensor<?xf32> {
  %0 = tosa.abs %a : (tensor<5xf32>) -> tensor<?xf32>
  %1 = tosa.add %0, %b : (tensor<?xf32>, tensor<4xf32>) -> tensor<?xf32>
  return %1 : tensor<?xf32>
}

// -----

func.func private @declaration(tensor<?xf32>) -> tensor<*xf32>
