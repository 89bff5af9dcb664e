// RUN: stepdown-opt --split-input-file --pass-pipeline='builtin.module(func.func(tosa-to-linalg))'

func.func @unranked_input(%a: tensor<*xf32>) -> tensor<*xf32> {
  %r = tosa.abs %a : (tensor<*xf32>) -> tensor<*xf32>
  return %r : tensor<*xf32>
}

// -----

func.func @unranked_result(%a: tensor<4x8xf32>) -> tensor<*xf32> {
  %r = tosa.reduce_sum %a {axis = 0 : i32} : (tensor<4x8xf32>) -> tensor<*xf32>
  return %r : tensor<*xf32>
}

// -----

func.func @quantized(%a: tensor<3x!quant.uniform<i8:f32, 0.5>>, %b: tensor<3x!quant.uniform<i8:f32, 0.5>>) -> tensor<3x!quant.uniform<i8:f32, 0.5>> {
  %r = tosa.add %a, %b : (tensor<3x!quant.uniform<i8:f32, 0.5>>, tensor<3x!quant.uniform<i8:f32, 0.5>>) -> tensor<3x!quant.uniform<i8:f32, 0.5>>
  return %r : tensor<3x!quant.uniform<i8:f32, 0.5>>
}

// -----

func.func @unsigned_comparison(%a: tensor<3xui8>, %b: tensor<3xui8>) -> tensor<3xui8> {
  %r = tosa.maximum %a, %b : (tensor<3xui8>, tensor<3xui8>) -> tensor<3xui8>
  return %r : tensor<3xui8>
}

// -----

func.func @float_only(%a: tensor<3xi32>) -> tensor<3xi32> {
  %r = tosa.exp %a : (tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @job_of_another_pass(%a: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %r = tosa.transpose %a {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return %r : tensor<3x2xf32>
}

// -----

func.func @inexact_rounding(%a: tensor<2xi8>) -> tensor<2xi8> {
  %b = "tosa.const"() <{values = dense<9> : tensor<1xi32>}> : () -> tensor<1xi32>
  %c = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %d = "tosa.const"() <{values = dense<4> : tensor<1xi8>}> : () -> tensor<1xi8>
  %e = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.rescale %a, %b, %c, %d, %e {rounding_mode = INEXACT_ROUND, scale32 = true, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  return %r : tensor<2xi8>
}

// -----

func.func @two_unknown_sizes(%a: tensor<?x?xi8>) -> tensor<?x?xi8> {
  %b = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.tile %a, %b : (tensor<?x?xi8>, !tosa.shape<2>) -> tensor<?x?xi8>
  return %r : tensor<?x?xi8>
}

// -----

func.func @dynamic_image(%a: tensor<1x?x4x2xf32>) -> tensor<1x?x10x2xf32> {
  %b = tosa.const_shape {values = dense<[2, 1, 3, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %d = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %a, %b, %c, %d {mode = BILINEAR} : (tensor<1x?x4x2xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x?x10x2xf32>
  return %r : tensor<1x?x10x2xf32>
}

// -----

// MLIR 22: builds invalid IR
func.func @table_of_other_types(%a: tensor<3xi32>, %b: tensor<256xi32>) -> tensor<3xi32> {
  %r = tosa.table %a, %b : (tensor<3xi32>, tensor<256xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

// MLIR 22: builds invalid IR
func.func @rescale_to_another_shape(%a: tensor<2xi8>, %m: tensor<1xi32>, %s: tensor<1xi8>, %z: tensor<1xi8>) -> tensor<2x1xi8> {
  %r = tosa.rescale %a, %m, %s, %z, %z {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<2xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2x1xi8>
  return %r : tensor<2x1xi8>
}

// -----

// MLIR 22: builds invalid IR
func.func @tile_into_too_many_rows(%a: tensor<1x2xi8>) -> tensor<9x?xi8> {
  %m = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.tile %a, %m : (tensor<1x2xi8>, !tosa.shape<2>) -> tensor<9x?xi8>
  return %r : tensor<9x?xi8>
}

// -----

// MLIR 22: rewrites it all the same
func.func @no_bits(%a: tensor<3xi1>) -> tensor<3xi0> {
  %r = tosa.cast %a : (tensor<3xi1>) -> tensor<3xi0>
  return %r : tensor<3xi0>
}

// -----

// MLIR 22: builds invalid IR
func.func @resize_to_more_channels(%a: tensor<1x1x1x1xi8>) -> tensor<1x3x3x2xi8> {
  %scale = tosa.const_shape {values = dense<1> : tensor<4xindex>} : () -> !tosa.shape<4>
  %none = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %a, %scale, %none, %none {mode = NEAREST_NEIGHBOR} : (tensor<1x1x1x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x3x3x2xi8>
  return %r : tensor<1x3x3x2xi8>
}
