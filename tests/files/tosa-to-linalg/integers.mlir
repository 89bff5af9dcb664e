// RUN: stepdown-opt --split-input-file --pass-pipeline='builtin.module(func.func(tosa-to-linalg))'

func.func @abs(%a: tensor<3xi32>) -> tensor<3xi32> {
  %r = tosa.abs %a : (tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @bitwise_not(%a: tensor<3xi32>) -> tensor<3xi32> {
  %r = tosa.bitwise_not %a : (tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @clz(%a: tensor<3xi32>) -> tensor<3xi32> {
  %r = tosa.clz %a : (tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @add(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %r = tosa.add %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @sub(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %r = tosa.sub %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @intdiv(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %r = tosa.intdiv %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @maximum(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %r = tosa.maximum %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @minimum(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %r = tosa.minimum %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @bitwise_and(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %r = tosa.bitwise_and %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @bitwise_or(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %r = tosa.bitwise_or %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @bitwise_xor(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %r = tosa.bitwise_xor %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @logical_left_shift(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %r = tosa.logical_left_shift %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @logical_right_shift(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %r = tosa.logical_right_shift %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @equal(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi1> {
  %r = tosa.equal %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi1>
  return %r : tensor<3xi1>
}

// -----

func.func @greater(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi1> {
  %r = tosa.greater %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi1>
  return %r : tensor<3xi1>
}

// -----

func.func @greater_equal(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi1> {
  %r = tosa.greater_equal %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi1>
  return %r : tensor<3xi1>
}

// -----

func.func @logical_and(%a: tensor<3xi1>, %b: tensor<3xi1>) -> tensor<3xi1> {
  %r = tosa.logical_and %a, %b : (tensor<3xi1>, tensor<3xi1>) -> tensor<3xi1>
  return %r : tensor<3xi1>
}

// -----

func.func @logical_or(%a: tensor<3xi1>, %b: tensor<3xi1>) -> tensor<3xi1> {
  %r = tosa.logical_or %a, %b : (tensor<3xi1>, tensor<3xi1>) -> tensor<3xi1>
  return %r : tensor<3xi1>
}

// -----

func.func @logical_xor(%a: tensor<3xi1>, %b: tensor<3xi1>) -> tensor<3xi1> {
  %r = tosa.logical_xor %a, %b : (tensor<3xi1>, tensor<3xi1>) -> tensor<3xi1>
  return %r : tensor<3xi1>
}

// -----

func.func @logical_not(%a: tensor<3xi1>) -> tensor<3xi1> {
  %r = tosa.logical_not %a : (tensor<3xi1>) -> tensor<3xi1>
  return %r : tensor<3xi1>
}

// -----

func.func @shift_right(%a: tensor<3xi8>, %b: tensor<3xi8>) -> tensor<3xi8> {
  %r = tosa.arithmetic_right_shift %a, %b {round = false} : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
  return %r : tensor<3xi8>
}

// -----

func.func @shift_right_rounding(%a: tensor<3xi8>, %b: tensor<3xi8>) -> tensor<3xi8> {
  %r = tosa.arithmetic_right_shift %a, %b {round = true} : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
  return %r : tensor<3xi8>
}

// -----

func.func @mul_widening(%a: tensor<3xi8>, %b: tensor<3xi8>) -> tensor<3xi32> {
  %c = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.mul %a, %b, %c : (tensor<3xi8>, tensor<3xi8>, tensor<1xi8>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @mul_shifted(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %c = "tosa.const"() <{values = dense<5> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.mul %a, %b, %c : (tensor<3xi32>, tensor<3xi32>, tensor<1xi8>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @mul_shifted_at_run_time(%a: tensor<2x3xi16>, %b: tensor<2x3xi16>, %c: tensor<1xi8>) -> tensor<2x3xi32> {
  %r = tosa.mul %a, %b, %c : (tensor<2x3xi16>, tensor<2x3xi16>, tensor<1xi8>) -> tensor<2x3xi32>
  return %r : tensor<2x3xi32>
}

// -----

func.func @negate_with_zero_points(%a: tensor<3xi8>) -> tensor<3xi8> {
  %b = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %c = "tosa.const"() <{values = dense<-9> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.negate %a, %b, %c : (tensor<3xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3xi8>
  return %r : tensor<3xi8>
}

// -----

func.func @negate_i32(%a: tensor<3xi32>) -> tensor<3xi32> {
  %b = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %c = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %r = tosa.negate %a, %b, %c : (tensor<3xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @negate_at_run_time(%a: tensor<3xi8>, %b: tensor<1xi8>, %c: tensor<1xi8>) -> tensor<3xi8> {
  %r = tosa.negate %a, %b, %c : (tensor<3xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3xi8>
  return %r : tensor<3xi8>
}

// -----

// MLIR 22: crashes
func.func @negate_with_one_known_zero_point(%a: tensor<2x3xi8>, %c: tensor<1xi8>) -> tensor<2x3xi8> {
  %b = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.negate %a, %b, %c : (tensor<2x3xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2x3xi8>
  return %r : tensor<2x3xi8>
}

// -----

func.func @clamp(%a: tensor<3xi8>) -> tensor<3xi8> {
  %r = tosa.clamp %a {min_val = -5 : i8, max_val = 100 : i8} : (tensor<3xi8>) -> tensor<3xi8>
  return %r : tensor<3xi8>
}

// -----

func.func @clamp_unsigned(%a: tensor<3xui8>) -> tensor<3xui8> {
  %r = tosa.clamp %a {min_val = 3 : ui8, max_val = 200 : ui8} : (tensor<3xui8>) -> tensor<3xui8>
  return %r : tensor<3xui8>
}

// -----

func.func @add_unsigned(%a: tensor<3xui8>, %b: tensor<3xui8>) -> tensor<3xui8> {
  %r = tosa.add %a, %b : (tensor<3xui8>, tensor<3xui8>) -> tensor<3xui8>
  return %r : tensor<3xui8>
}
