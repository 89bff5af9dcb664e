// RUN: stepdown-opt --split-input-file

func.func @cast_reshapes(%a: tensor<2x3xf32>) {
  %0 = tosa.cast %a : (tensor<2x3xf32>) -> tensor<3x2xi8>
  return
}

// -----

func.func @rescale_floats(%a: tensor<2xf32>, %b: tensor<1xi32>, %c: tensor<1xi8>, %d: tensor<1xf32>, %e: tensor<1xi8>) {
  %0 = tosa.rescale %a, %b, %c, %d, %e {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
    : (tensor<2xf32>, tensor<1xi32>, tensor<1xi8>, tensor<1xf32>, tensor<1xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @zero_point_width(%a: tensor<2xi32>, %b: tensor<1xi32>, %c: tensor<1xi8>, %d: tensor<1xi8>, %e: tensor<1xi8>) {
  %0 = tosa.rescale %a, %b, %c, %d, %e {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
    : (tensor<2xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @wide_zero_point(%a: tensor<2xi32>, %b: tensor<1xi32>, %c: tensor<1xi8>, %e: tensor<1xi8>) {
  %d = "tosa.const"() <{values = dense<7> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = tosa.rescale %a, %b, %c, %d, %e {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
    : (tensor<2xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @unsigned_zero_point(%a: tensor<2xi16>, %b: tensor<1xi32>, %c: tensor<1xi8>, %e: tensor<1xi8>) {
  %d = "tosa.const"() <{values = dense<7> : tensor<1xi16>}> : () -> tensor<1xi16>
  %0 = tosa.rescale %a, %b, %c, %d, %e {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = false, input_unsigned = true, output_unsigned = false}
    : (tensor<2xi16>, tensor<1xi32>, tensor<1xi8>, tensor<1xi16>, tensor<1xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @multiplier_width(%a: tensor<2xi8>, %b: tensor<1xi32>, %c: tensor<1xi8>, %d: tensor<1xi8>, %e: tensor<1xi8>) {
  %0 = tosa.rescale %a, %b, %c, %d, %e {scale32 = false, rounding_mode = DOUBLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
    : (tensor<2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @many_multipliers(%a: tensor<2xi8>, %b: tensor<2xi32>, %c: tensor<1xi8>, %d: tensor<1xi8>, %e: tensor<1xi8>) {
  %0 = tosa.rescale %a, %b, %c, %d, %e {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
    : (tensor<2xi8>, tensor<2xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @few_shifts(%a: tensor<3xi8>, %b: tensor<3xi32>, %c: tensor<1xi8>, %d: tensor<1xi8>, %e: tensor<1xi8>) {
  %0 = tosa.rescale %a, %b, %c, %d, %e {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false}
    : (tensor<3xi8>, tensor<3xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3xi8>
  return
}

// -----

func.func @no_channels(%a: tensor<i8>, %b: tensor<1xi32>, %c: tensor<1xi8>, %d: tensor<1xi8>, %e: tensor<1xi8>) {
  %0 = tosa.rescale %a, %b, %c, %d, %e {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false}
    : (tensor<i8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<i8>
  return
}

// -----

func.func @tensor_from_scalars(%a: i32, %b: i32, %c: i8) {
  %0 = tosa.apply_scale %a, %b, %c {rounding_mode = SINGLE_ROUND} : (i32, i32, i8) -> tensor<2xi32>
  return
}

// -----

func.func @scalar_from_tensor(%a: tensor<2xi32>, %b: i32, %c: i8) {
  %0 = tosa.apply_scale %a, %b, %c {rounding_mode = SINGLE_ROUND} : (tensor<2xi32>, i32, i8) -> i32
  return
}

// -----

func.func @part_of_a_block(%a: tensor<40xf32>) {
  %0:2 = tosa.cast_to_block_scaled %a {block_size = BLOCK_SIZE_32}
    : (tensor<40xf32>) -> (tensor<40xf8E5M2>, tensor<1xf8E8M0FNU>)
  return
}

// -----

func.func @few_scales(%a: tensor<64xf8E5M2>, %b: tensor<1xf8E8M0FNU>) {
  %0 = tosa.cast_from_block_scaled %a, %b {block_size = BLOCK_SIZE_32}
    : (tensor<64xf8E5M2>, tensor<1xf8E8M0FNU>) -> tensor<64xf32>
  return
}
