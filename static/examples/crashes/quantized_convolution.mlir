!q8 = !quant.uniform<i8:f32, 0.25>

// Padding makes the image 8x10, but the result says 6x6.
func.func @pointwise(%image: tensor<1x6x6x2x!q8>,
                     %weights: tensor<4x1x1x2x!q8>,
                     %bias: tensor<4xi32>)
    -> tensor<1x6x6x4xi32> {
  %zero = "tosa.const"() <{
    values = dense<0> : tensor<1xi8>
  }> : () -> tensor<1xi8>
  %out = tosa.conv2d %image, %weights, %bias, %zero, %zero {
    acc_type = i32,
    dilation = array<i64: 1, 1>,
    pad = array<i64: 1, 1, 2, 2>,
    stride = array<i64: 1, 1>
  } : (tensor<1x6x6x2x!q8>, tensor<4x1x1x2x!q8>,
       tensor<4xi32>, tensor<1xi8>, tensor<1xi8>)
    -> tensor<1x6x6x4xi32>
  return %out : tensor<1x6x6x4xi32>
}
