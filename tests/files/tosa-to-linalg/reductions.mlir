// RUN: stepdown-opt --split-input-file --pass-pipeline='builtin.module(func.func(tosa-to-linalg))'

func.func @sum_of_floats(%a: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %r = tosa.reduce_sum %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return %r : tensor<2x1xf32>
}

// -----

func.func @sum_of_integers(%a: tensor<2x3xi32>) -> tensor<1x3xi32> {
  %r = tosa.reduce_sum %a {axis = 0 : i32} : (tensor<2x3xi32>) -> tensor<1x3xi32>
  return %r : tensor<1x3xi32>
}

// -----

func.func @product_of_floats(%a: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %r = tosa.reduce_product %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return %r : tensor<2x1xf32>
}

// -----

func.func @product_of_integers(%a: tensor<2x3xi32>) -> tensor<1x3xi32> {
  %r = tosa.reduce_product %a {axis = 0 : i32} : (tensor<2x3xi32>) -> tensor<1x3xi32>
  return %r : tensor<1x3xi32>
}

// -----

func.func @max_of_floats(%a: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %r = tosa.reduce_max %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return %r : tensor<2x1xf32>
}

// -----

func.func @max_of_integers(%a: tensor<2x3xi32>) -> tensor<1x3xi32> {
  %r = tosa.reduce_max %a {axis = 0 : i32} : (tensor<2x3xi32>) -> tensor<1x3xi32>
  return %r : tensor<1x3xi32>
}

// -----

func.func @min_of_floats(%a: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %r = tosa.reduce_min %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return %r : tensor<2x1xf32>
}

// -----

func.func @min_of_integers(%a: tensor<2x3xi32>) -> tensor<1x3xi32> {
  %r = tosa.reduce_min %a {axis = 0 : i32} : (tensor<2x3xi32>) -> tensor<1x3xi32>
  return %r : tensor<1x3xi32>
}

// -----

func.func @all(%a: tensor<3xi1>) -> tensor<1xi1> {
  %r = tosa.reduce_all %a {axis = 0 : i32} : (tensor<3xi1>) -> tensor<1xi1>
  return %r : tensor<1xi1>
}

// -----

func.func @any(%a: tensor<3xi1>) -> tensor<1xi1> {
  %r = tosa.reduce_any %a {axis = 0 : i32} : (tensor<3xi1>) -> tensor<1xi1>
  return %r : tensor<1xi1>
}

// -----

func.func @dynamic(%a: tensor<?x3x?xf32>) -> tensor<?x1x?xf32> {
  %r = tosa.reduce_sum %a {axis = 1 : i32} : (tensor<?x3x?xf32>) -> tensor<?x1x?xf32>
  return %r : tensor<?x1x?xf32>
}

// -----

func.func @bf16_sums_in_f32(%a: tensor<2x3xbf16>) -> tensor<2x1xbf16> {
  %r = tosa.reduce_sum %a {axis = 1 : i32} : (tensor<2x3xbf16>) -> tensor<2x1xbf16>
  return %r : tensor<2x1xbf16>
}

// -----

func.func @ignoring_nan(%a: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %r = tosa.reduce_min %a {axis = 1 : i32, nan_mode = IGNORE} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return %r : tensor<2x1xf32>
}

// -----

// MLIR 22: builds invalid IR
func.func @result_says_less(%a: tensor<2x3xf32>) -> tensor<?x?xf32> {
  %r = tosa.reduce_sum %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// -----

func.func @argmax_of_floats(%a: tensor<?x3xf32>) -> tensor<?xi32> {
  %r = tosa.argmax %a {axis = 1 : i32} : (tensor<?x3xf32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}

// -----

func.func @argmax_ignoring_nan(%a: tensor<2x3xf32>) -> tensor<3xi32> {
  %r = tosa.argmax %a {axis = 0 : i32, nan_mode = IGNORE} : (tensor<2x3xf32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @argmax_of_integers(%a: tensor<3xi8>) -> tensor<i32> {
  %r = tosa.argmax %a {axis = 0 : i32} : (tensor<3xi8>) -> tensor<i32>
  return %r : tensor<i32>
}
