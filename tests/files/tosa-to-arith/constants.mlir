// RUN: stepdown-opt --split-input-file --tosa-to-arith

func.func @plain() -> tensor<2xf32> {
  %0 = "tosa.const"() <{values = dense<[1.0, 2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @other_ops_fold_on_the_way() -> tensor<2xi32> {
  %0 = "tosa.const"() <{values = dense<3> : tensor<2xi32>}> : () -> tensor<2xi32>
  %1 = tosa.add %0, %0 : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %1 : tensor<2xi32>
}

// -----

func.func @quantized() -> tensor<2x!quant.uniform<i8:f32, 0.5>> {
  %0 = "tosa.const"() <{values = dense<3> : tensor<2xi8>}> : () -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return %0 : tensor<2x!quant.uniform<i8:f32, 0.5>>
}

// -----

func.func @scaling_stays(%v: i32, %s: i8) -> i32 {
  %0 = tosa.apply_scale %v, %v, %s {rounding_mode = SINGLE_ROUND} : (i32, i32, i8) -> i32
  return %0 : i32
}

// -----

func.func @quantized_elements_are_no_numbers() -> tensor<2x!quant.uniform<i8:f32, 0.5>> {
  %0 = "tosa.const"() <{values = dense<[1.5, -2.0]> : tensor<2x!quant.uniform<i8:f32, 0.5>>}> : () -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return %0 : tensor<2x!quant.uniform<i8:f32, 0.5>>
}
