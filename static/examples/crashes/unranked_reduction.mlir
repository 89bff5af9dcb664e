func.func @column_sums(%table: tensor<4x8xf32>)
    -> tensor<*xf32> {
  // The * says that not even the rank is known.
  %sums = tosa.reduce_sum %table {axis = 0 : i32}
    : (tensor<4x8xf32>) -> tensor<*xf32>
  return %sums : tensor<*xf32>
}
