// One dense layer: relu(x * weights + bias).
// Edit anything, and every stage follows as you type.
func.func @dense_layer(%x: tensor<1x2x4xf32>,
                       %weights: tensor<1x4x3xf32>)
    -> tensor<1x2x3xf32> {
  // Floats have no zero point, so both are 0.
  %zero = "tosa.const"() <{
    values = dense<0.0> : tensor<1xf32>
  }> : () -> tensor<1xf32>
  %product = tosa.matmul %x, %weights, %zero, %zero
    : (tensor<1x2x4xf32>, tensor<1x4x3xf32>,
       tensor<1xf32>, tensor<1xf32>)
    -> tensor<1x2x3xf32>

  // The bias is broadcast over both rows.
  %bias = "tosa.const"() <{
    values = dense<[[[0.5, -1.0, 2.0]]]>
      : tensor<1x1x3xf32>
  }> : () -> tensor<1x1x3xf32>
  %sum = tosa.add %product, %bias
    : (tensor<1x2x3xf32>, tensor<1x1x3xf32>)
    -> tensor<1x2x3xf32>

  // TOSA spells ReLU as a clamp.
  %relu = tosa.clamp %sum
    {min_val = 0.0 : f32, max_val = 3.4e38 : f32}
    : (tensor<1x2x3xf32>) -> tensor<1x2x3xf32>
  return %relu : tensor<1x2x3xf32>
}
