// RUN: stepdown-opt --split-input-file

func.func @names(%x: tensor<4xi32>) {
  %0 = "tosa.div"(%x, %x) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %1 = "tosa.reduce_prod"(%x) {axis = 0 : i64} : (tensor<4xi32>) -> tensor<1xi32>
  %2 = "tosa.reduce_prod"(%x) <{axis = 0 : i32}> : (tensor<4xi32>) -> tensor<1xi32>
  %3 = "tosa.custom"(%x) {identifier = "blur", config = "ours", implementation_attrs = ""} : (tensor<4xi32>) -> tensor<4xi32>
  return
}

// -----
func.func @zero_divisor(%x: tensor<2xi32>) {
  %divisor = "tosa.const"() <{value = dense<[3, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = tosa.int_div %x, %divisor : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return
}

// -----
func.func @shapes(%x: tensor<2x3xf32>) {
  %0 = tosa.reshape %x {new_shape = array<i64: 1, -1, 3, 1>} : (tensor<2x3xf32>) -> tensor<1x2x3x1xf32>
  %1 = tosa.slice %x {start = array<i64: 0, 1>, size = array<i64: 2, 2>} : (tensor<2x3xf32>) -> tensor<2x2xf32>
  %2 = tosa.tile %x {multiples = array<i64: 2, 1>} : (tensor<2x3xf32>) -> tensor<4x3xf32>
  %3 = tosa.resize %0 {mode = "BILINEAR", scale = array<i64: 2, 1, 2, 1>, offset = array<i64: 0, 0>, border = array<i64: 0, 0>} : (tensor<1x2x3x1xf32>) -> tensor<1x3x5x1xf32>
  %perms = arith.constant dense<[1, 0]> : tensor<2xi64>
  %4 = tosa.transpose %x, %perms : (tensor<2x3xf32>, tensor<2xi64>) -> tensor<3x2xf32>
  return
}

// -----
func.func @pads(%x: tensor<2xi8>, %fill: tensor<i8>) {
  %amounts = "tosa.const"() {value = dense<[[1, 2]]> : tensor<1x2xi32>} : () -> tensor<1x2xi32>
  %seven = "tosa.const"() {value = dense<7> : tensor<i8>} : () -> tensor<i8>
  %0 = tosa.pad %x, %amounts : (tensor<2xi8>, tensor<1x2xi32>) -> tensor<5xi8>
  %1 = tosa.pad %x, %amounts {quantization_info = #tosa.pad_quant<input_zp = -3>} : (tensor<2xi8>, tensor<1x2xi32>) -> tensor<5xi8>
  %2 = tosa.pad %x, %amounts, %seven {quantization_info = #tosa.pad_quant<input_zp = -3>} : (tensor<2xi8>, tensor<1x2xi32>, tensor<i8>) -> tensor<5xi8>
  %3 = tosa.pad %x, %amounts, %fill : (tensor<2xi8>, tensor<1x2xi32>, tensor<i8>) -> tensor<5xi8>
  return
}

// -----
func.func @clamps(%bytes: tensor<2xui8>, %halves: tensor<2xf16>, %eighths: tensor<2xf8E4M3FN>) {
  %0 = tosa.clamp %bytes {min_int = -5, max_int = 300, min_fp = 0.0 : f32, max_fp = 0.0 : f32} : (tensor<2xui8>) -> tensor<2xui8>
  %1 = tosa.clamp %halves {min_int = 0, max_int = 0, min_fp = 0.1 : f32, max_fp = 3.0e38 : f32} : (tensor<2xf16>) -> tensor<2xf16>
  %2 = tosa.clamp %eighths {min_int = 0, max_int = 0, min_fp = 0xFF800000 : f32, max_fp = 1.0 : f32} : (tensor<2xf8E4M3FN>) -> tensor<2xf8E4M3FN>
  return
}

// -----
func.func @ranks(%cube: tensor<2x?x?xi32>, %row: tensor<?xi32>, %plane: tensor<?x?xi32>, %one: tensor<i32>) {
  %0 = tosa.mul %cube, %row {shift = 2 : i8} : (tensor<2x?x?xi32>, tensor<?xi32>) -> tensor<2x?x?xi32>
  %1 = tosa.sub %plane, %cube : (tensor<?x?xi32>, tensor<2x?x?xi32>) -> tensor<2x?x?xi32>
  %2 = tosa.reduce_sum %one {axis = 0 : i32} : (tensor<i32>) -> tensor<i32>
  return
}

// -----
func.func @ranks_that_never_broadcast(%x: tensor<2x3xf32>, %y: tensor<2xf32>) {
  %0 = tosa.add %x, %y : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----
func.func @dense_layer(%x: tensor<?x3xi8>, %weight: tensor<5x3xi8>, %bias: tensor<5xi32>) -> tensor<?x5xi32> {
  %0 = tosa.fully_connected %x, %weight, %bias {quantization_info = #tosa.conv_quant<input_zp = 4, weight_zp = -1>} : (tensor<?x3xi8>, tensor<5x3xi8>, tensor<5xi32>) -> tensor<?x5xi32>
  return %0 : tensor<?x5xi32>
}

// -----
func.func @dense_layer_of_unknown_sizes(%x: tensor<*xf32>, %weight: tensor<?x3xf32>, %bias: tensor<?xf32>) -> tensor<*xf32> {
  %0 = tosa.fully_connected %x, %weight, %bias : (tensor<*xf32>, tensor<?x3xf32>, tensor<?xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----
func.func @windows(%x: tensor<1x6x6x1xf16>, %filter: tensor<1x3x3x1xf16>, %bias: tensor<1xf16>) {
  %0 = tosa.conv2d %x, %filter, %bias {pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 2>, dilation = array<i64: 1, 1>} : (tensor<1x6x6x1xf16>, tensor<1x3x3x1xf16>, tensor<1xf16>) -> tensor<1x3x2x1xf16>
  %1 = tosa.max_pool2d %x {kernel = array<i64: 3, 3>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 2, 2>} : (tensor<1x6x6x1xf16>) -> tensor<1x3x3x1xf16>
  %2 = tosa.transpose_conv2d %x, %filter, %bias {out_pad = array<i64: 0, 0, 0, 0>, out_shape = array<i64: 1, 8, 8, 1>, stride = array<i64: 1, 1>} : (tensor<1x6x6x1xf16>, tensor<1x3x3x1xf16>, tensor<1xf16>) -> tensor<1x8x8x1xf16>
  return
}

// -----
func.func @pooling_in_a_present_module(%x: tensor<1x6x6x1xf16>) {
  %0 = tosa.max_pool2d %x {kernel = array<i64: 3, 3>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 2, 2>} : (tensor<1x6x6x1xf16>) -> tensor<1x3x3x1xf16>
  return
}

// -----
func.func @rescales(%x: tensor<2xui8>) {
  %0 = tosa.rescale %x {input_zp = 200 : i32, output_zp = -4 : i32, multiplier = array<i32: 300, 400>, shift = array<i32: 9, 10>, scale32 = false, double_round = false, per_channel = false} : (tensor<2xui8>) -> tensor<2xi8>
  return
}

// -----
func.func @loop_on_looser_types(%x: tensor<2xi32>) {
  %0 = "tosa.while_loop"(%x) ({
  ^bb0(%now: tensor<*xi32>):
    %stop = "tosa.const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
    "tosa.yield"(%stop) : (tensor<i1>) -> ()
  }, {
  ^bb0(%now: tensor<*xi32>):
    "tosa.yield"(%now) : (tensor<*xi32>) -> ()
  }) : (tensor<2xi32>) -> tensor<*xi32>
  return
}
