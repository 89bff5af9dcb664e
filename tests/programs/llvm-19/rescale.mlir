// Zero points, both multiplier widths, both roundings, and a scale for each channel.
func.func private @printMemrefI32(tensor<*xi32>)

func.func @main() {
  %bytes = "tosa.const"() <{value = dense<[[-128, -7, 0], [5, 90, 127]]> : tensor<2x3xi8>}> : () -> tensor<2x3xi8>
  %sums = "tosa.const"() <{value = dense<[[-1000, -5, 1], [5, 13, 70000]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %narrow = tosa.rescale %bytes {input_zp = -9 : i32, output_zp = 11 : i32, multiplier = array<i32: 24000>, shift = array<i8: 15>, scale32 = false, double_round = false, per_channel = false} : (tensor<2x3xi8>) -> tensor<2x3xi8>
  %once = tosa.rescale %sums {input_zp = 0 : i32, output_zp = -3 : i32, multiplier = array<i32: 1073741824>, shift = array<i8: 32>, scale32 = true, double_round = false, per_channel = false} : (tensor<2x3xi32>) -> tensor<2x3xi8>
  %twice = tosa.rescale %sums {input_zp = 0 : i32, output_zp = -3 : i32, multiplier = array<i32: 1073741824>, shift = array<i8: 32>, scale32 = true, double_round = true, per_channel = false} : (tensor<2x3xi32>) -> tensor<2x3xi8>
  %channels = tosa.rescale %bytes {input_zp = 4 : i32, output_zp = 0 : i32, multiplier = array<i32: 1100000000, 1500000000, 2000000000>, shift = array<i8: 28, 30, 25>, scale32 = true, double_round = false, per_channel = true} : (tensor<2x3xi8>) -> tensor<2x3xi16>
  %narrow_wide = tosa.cast %narrow : (tensor<2x3xi8>) -> tensor<2x3xi32>
  %narrow_any = tensor.cast %narrow_wide : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%narrow_any) : (tensor<*xi32>) -> ()
  %once_wide = tosa.cast %once : (tensor<2x3xi8>) -> tensor<2x3xi32>
  %once_any = tensor.cast %once_wide : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%once_any) : (tensor<*xi32>) -> ()
  %twice_wide = tosa.cast %twice : (tensor<2x3xi8>) -> tensor<2x3xi32>
  %twice_any = tensor.cast %twice_wide : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%twice_any) : (tensor<*xi32>) -> ()
  %channels_wide = tosa.cast %channels : (tensor<2x3xi16>) -> tensor<2x3xi32>
  %channels_any = tensor.cast %channels_wide : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%channels_any) : (tensor<*xi32>) -> ()
  return
}
