// The first step of a softmax: each row's largest score. A masked score is -inf.
func.func @row_maxima(%scores: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %maxima = tosa.reduce_max %scores {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return %maxima : tensor<2x1xf32>
}
