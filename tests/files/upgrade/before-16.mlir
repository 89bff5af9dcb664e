// RUN: stepdown-opt --split-input-file

// LLVM 14.
func @quantized(%x: tensor<1x4x4x2xi8>, %w: tensor<3x1x1x2xi8>, %b: tensor<3xi32>) -> tensor<12xi8> {
  %0 = "tosa.conv2d"(%x, %w, %b) {dilation = [1, 1], pad = [0, 0, 0, 0], quantization_info = {input_zp = -128 : i32, weight_zp = 0 : i32}, stride = [1, 1]} : (tensor<1x4x4x2xi8>, tensor<3x1x1x2xi8>, tensor<3xi32>) -> tensor<1x4x4x3xi32>
  %1 = "tosa.reluN"(%0) {max_fp = 0.0 : f32, max_int = 600 : i64} : (tensor<1x4x4x3xi32>) -> tensor<1x4x4x3xi32>
  %2 = "tosa.rescale"(%1) {double_round = true, input_zp = 0 : i32, multiplier = [1073741824 : i32], output_zp = 4 : i32, per_channel = false, scale32 = true, shift = [33 : i32]} : (tensor<1x4x4x3xi32>) -> tensor<1x4x4x3xi8>
  %3 = "tosa.avg_pool2d"(%2) {kernel = [2, 2], pad = [0, 0, 0, 0], quantization_info = {input_zp = 4 : i32, output_zp = 5 : i32}, stride = [2, 2]} : (tensor<1x4x4x3xi8>) -> tensor<1x2x2x3xi8>
  %4 = "tosa.reshape"(%3) {new_shape = [12]} : (tensor<1x2x2x3xi8>) -> tensor<12xi8>
  return %4 : tensor<12xi8>
}

// -----

func @transposed(%x: tensor<1x2x2x1xf32>, %w: tensor<1x1x1x1xf32>, %b: tensor<1xf32>) -> tensor<1x2x2x1xf32> {
  %0 = "tosa.transpose_conv2d"(%x, %w, %b) {dilation = [1, 1], out_pad = [0, 0], out_shape = [1, 2, 2, 1], stride = [1, 1]} : (tensor<1x2x2x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>) -> tensor<1x2x2x1xf32>
  return %0 : tensor<1x2x2x1xf32>
}

// -----

// LLVM 15.
func.func @parts(%x: tensor<4xf32>) -> tensor<6xf32> {
  %0 = "tosa.slice"(%x) {size = [2], start = [1]} : (tensor<4xf32>) -> tensor<2xf32>
  %1 = "tosa.tile"(%0) {multiples = [3]} : (tensor<2xf32>) -> tensor<6xf32>
  return %1 : tensor<6xf32>
}

// -----

// Each op that cannot be upgraded is named, and the others are still verified.
func.func @refused(%x: tensor<1x2x2x1xf32>, %w: tensor<1x1x1x1xf32>, %b: tensor<1xf32>) {
  %0 = "tosa.resize"(%x) {mode = "BILINEAR", offset = [0, 0], offset_fp = [0.0 : f32, 0.0 : f32], output_size = [4, 4], shift = 0 : i32, stride = [0, 0], stride_fp = [0.5 : f32, 0.5 : f32]} : (tensor<1x2x2x1xf32>) -> tensor<1x4x4x1xf32>
  %1 = "tosa.transpose_conv2d"(%x, %w, %b) {dilation = [2, 2], out_pad = [0, 0], out_shape = [1, 2, 2, 1], stride = [1, 1]} : (tensor<1x2x2x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>) -> tensor<1x2x2x1xf32>
  %2 = "tosa.abs"(%0) : (tensor<1x4x4x1xf32>) -> tensor<1x4x4x2xf32>
  return
}

// -----

// In MLIR 22 these are attributes like any other, and stay.
func.func @present(%x: tensor<4xf32>) -> tensor<4xf32> {
  %s = tosa.const_shape {values = dense<4> : tensor<1xindex>} : () -> !tosa.shape<1>
  %0 = tosa.reshape %x, %s {new_shape = [4]} : (tensor<4xf32>, !tosa.shape<1>) -> tensor<4xf32>
  %1 = tosa.cast %0 {input_unsigned = true} : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
