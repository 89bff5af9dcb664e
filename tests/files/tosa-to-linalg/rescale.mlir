// RUN: stepdown-opt --split-input-file --pass-pipeline='builtin.module(func.func(tosa-to-linalg))'

func.func @per_tensor(%a: tensor<2xi32>) -> tensor<2xi8> {
  %b = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %c = "tosa.const"() <{values = dense<35> : tensor<1xi8>}> : () -> tensor<1xi8>
  %d = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %e = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.rescale %a, %b, %c, %d, %e {rounding_mode = DOUBLE_ROUND, scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<2xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<2xi8>
  return %r : tensor<2xi8>
}

// -----

func.func @small_shifts_round_once(%a: tensor<2xi8>) -> tensor<2xi32> {
  %b = "tosa.const"() <{values = dense<9> : tensor<1xi32>}> : () -> tensor<1xi32>
  %c = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %d = "tosa.const"() <{values = dense<4> : tensor<1xi8>}> : () -> tensor<1xi8>
  %e = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %r = tosa.rescale %a, %b, %c, %d, %e {rounding_mode = DOUBLE_ROUND, scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// -----

func.func @per_channel_unsigned(%a: tensor<?x2xui8>) -> tensor<?x2xui8> {
  %b = "tosa.const"() <{values = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %c = "tosa.const"() <{values = dense<[33, 3]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %d = "tosa.const"() <{values = dense<-3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %e = "tosa.const"() <{values = dense<5> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.rescale %a, %b, %c, %d, %e {rounding_mode = SINGLE_ROUND, scale32 = true, per_channel = true, input_unsigned = true, output_unsigned = true} : (tensor<?x2xui8>, tensor<2xi32>, tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<?x2xui8>
  return %r : tensor<?x2xui8>
}

// -----

func.func @from_i48_with_a_huge_shift(%a: tensor<2xi48>) -> tensor<2xi32> {
  %b = "tosa.const"() <{values = dense<7> : tensor<1xi16>}> : () -> tensor<1xi16>
  %c = "tosa.const"() <{values = dense<70> : tensor<1xi8>}> : () -> tensor<1xi8>
  %d = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
  %e = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %r = tosa.rescale %a, %b, %c, %d, %e {rounding_mode = SINGLE_ROUND, scale32 = false, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<2xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// -----

func.func @at_run_time(%a: tensor<3x2xi8>, %b: tensor<1xi32>, %c: tensor<1xi8>, %d: tensor<1xi8>, %e: tensor<1xi8>) -> tensor<3x2xi8> {
  %r = tosa.rescale %a, %b, %c, %d, %e {rounding_mode = DOUBLE_ROUND, scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<3x2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3x2xi8>
  return %r : tensor<3x2xi8>
}

// -----

func.func @per_channel_at_run_time(%a: tensor<3x2xi8>, %b: tensor<2xi16>, %c: tensor<2xi8>, %d: tensor<1xi8>, %e: tensor<1xi16>) -> tensor<3x2xi16> {
  %r = tosa.rescale %a, %b, %c, %d, %e {rounding_mode = SINGLE_ROUND, scale32 = false, per_channel = true, input_unsigned = true, output_unsigned = true} : (tensor<3x2xi8>, tensor<2xi16>, tensor<2xi8>, tensor<1xi8>, tensor<1xi16>) -> tensor<3x2xi16>
  return %r : tensor<3x2xi16>
}

// -----

func.func @only_the_shift_is_constant(%a: tensor<2xi8>, %b: tensor<1xi32>) -> tensor<2xi8> {
  %c = "tosa.const"() <{values = dense<9> : tensor<1xi8>}> : () -> tensor<1xi8>
  %d = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.rescale %a, %b, %c, %d, %d {rounding_mode = DOUBLE_ROUND, scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  return %r : tensor<2xi8>
}

// -----

// MLIR 22: crashes
func.func @rank_0_with_dynamic_factors(%a: tensor<i8>, %m: tensor<?xi32>, %s: tensor<?xi8>, %z: tensor<1xi8>) -> tensor<i8> {
  %r = tosa.rescale %a, %m, %s, %z, %z {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<i8>, tensor<?xi32>, tensor<?xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<i8>
  return %r : tensor<i8>
}
