// RUN: stepdown-opt --split-input-file --tosa-validate
// RUN: stepdown-opt --split-input-file --tosa-validate=allow-invalid-op-datatype-combinations

func.func @double(%v0: tensor<4xf64>) {
  %0 = tosa.abs %v0 : (tensor<4xf64>) -> tensor<4xf64>
  return
}

// -----

func.func @unsigned(%v0: tensor<4xui8>) {
  %0 = tosa.abs %v0 : (tensor<4xui8>) -> tensor<4xui8>
  return
}

// -----

func.func @quantized(%v0: tensor<4x!quant.uniform<i8:f32, 0.5>>) {
  %0 = tosa.identity %v0 : (tensor<4x!quant.uniform<i8:f32, 0.5>>) -> tensor<4x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @narrow_sum(%v0: tensor<4xi8>, %v1: tensor<4xi8>) {
  %0 = tosa.add %v0, %v1 : (tensor<4xi8>, tensor<4xi8>) -> tensor<4xi8>
  return
}

// -----

func.func @float_to_bool(%v0: tensor<4xf32>) {
  %0 = tosa.cast %v0 : (tensor<4xf32>) -> tensor<4xi1>
  return
}

// -----

func.func @mixed_blocks(%a: tensor<1x1x32xf8E5M2>, %b: tensor<1x1x32x!tosa.mxint8>, %scale: tensor<1x1x1xf8E8M0FNU>) {
  %0 = tosa.matmul_t_block_scaled %a, %scale, %b, %scale {block_size = BLOCK_SIZE_32} : (tensor<1x1x32xf8E5M2>, tensor<1x1x1xf8E8M0FNU>, tensor<1x1x32x!tosa.mxint8>, tensor<1x1x1xf8E8M0FNU>) -> tensor<1x1x1xf32>
  return
}

// -----

func.func @extension_is_not_asked_for(%v0: tensor<4xbf16>) {
  %0 = tosa.exp %v0 : (tensor<4xbf16>) -> tensor<4xbf16>
  return
}

// -----

module attributes {tosa.target_env = #tosa.target_env<specification_version = "1.0", level = "8k", profiles = [pro_int], extensions = [dynamic]>} {
  func.func @unsigned_rescale(%v0: tensor<4xui8>, %v3: tensor<1xui8>) {
    %v1 = "tosa.const"() {values = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
    %v2 = "tosa.const"() {values = dense<2> : tensor<1xi8>} : () -> tensor<1xi8>
    %v4 = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
    %0 = tosa.rescale %v0, %v1, %v2, %v3, %v4 {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = true, output_unsigned = false} : (tensor<4xui8>, tensor<1xi32>, tensor<1xi8>, tensor<1xui8>, tensor<1xi8>) -> tensor<4xi8>
    return
  }
}
