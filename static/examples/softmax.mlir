// Softmax over the last axis. TOSA has no op for it,
// so exporters build it from two reductions.
func.func @softmax(%x: tensor<4x10xf32>)
    -> tensor<4x10xf32> {
  // Subtracting the maximum keeps exp finite.
  %max = tosa.reduce_max %x {axis = 1 : i32}
    : (tensor<4x10xf32>) -> tensor<4x1xf32>
  %shifted = tosa.sub %x, %max
    : (tensor<4x10xf32>, tensor<4x1xf32>)
    -> tensor<4x10xf32>
  %exp = tosa.exp %shifted
    : (tensor<4x10xf32>) -> tensor<4x10xf32>

  %sum = tosa.reduce_sum %exp {axis = 1 : i32}
    : (tensor<4x10xf32>) -> tensor<4x1xf32>
  %scale = tosa.reciprocal %sum
    : (tensor<4x1xf32>) -> tensor<4x1xf32>
  %no_shift = "tosa.const"() <{
    values = dense<0> : tensor<1xi8>
  }> : () -> tensor<1xi8>
  %result = tosa.mul %exp, %scale, %no_shift
    : (tensor<4x10xf32>, tensor<4x1xf32>, tensor<1xi8>)
    -> tensor<4x10xf32>
  return %result : tensor<4x10xf32>
}
