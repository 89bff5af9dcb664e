// Values past 127 go through ui8, whose type alone says that they are unsigned.
func.func private @printMemrefI32(tensor<*xi32>)

func.func @main() {
  %bytes = "tosa.const"() <{value = dense<[-128, -60, 0, 50, 127]> : tensor<5xi8>}> : () -> tensor<5xi8>
  %unsigned = tosa.rescale %bytes {input_zp = -100 : i32, output_zp = 130 : i32, multiplier = array<i32: 1073741824>, shift = array<i8: 30>, scale32 = true, double_round = false, per_channel = false} : (tensor<5xi8>) -> tensor<5xui8>
  %back = tosa.rescale %unsigned {input_zp = 200 : i32, output_zp = -7 : i32, multiplier = array<i32: 1073741824>, shift = array<i8: 30>, scale32 = true, double_round = false, per_channel = false} : (tensor<5xui8>) -> tensor<5xi8>
  %clamped = tosa.clamp %unsigned {min_int = -4 : i64, max_int = 200 : i64, min_fp = 0.0 : f32, max_fp = 0.0 : f32} : (tensor<5xui8>) -> tensor<5xui8>
  %wide = tosa.rescale %clamped {input_zp = 0 : i32, output_zp = 0 : i32, multiplier = array<i32: 1073741824>, shift = array<i8: 30>, scale32 = true, double_round = false, per_channel = false} : (tensor<5xui8>) -> tensor<5xi32>
  %back_wide = tosa.cast %back : (tensor<5xi8>) -> tensor<5xi32>
  %back_any = tensor.cast %back_wide : tensor<5xi32> to tensor<*xi32>
  call @printMemrefI32(%back_any) : (tensor<*xi32>) -> ()
  %wide_any = tensor.cast %wide : tensor<5xi32> to tensor<*xi32>
  call @printMemrefI32(%wide_any) : (tensor<*xi32>) -> ()
  return
}
