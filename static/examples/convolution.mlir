// A padded 3x3 convolution, then 2x2 max pooling.
// Images are NHWC: batch, height, width, channels.
func.func @convolution(%image: tensor<1x8x8x3xf32>,
                       %filters: tensor<4x3x3x3xf32>,
                       %bias: tensor<4xf32>)
    -> tensor<1x4x4x4xf32> {
  %zero = "tosa.const"() <{
    values = dense<0.0> : tensor<1xf32>
  }> : () -> tensor<1xf32>

  // Linalg's convolution neither pads nor adds a bias:
  // look for the ops that do it instead.
  %features = tosa.conv2d
    %image, %filters, %bias, %zero, %zero {
      acc_type = f32,
      dilation = array<i64: 1, 1>,
      pad = array<i64: 1, 1, 1, 1>,
      stride = array<i64: 1, 1>
    } : (tensor<1x8x8x3xf32>, tensor<4x3x3x3xf32>,
         tensor<4xf32>, tensor<1xf32>, tensor<1xf32>)
    -> tensor<1x8x8x4xf32>

  %pooled = tosa.max_pool2d %features {
      kernel = array<i64: 2, 2>,
      pad = array<i64: 0, 0, 0, 0>,
      stride = array<i64: 2, 2>
    } : (tensor<1x8x8x4xf32>) -> tensor<1x4x4x4xf32>
  return %pooled : tensor<1x4x4x4xf32>
}
