// Padding holds the zero point, and a stride leaves an edge unread.
func.func private @printMemrefI32(tensor<*xi32>)

func.func @main() {
  %image = "tosa.const"() <{value = dense<[[[[-127, -26], [-98, 3], [-69, 32], [-40, 61]],
    [[-74, 27], [-45, 56], [-16, 85], [13, 114]],
    [[-21, 80], [8, 109], [37, -117], [66, -88]],
    [[32, -122], [61, -93], [90, -64], [119, -35]]]]> : tensor<1x4x4x2xi8>}> : () -> tensor<1x4x4x2xi8>
  %filter = "tosa.const"() <{value = dense<[[[[1, -2], [3, 40]], [[-5, 6], [7, 8]]], [[[9, 0], [-11, 2]], [[13, 4], [5, -60]]]]> : tensor<2x2x2x2xi8>}> : () -> tensor<2x2x2x2xi8>
  %bias = "tosa.const"() <{value = dense<[100, -200]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %biases = "tosa.const"() <{value = dense<[1, 2, 3, 4]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %padded = tosa.conv2d %image, %filter, %bias {pad = array<i64: 1, 0, 0, 1>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, quantization_info = #tosa.conv_quant<input_zp = -20, weight_zp = 3>} : (tensor<1x4x4x2xi8>, tensor<2x2x2x2xi8>, tensor<2xi32>) -> tensor<1x4x4x2xi32>
  %strided = tosa.conv2d %image, %filter, %bias {pad = array<i64: 1, 0, 0, 1>, stride = array<i64: 2, 2>, dilation = array<i64: 1, 1>, quantization_info = #tosa.conv_quant<input_zp = -20, weight_zp = 3>} : (tensor<1x4x4x2xi8>, tensor<2x2x2x2xi8>, tensor<2xi32>) -> tensor<1x2x2x2xi32>
  %depthwise = tosa.depthwise_conv2d %image, %filter, %biases {pad = array<i64: 1, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 2, 1>, quantization_info = #tosa.conv_quant<input_zp = -20, weight_zp = 3>} : (tensor<1x4x4x2xi8>, tensor<2x2x2x2xi8>, tensor<4xi32>) -> tensor<1x3x3x4xi32>
  %rows = "tosa.const"() <{value = dense<[[-128, 5, 60], [7, 127, -9]]> : tensor<2x3xi8>}> : () -> tensor<2x3xi8>
  %weight = "tosa.const"() <{value = dense<[[1, -2, 30], [-40, 5, 6]]> : tensor<2x3xi8>}> : () -> tensor<2x3xi8>
  %connected = tosa.fully_connected %rows, %weight, %bias {quantization_info = #tosa.conv_quant<input_zp = -20, weight_zp = 3>} : (tensor<2x3xi8>, tensor<2x3xi8>, tensor<2xi32>) -> tensor<2x2xi32>
  %padded_any = tensor.cast %padded : tensor<1x4x4x2xi32> to tensor<*xi32>
  call @printMemrefI32(%padded_any) : (tensor<*xi32>) -> ()
  %strided_any = tensor.cast %strided : tensor<1x2x2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%strided_any) : (tensor<*xi32>) -> ()
  %depthwise_any = tensor.cast %depthwise : tensor<1x3x3x4xi32> to tensor<*xi32>
  call @printMemrefI32(%depthwise_any) : (tensor<*xi32>) -> ()
  %connected_any = tensor.cast %connected : tensor<2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%connected_any) : (tensor<*xi32>) -> ()
  return
}
