// RUN: stepdown-opt --split-input-file --as-mlir-22

func.func @size_of_zero(%a: tensor<0xf32>) {
  %0 = tosa.abs %a : (tensor<0xf32>) -> tensor<0xf32>
  return
}

// -----

func.func @signed_integers(%a: tensor<2xsi8>) {
  %0 = tosa.abs %a : (tensor<2xsi8>) -> tensor<2xsi8>
  return
}

// -----

func.func @other_shape(%a: tensor<2xf32>) {
  %0 = tosa.abs %a : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @other_element(%a: tensor<2xf32>) {
  %0 = tosa.exp %a : (tensor<2xf32>) -> tensor<2xf16>
  return
}

// -----

func.func @sine_of_integers(%a: tensor<2xi32>) {
  %0 = tosa.sin %a : (tensor<2xi32>) -> tensor<2xi32>
  return
}

// -----

func.func @narrow_division(%a: tensor<2xi8>, %b: tensor<2xi8>) {
  %0 = tosa.intdiv %a, %b : (tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @other_ranks(%a: tensor<2x3xf32>, %b: tensor<3xf32>) {
  %0 = tosa.add %a, %b : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @no_broadcast(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  %0 = tosa.add %a, %b : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @wrong_result(%a: tensor<2x1xf32>, %b: tensor<1x3xf32>) {
  %0 = tosa.add %a, %b : (tensor<2x1xf32>, tensor<1x3xf32>) -> tensor<2x1xf32>
  return
}

// -----

func.func @mixed_elements(%a: tensor<2xf32>, %b: tensor<2xi32>) {
  %0 = tosa.sub %a, %b : (tensor<2xf32>, tensor<2xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @mixed_comparison(%a: tensor<2xf32>, %b: tensor<2xf16>) {
  %0 = tosa.greater %a, %b : (tensor<2xf32>, tensor<2xf16>) -> tensor<2xi1>
  return
}

// -----

func.func @comparison_gives_floats(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  %0 = tosa.equal %a, %b : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @mixed_choices(%a: tensor<2xi1>, %b: tensor<2xf32>, %c: tensor<2xi32>) {
  %0 = tosa.select %a, %b, %c : (tensor<2xi1>, tensor<2xf32>, tensor<2xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @narrow_product(%a: tensor<2xi16>, %b: tensor<2xi16>, %c: tensor<1xi8>) {
  %0 = tosa.mul %a, %b, %c : (tensor<2xi16>, tensor<2xi16>, tensor<1xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @integer_product_of_floats(%a: tensor<2xf32>, %b: tensor<2xf32>, %c: tensor<1xi8>) {
  %0 = tosa.mul %a, %b, %c : (tensor<2xf32>, tensor<2xf32>, tensor<1xi8>) -> tensor<2xi32>
  return
}

// -----

func.func @shifted_floats(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  %c = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.mul %a, %b, %c : (tensor<2xf32>, tensor<2xf32>, tensor<1xi8>) -> tensor<2xf32>
  return
}

// -----

func.func @product_of_other_rank(%a: tensor<2xf32>, %b: tensor<2xf32>, %c: tensor<1xi8>) {
  %0 = tosa.mul %a, %b, %c : (tensor<2xf32>, tensor<2xf32>, tensor<1xi8>) -> tensor<1x2xf32>
  return
}

// -----

func.func @shift_of_rank_0(%a: tensor<2xi32>, %b: tensor<2xi32>, %c: tensor<i8>) {
  %0 = tosa.mul %a, %b, %c : (tensor<2xi32>, tensor<2xi32>, tensor<i8>) -> tensor<2xi32>
  return
}

// -----

func.func @zero_point_type(%a: tensor<2xi8>, %b: tensor<1xi16>, %c: tensor<1xi8>) {
  %0 = tosa.negate %a, %b, %c : (tensor<2xi8>, tensor<1xi16>, tensor<1xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @zero_point_value(%a: tensor<2xi16>, %c: tensor<1xi16>) {
  %b = "tosa.const"() <{values = dense<3> : tensor<1xi16>}> : () -> tensor<1xi16>
  %0 = tosa.negate %a, %b, %c : (tensor<2xi16>, tensor<1xi16>, tensor<1xi16>) -> tensor<2xi16>
  return
}

// -----

func.func @bound_type(%a: tensor<2xi8>) {
  %0 = tosa.clamp %a {min_val = 0 : i32, max_val = 6 : i32} : (tensor<2xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @bound_nan(%a: tensor<2xf32>) {
  %0 = tosa.clamp %a {min_val = 0.0 : f32, max_val = 0x7FC00000 : f32} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @bound_order(%a: tensor<2xi8>) {
  %0 = tosa.clamp %a {min_val = 6 : i8, max_val = -6 : i8} : (tensor<2xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @table_fixes_a_size(%a: tensor<?xi8>, %b: tensor<256xi8>) {
  %0 = tosa.table %a, %b : (tensor<?xi8>, tensor<256xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @unknown_nan_mode(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  %0 = tosa.maximum %a, %b {nan_mode = IGNORED} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}
