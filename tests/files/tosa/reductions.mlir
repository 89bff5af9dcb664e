// RUN: stepdown-opt --split-input-file

func.func @negative_axis(%a: tensor<2x3xf32>) {
  %0 = tosa.reduce_sum %a {axis = -1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return
}

// -----

func.func @axis_past_rank(%a: tensor<2x3xf32>) {
  %0 = tosa.reduce_max %a {axis = 2 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return
}

// -----

func.func @axis_dropped(%a: tensor<2x3xf32>) {
  %0 = tosa.reduce_sum %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @axis_kept(%a: tensor<*xf32>) {
  %0 = tosa.reduce_sum %a {axis = 1 : i32} : (tensor<*xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @other_element(%a: tensor<2xi8>) {
  %0 = tosa.reduce_sum %a {axis = 0 : i32} : (tensor<2xi8>) -> tensor<1xi32>
  return
}

// -----

func.func @rank_0(%a: tensor<i1>) {
  %0 = tosa.reduce_all %a {axis = 0 : i32} : (tensor<i1>) -> tensor<i1>
  return
}

// -----

func.func @float_indices(%a: tensor<2x3xf32>) {
  %0 = tosa.argmax %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @argmax_keeps_axis(%a: tensor<2x3xf32>) {
  %0 = tosa.argmax %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xi32>
  return
}
