// OP: tosa.abs
// ALSO: absolute
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @abs(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %result = tosa.abs %x
    : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.add
// ALSO: bias_add AddV2 plus
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @add(%x: tensor<2x3xf32>, %y: tensor<1x3xf32>)
    -> tensor<2x3xf32> {
  // The one row of %y is used for both rows of %x.
  %result = tosa.add %x, %y
    : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.add_shape
// PIPELINE: builtin.module(func.func(canonicalize))
func.func @add_shape(%x: tensor<54xf32>) -> tensor<9x6xf32> {
  %a = tosa.const_shape {values = dense<[7, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %b = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %shape = tosa.add_shape %a, %b
    : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %result = tosa.reshape %x, %shape
    : (tensor<54xf32>, !tosa.shape<2>) -> tensor<9x6xf32>
  return %result : tensor<9x6xf32>
}

// -----
// OP: tosa.apply_scale
// PIPELINE: builtin.module(func.func(tosa-to-arith{include-apply-rescale=true}))
func.func @apply_scale(%x: i32, %multiplier: i32, %shift: i8) -> i32 {
  %result = tosa.apply_scale %x, %multiplier, %shift
    {rounding_mode = SINGLE_ROUND}
    : (i32, i32, i8) -> i32
  return %result : i32
}

// -----
// OP: tosa.argmax
// ALSO: argmin
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @argmax(%x: tensor<2x3xf32>) -> tensor<2xi32> {
  %result = tosa.argmax %x {axis = 1 : i32}
    : (tensor<2x3xf32>) -> tensor<2xi32>
  return %result : tensor<2xi32>
}

// -----
// OP: tosa.arithmetic_right_shift
// ALSO: right_shift
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @arithmetic_right_shift(%x: tensor<4xi32>,
                                  %by: tensor<4xi32>)
    -> tensor<4xi32> {
  %result = tosa.arithmetic_right_shift %x, %by {round = true}
    : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %result : tensor<4xi32>
}

// -----
// OP: tosa.avg_pool2d
// ALSO: AveragePool AveragePooling2D average_pool_2d GlobalAveragePool adaptive_avg_pool2d
// PIPELINE: builtin.module(func.func(tosa-to-linalg-named))
func.func @avg_pool2d(%image: tensor<1x4x4x1xf32>)
    -> tensor<1x2x2x1xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %result = tosa.avg_pool2d %image, %zero, %zero
    {acc_type = f32,
     kernel = array<i64: 2, 2>,
     stride = array<i64: 2, 2>,
     pad = array<i64: 0, 0, 0, 0>}
    : (tensor<1x4x4x1xf32>, tensor<1xf32>, tensor<1xf32>)
    -> tensor<1x2x2x1xf32>
  return %result : tensor<1x2x2x1xf32>
}

// -----
// OP: tosa.bitwise_and
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @bitwise_and(%x: tensor<2x3xi32>, %y: tensor<2x3xi32>)
    -> tensor<2x3xi32> {
  %result = tosa.bitwise_and %x, %y
    : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  return %result : tensor<2x3xi32>
}

// -----
// OP: tosa.bitwise_not
// ALSO: invert
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @bitwise_not(%x: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %result = tosa.bitwise_not %x
    : (tensor<2x3xi32>) -> tensor<2x3xi32>
  return %result : tensor<2x3xi32>
}

// -----
// OP: tosa.bitwise_or
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @bitwise_or(%x: tensor<2x3xi32>, %y: tensor<2x3xi32>)
    -> tensor<2x3xi32> {
  %result = tosa.bitwise_or %x, %y
    : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  return %result : tensor<2x3xi32>
}

// -----
// OP: tosa.bitwise_xor
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @bitwise_xor(%x: tensor<2x3xi32>, %y: tensor<2x3xi32>)
    -> tensor<2x3xi32> {
  %result = tosa.bitwise_xor %x, %y
    : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  return %result : tensor<2x3xi32>
}

// -----
// OP: tosa.cast
// ALSO: astype convert quantize dequantize
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @cast(%x: tensor<4xf32>) -> tensor<4xi8> {
  // Rounds to the nearest integer, and saturates.
  %result = tosa.cast %x
    : (tensor<4xf32>) -> tensor<4xi8>
  return %result : tensor<4xi8>
}

// -----
// OP: tosa.cast_from_block_scaled
// PIPELINE:
func.func @cast_from_block_scaled(%data: tensor<2x32xf8E4M3FN>,
                                  %scale: tensor<2x1xf8E8M0FNU>)
    -> tensor<2x32xf32> {
  %result = tosa.cast_from_block_scaled %data, %scale
    {block_size = BLOCK_SIZE_32}
    : (tensor<2x32xf8E4M3FN>, tensor<2x1xf8E8M0FNU>) -> tensor<2x32xf32>
  return %result : tensor<2x32xf32>
}

// -----
// OP: tosa.cast_to_block_scaled
// PIPELINE:
func.func @cast_to_block_scaled(%x: tensor<2x32xf32>)
    -> (tensor<2x32xf8E4M3FN>, tensor<2x1xf8E8M0FNU>) {
  %data, %scale = tosa.cast_to_block_scaled %x {block_size = BLOCK_SIZE_32}
    : (tensor<2x32xf32>)
    -> (tensor<2x32xf8E4M3FN>, tensor<2x1xf8E8M0FNU>)
  return %data, %scale : tensor<2x32xf8E4M3FN>, tensor<2x1xf8E8M0FNU>
}

// -----
// OP: tosa.ceil
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @ceil(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %result = tosa.ceil %x
    : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.clamp
// ALSO: relu relu6 clip clip_by_value hardtanh hard_sigmoid hard_swish
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @clamp(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  // ReLU6.
  %result = tosa.clamp %x {min_val = 0.0 : f32, max_val = 6.0 : f32}
    : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.clz
// ALSO: count_leading_zeros
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @clz(%x: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %result = tosa.clz %x
    : (tensor<2x3xi32>) -> tensor<2x3xi32>
  return %result : tensor<2x3xi32>
}

// -----
// OP: tosa.concat
// ALSO: cat concatenate concatenation stack pack
// PIPELINE: builtin.module(func.func(tosa-to-tensor))
func.func @concat(%x: tensor<2x3xf32>, %y: tensor<1x3xf32>)
    -> tensor<3x3xf32> {
  %result = tosa.concat %x, %y {axis = 0 : i32}
    : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<3x3xf32>
  return %result : tensor<3x3xf32>
}

// -----
// OP: tosa.concat_shape
// PIPELINE: builtin.module(func.func(canonicalize))
func.func @concat_shape(%x: tensor<24xf32>) -> tensor<2x3x4xf32> {
  %a = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %b = tosa.const_shape {values = dense<[3, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %shape = tosa.concat_shape %a, %b
    : (!tosa.shape<1>, !tosa.shape<2>) -> !tosa.shape<3>
  %result = tosa.reshape %x, %shape
    : (tensor<24xf32>, !tosa.shape<3>) -> tensor<2x3x4xf32>
  return %result : tensor<2x3x4xf32>
}

// -----
// OP: tosa.cond_if
// ALSO: if cond
// PIPELINE: builtin.module(func.func(tosa-to-scf))
func.func @cond_if(%go: tensor<i1>, %x: tensor<4xf32>)
    -> tensor<4xf32> {
  %result = tosa.cond_if %go : tensor<i1> -> tensor<4xf32> {
    %size = tosa.abs %x : (tensor<4xf32>) -> tensor<4xf32>
    tosa.yield %size : tensor<4xf32>
  } else {
    tosa.yield %x : tensor<4xf32>
  }
  return %result : tensor<4xf32>
}

// -----
// OP: tosa.const
// ALSO: constant weights
// PIPELINE: builtin.module(func.func(tosa-to-arith))
func.func @const() -> tensor<3xf32> {
  %result = "tosa.const"() <{values = dense<[0.5, 1.0, 2.0]> : tensor<3xf32>}> : () -> tensor<3xf32>
  return %result : tensor<3xf32>
}

// -----
// OP: tosa.const_shape
// PIPELINE: builtin.module(func.func(tosa-to-tensor,canonicalize))
func.func @const_shape(%x: tensor<6xf32>) -> tensor<2x3xf32> {
  %shape = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %result = tosa.reshape %x, %shape
    : (tensor<6xf32>, !tosa.shape<2>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.conv2d
// ALSO: convolution conv1d fully_connected
// PIPELINE: builtin.module(func.func(tosa-to-linalg-named))
func.func @conv2d(%image: tensor<1x5x5x1xf32>,
                  %filters: tensor<2x3x3x1xf32>,
                  %bias: tensor<2xf32>)
    -> tensor<1x3x3x2xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %result = tosa.conv2d %image, %filters, %bias, %zero, %zero
    {acc_type = f32,
     pad = array<i64: 0, 0, 0, 0>,
     stride = array<i64: 1, 1>,
     dilation = array<i64: 1, 1>}
    : (tensor<1x5x5x1xf32>,
       tensor<2x3x3x1xf32>,
       tensor<2xf32>,
       tensor<1xf32>,
       tensor<1xf32>)
    -> tensor<1x3x3x2xf32>
  return %result : tensor<1x3x3x2xf32>
}

// -----
// OP: tosa.conv3d
// ALSO: Convolution3D
// PIPELINE: builtin.module(func.func(tosa-to-linalg-named))
func.func @conv3d(%image: tensor<1x3x3x3x1xf32>,
                  %filters: tensor<2x2x2x2x1xf32>,
                  %bias: tensor<2xf32>)
    -> tensor<1x2x2x2x2xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %result = tosa.conv3d %image, %filters, %bias, %zero, %zero
    {acc_type = f32,
     pad = array<i64: 0, 0, 0, 0, 0, 0>,
     stride = array<i64: 1, 1, 1>,
     dilation = array<i64: 1, 1, 1>}
    : (tensor<1x3x3x3x1xf32>,
       tensor<2x2x2x2x1xf32>,
       tensor<2xf32>,
       tensor<1xf32>,
       tensor<1xf32>)
    -> tensor<1x2x2x2x2xf32>
  return %result : tensor<1x2x2x2x2xf32>
}

// -----
// OP: tosa.cos
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @cos(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %result = tosa.cos %x
    : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.custom
// PIPELINE:
func.func @custom(%x: tensor<4xf32>) -> tensor<4xf32> {
  %result = tosa.custom %x
    {operator_name = "mish",
     domain_name = "example",
     implementation_attrs = ""}
    : (tensor<4xf32>) -> tensor<4xf32>
  return %result : tensor<4xf32>
}

// -----
// OP: tosa.depthwise_conv2d
// ALSO: DepthwiseConv2dNative SeparableConv2D
// PIPELINE: builtin.module(func.func(tosa-to-linalg-named))
func.func @depthwise_conv2d(%image: tensor<1x5x5x2xf32>,
                            %filters: tensor<3x3x2x1xf32>,
                            %bias: tensor<2xf32>)
    -> tensor<1x3x3x2xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %result = tosa.depthwise_conv2d %image, %filters, %bias, %zero, %zero
    {acc_type = f32,
     pad = array<i64: 0, 0, 0, 0>,
     stride = array<i64: 1, 1>,
     dilation = array<i64: 1, 1>}
    : (tensor<1x5x5x2xf32>,
       tensor<3x3x2x1xf32>,
       tensor<2xf32>,
       tensor<1xf32>,
       tensor<1xf32>)
    -> tensor<1x3x3x2xf32>
  return %result : tensor<1x3x3x2xf32>
}

// -----
// OP: tosa.dim
// ALSO: shape size
// PIPELINE:
func.func @dim(%x: tensor<6xf32>) -> tensor<6xf32> {
  %shape = tosa.dim %x {axis = 0 : i32} : (tensor<6xf32>) -> !tosa.shape<1>
  %result = tosa.reshape %x, %shape
    : (tensor<6xf32>, !tosa.shape<1>) -> tensor<6xf32>
  return %result : tensor<6xf32>
}

// -----
// OP: tosa.div_ceil_shape
// PIPELINE: builtin.module(func.func(canonicalize))
func.func @div_ceil_shape(%x: tensor<8xf32>) -> tensor<4x2xf32> {
  %a = tosa.const_shape {values = dense<[7, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %b = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %shape = tosa.div_ceil_shape %a, %b
    : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %result = tosa.reshape %x, %shape
    : (tensor<8xf32>, !tosa.shape<2>) -> tensor<4x2xf32>
  return %result : tensor<4x2xf32>
}

// -----
// OP: tosa.div_floor_shape
// PIPELINE: builtin.module(func.func(canonicalize))
func.func @div_floor_shape(%x: tensor<6xf32>) -> tensor<3x2xf32> {
  %a = tosa.const_shape {values = dense<[7, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %b = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %shape = tosa.div_floor_shape %a, %b
    : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %result = tosa.reshape %x, %shape
    : (tensor<6xf32>, !tosa.shape<2>) -> tensor<3x2xf32>
  return %result : tensor<3x2xf32>
}

// -----
// OP: tosa.equal
// ALSO: eq not_equal
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @equal(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>)
    -> tensor<2x3xi1> {
  %result = tosa.equal %x, %y
    : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
  return %result : tensor<2x3xi1>
}

// -----
// OP: tosa.erf
// ALSO: gelu
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @erf(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %result = tosa.erf %x
    : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.exp
// ALSO: softmax elu
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @exp(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %result = tosa.exp %x
    : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.exp2_shape
// PIPELINE: builtin.module(func.func(canonicalize))
func.func @exp2_shape(%x: tensor<16xf32>) -> tensor<2x8xf32> {
  %a = tosa.const_shape {values = dense<[1, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %shape = tosa.exp2_shape %a
    : (!tosa.shape<2>) -> !tosa.shape<2>
  %result = tosa.reshape %x, %shape
    : (tensor<16xf32>, !tosa.shape<2>) -> tensor<2x8xf32>
  return %result : tensor<2x8xf32>
}

// -----
// OP: tosa.fft2d
// ALSO: fft fft2
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @fft2d(%real: tensor<1x2x4xf32>,
                 %imaginary: tensor<1x2x4xf32>)
    -> (tensor<1x2x4xf32>, tensor<1x2x4xf32>) {
  %re, %im = tosa.fft2d %real, %imaginary {inverse = false}
    : (tensor<1x2x4xf32>, tensor<1x2x4xf32>)
    -> (tensor<1x2x4xf32>, tensor<1x2x4xf32>)
  return %re, %im : tensor<1x2x4xf32>, tensor<1x2x4xf32>
}

// -----
// OP: tosa.floor
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @floor(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %result = tosa.floor %x
    : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.gather
// ALSO: embedding index_select take
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @gather(%rows: tensor<1x5x3xf32>, %picks: tensor<1x2xi32>)
    -> tensor<1x2x3xf32> {
  %result = tosa.gather %rows, %picks
    : (tensor<1x5x3xf32>, tensor<1x2xi32>) -> tensor<1x2x3xf32>
  return %result : tensor<1x2x3xf32>
}

// -----
// OP: tosa.greater
// ALSO: gt less lt
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @greater(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>)
    -> tensor<2x3xi1> {
  %result = tosa.greater %x, %y
    : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
  return %result : tensor<2x3xi1>
}

// -----
// OP: tosa.greater_equal
// ALSO: ge less_equal le
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @greater_equal(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>)
    -> tensor<2x3xi1> {
  %result = tosa.greater_equal %x, %y
    : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
  return %result : tensor<2x3xi1>
}

// -----
// OP: tosa.identity
// ALSO: clone dropout
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @identity(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %result = tosa.identity %x
    : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.intdiv
// ALSO: div floor_div
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @intdiv(%x: tensor<2x3xi32>, %y: tensor<2x3xi32>)
    -> tensor<2x3xi32> {
  %result = tosa.intdiv %x, %y
    : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  return %result : tensor<2x3xi32>
}

// -----
// OP: tosa.log
// ALSO: log_softmax softplus
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @log(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %result = tosa.log %x
    : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.log2_ceil_shape
// PIPELINE: builtin.module(func.func(canonicalize))
func.func @log2_ceil_shape(%x: tensor<6xf32>) -> tensor<3x2xf32> {
  %a = tosa.const_shape {values = dense<[5, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %shape = tosa.log2_ceil_shape %a
    : (!tosa.shape<2>) -> !tosa.shape<2>
  %result = tosa.reshape %x, %shape
    : (tensor<6xf32>, !tosa.shape<2>) -> tensor<3x2xf32>
  return %result : tensor<3x2xf32>
}

// -----
// OP: tosa.log2_floor_shape
// PIPELINE: builtin.module(func.func(canonicalize))
func.func @log2_floor_shape(%x: tensor<6xf32>) -> tensor<2x3xf32> {
  %a = tosa.const_shape {values = dense<[5, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %shape = tosa.log2_floor_shape %a
    : (!tosa.shape<2>) -> !tosa.shape<2>
  %result = tosa.reshape %x, %shape
    : (tensor<6xf32>, !tosa.shape<2>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.logical_and
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @logical_and(%x: tensor<2x3xi1>, %y: tensor<2x3xi1>)
    -> tensor<2x3xi1> {
  %result = tosa.logical_and %x, %y
    : (tensor<2x3xi1>, tensor<2x3xi1>) -> tensor<2x3xi1>
  return %result : tensor<2x3xi1>
}

// -----
// OP: tosa.logical_left_shift
// ALSO: left_shift
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @logical_left_shift(%x: tensor<2x3xi32>,
                              %y: tensor<2x3xi32>)
    -> tensor<2x3xi32> {
  %result = tosa.logical_left_shift %x, %y
    : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  return %result : tensor<2x3xi32>
}

// -----
// OP: tosa.logical_not
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @logical_not(%x: tensor<2x3xi1>) -> tensor<2x3xi1> {
  %result = tosa.logical_not %x
    : (tensor<2x3xi1>) -> tensor<2x3xi1>
  return %result : tensor<2x3xi1>
}

// -----
// OP: tosa.logical_or
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @logical_or(%x: tensor<2x3xi1>, %y: tensor<2x3xi1>)
    -> tensor<2x3xi1> {
  %result = tosa.logical_or %x, %y
    : (tensor<2x3xi1>, tensor<2x3xi1>) -> tensor<2x3xi1>
  return %result : tensor<2x3xi1>
}

// -----
// OP: tosa.logical_right_shift
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @logical_right_shift(%x: tensor<2x3xi32>,
                               %y: tensor<2x3xi32>)
    -> tensor<2x3xi32> {
  %result = tosa.logical_right_shift %x, %y
    : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  return %result : tensor<2x3xi32>
}

// -----
// OP: tosa.logical_xor
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @logical_xor(%x: tensor<2x3xi1>, %y: tensor<2x3xi1>)
    -> tensor<2x3xi1> {
  %result = tosa.logical_xor %x, %y
    : (tensor<2x3xi1>, tensor<2x3xi1>) -> tensor<2x3xi1>
  return %result : tensor<2x3xi1>
}

// -----
// OP: tosa.matmul
// ALSO: bmm mm linear dense gemm batch_matmul fully_connected dot einsum
// PIPELINE: builtin.module(func.func(tosa-to-linalg-named))
func.func @matmul(%a: tensor<1x2x4xf32>, %b: tensor<1x4x3xf32>)
    -> tensor<1x2x3xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %result = tosa.matmul %a, %b, %zero, %zero
    : (tensor<1x2x4xf32>,
       tensor<1x4x3xf32>,
       tensor<1xf32>,
       tensor<1xf32>)
    -> tensor<1x2x3xf32>
  return %result : tensor<1x2x3xf32>
}

// -----
// OP: tosa.matmul_t_block_scaled
// PIPELINE:
func.func @matmul_t_block_scaled(%a: tensor<1x2x32xf8E4M3FN>,
                                 %a_scale: tensor<1x2x1xf8E8M0FNU>,
                                 %b: tensor<1x3x32xf8E4M3FN>,
                                 %b_scale: tensor<1x3x1xf8E8M0FNU>)
    -> tensor<1x2x3xf32> {
  %result = tosa.matmul_t_block_scaled %a, %a_scale, %b, %b_scale
    {block_size = BLOCK_SIZE_32}
    : (tensor<1x2x32xf8E4M3FN>,
       tensor<1x2x1xf8E8M0FNU>,
       tensor<1x3x32xf8E4M3FN>,
       tensor<1x3x1xf8E8M0FNU>)
    -> tensor<1x2x3xf32>
  return %result : tensor<1x2x3xf32>
}

// -----
// OP: tosa.max_pool2d
// ALSO: MaxPool MaxPooling2D
// PIPELINE: builtin.module(func.func(tosa-to-linalg-named))
func.func @max_pool2d(%image: tensor<1x4x4x1xf32>)
    -> tensor<1x2x2x1xf32> {
  %result = tosa.max_pool2d %image
    {kernel = array<i64: 2, 2>,
     stride = array<i64: 2, 2>,
     pad = array<i64: 0, 0, 0, 0>}
    : (tensor<1x4x4x1xf32>) -> tensor<1x2x2x1xf32>
  return %result : tensor<1x2x2x1xf32>
}

// -----
// OP: tosa.max_shape
// PIPELINE: builtin.module(func.func(canonicalize))
func.func @max_shape(%x: tensor<28xf32>) -> tensor<7x4xf32> {
  %a = tosa.const_shape {values = dense<[7, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %b = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %shape = tosa.max_shape %a, %b
    : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %result = tosa.reshape %x, %shape
    : (tensor<28xf32>, !tosa.shape<2>) -> tensor<7x4xf32>
  return %result : tensor<7x4xf32>
}

// -----
// OP: tosa.maximum
// ALSO: max
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @maximum(%x: tensor<2x3xf32>, %y: tensor<1x3xf32>)
    -> tensor<2x3xf32> {
  // The one row of %y is used for both rows of %x.
  %result = tosa.maximum %x, %y
    : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.min_shape
// PIPELINE: builtin.module(func.func(canonicalize))
func.func @min_shape(%x: tensor<4xf32>) -> tensor<2x2xf32> {
  %a = tosa.const_shape {values = dense<[7, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %b = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %shape = tosa.min_shape %a, %b
    : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %result = tosa.reshape %x, %shape
    : (tensor<4xf32>, !tosa.shape<2>) -> tensor<2x2xf32>
  return %result : tensor<2x2xf32>
}

// -----
// OP: tosa.minimum
// ALSO: min
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @minimum(%x: tensor<2x3xf32>, %y: tensor<1x3xf32>)
    -> tensor<2x3xf32> {
  // The one row of %y is used for both rows of %x.
  %result = tosa.minimum %x, %y
    : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.mod_shape
// PIPELINE: builtin.module(func.func(canonicalize))
func.func @mod_shape(%x: tensor<6xf32>) -> tensor<2x3xf32> {
  %a = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %b = tosa.const_shape {values = dense<[5, 5]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %shape = tosa.mod_shape %a, %b
    : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %result = tosa.reshape %x, %shape
    : (tensor<6xf32>, !tosa.shape<2>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.mul
// ALSO: multiply square
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @mul(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>)
    -> tensor<2x3xf32> {
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  // Only a product of i32 may be shifted.
  %result = tosa.mul %x, %y, %shift
    : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<1xi8>)
    -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.mul_shape
// PIPELINE: builtin.module(func.func(canonicalize))
func.func @mul_shape(%x: tensor<112xf32>) -> tensor<14x8xf32> {
  %a = tosa.const_shape {values = dense<[7, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %b = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %shape = tosa.mul_shape %a, %b
    : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %result = tosa.reshape %x, %shape
    : (tensor<112xf32>, !tosa.shape<2>) -> tensor<14x8xf32>
  return %result : tensor<14x8xf32>
}

// -----
// OP: tosa.negate
// ALSO: neg negative
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @negate(%x: tensor<4xi8>) -> tensor<4xi8> {
  %input_zp = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %output_zp = "tosa.const"() <{values = dense<-1> : tensor<1xi8>}> : () -> tensor<1xi8>
  // -(x - 3) - 1, kept within i8.
  %result = tosa.negate %x, %input_zp, %output_zp
    : (tensor<4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4xi8>
  return %result : tensor<4xi8>
}

// -----
// OP: tosa.pad
// ALSO: ZeroPadding2D constant_pad_nd
// PIPELINE: builtin.module(func.func(tosa-to-tensor))
func.func @pad(%x: tensor<2x3xf32>) -> tensor<3x5xf32> {
  %padding = tosa.const_shape {values = dense<[1, 0, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // One row above, and one column on each side.
  %result = tosa.pad %x, %padding, %zero
    : (tensor<2x3xf32>, !tosa.shape<4>, tensor<1xf32>)
    -> tensor<3x5xf32>
  return %result : tensor<3x5xf32>
}

// -----
// OP: tosa.pow
// ALSO: power sqrt
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @pow(%x: tensor<2x3xf32>, %y: tensor<1x3xf32>)
    -> tensor<2x3xf32> {
  // The one row of %y is used for both rows of %x.
  %result = tosa.pow %x, %y
    : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.reciprocal
// ALSO: div divide
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @reciprocal(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %result = tosa.reciprocal %x
    : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.reduce_all
// ALSO: all
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @reduce_all(%x: tensor<2x3xi1>) -> tensor<2x1xi1> {
  %result = tosa.reduce_all %x {axis = 1 : i32}
    : (tensor<2x3xi1>) -> tensor<2x1xi1>
  return %result : tensor<2x1xi1>
}

// -----
// OP: tosa.reduce_any
// ALSO: any
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @reduce_any(%x: tensor<2x3xi1>) -> tensor<2x1xi1> {
  %result = tosa.reduce_any %x {axis = 1 : i32}
    : (tensor<2x3xi1>) -> tensor<2x1xi1>
  return %result : tensor<2x1xi1>
}

// -----
// OP: tosa.reduce_max
// ALSO: amax
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @reduce_max(%x: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %result = tosa.reduce_max %x {axis = 1 : i32}
    : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return %result : tensor<2x1xf32>
}

// -----
// OP: tosa.reduce_min
// ALSO: amin
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @reduce_min(%x: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %result = tosa.reduce_min %x {axis = 1 : i32}
    : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return %result : tensor<2x1xf32>
}

// -----
// OP: tosa.reduce_product
// ALSO: prod reduce_prod
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @reduce_product(%x: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %result = tosa.reduce_product %x {axis = 1 : i32}
    : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return %result : tensor<2x1xf32>
}

// -----
// OP: tosa.reduce_sum
// ALSO: sum mean reduce_mean
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @reduce_sum(%x: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %result = tosa.reduce_sum %x {axis = 1 : i32}
    : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return %result : tensor<2x1xf32>
}

// -----
// OP: tosa.rescale
// ALSO: requantize quantize
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @rescale(%x: tensor<4xi32>) -> tensor<4xi8> {
  %multiplier = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shift = "tosa.const"() <{values = dense<32> : tensor<1xi8>}> : () -> tensor<1xi8>
  %input_zp = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %output_zp = "tosa.const"() <{values = dense<5> : tensor<1xi8>}> : () -> tensor<1xi8>
  // x * 2^30 / 2^32 + 5, which is x / 4 + 5.
  %result = tosa.rescale %x, %multiplier, %shift, %input_zp, %output_zp
    {scale32 = true,
     rounding_mode = SINGLE_ROUND,
     per_channel = false,
     input_unsigned = false,
     output_unsigned = false}
    : (tensor<4xi32>,
       tensor<1xi32>,
       tensor<1xi8>,
       tensor<1xi32>,
       tensor<1xi8>)
    -> tensor<4xi8>
  return %result : tensor<4xi8>
}

// -----
// OP: tosa.reshape
// ALSO: view flatten squeeze unsqueeze expand_dims
// PIPELINE: builtin.module(func.func(tosa-to-tensor))
func.func @reshape(%x: tensor<2x6xf32>) -> tensor<3x4xf32> {
  %shape = tosa.const_shape {values = dense<[3, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %result = tosa.reshape %x, %shape
    : (tensor<2x6xf32>, !tosa.shape<2>) -> tensor<3x4xf32>
  return %result : tensor<3x4xf32>
}

// -----
// OP: tosa.resize
// ALSO: upsample interpolate UpSampling2D resize_bilinear resize_nearest_neighbor
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @resize(%image: tensor<1x2x2x1xf32>) -> tensor<1x4x4x1xf32> {
  %scale = tosa.const_shape {values = dense<[2, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // Twice as high and twice as wide.
  %result = tosa.resize %image, %scale, %offset, %border
    {mode = NEAREST_NEIGHBOR}
    : (tensor<1x2x2x1xf32>,
       !tosa.shape<4>,
       !tosa.shape<2>,
       !tosa.shape<2>)
    -> tensor<1x4x4x1xf32>
  return %result : tensor<1x4x4x1xf32>
}

// -----
// OP: tosa.reverse
// ALSO: flip
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @reverse(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %result = tosa.reverse %x {axis = 1 : i32}
    : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.rfft2d
// ALSO: rfft rfft2
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @rfft2d(%real: tensor<1x2x4xf32>)
    -> (tensor<1x2x3xf32>, tensor<1x2x3xf32>) {
  %re, %im = tosa.rfft2d %real
    : (tensor<1x2x4xf32>) -> (tensor<1x2x3xf32>, tensor<1x2x3xf32>)
  return %re, %im : tensor<1x2x3xf32>, tensor<1x2x3xf32>
}

// -----
// OP: tosa.rsqrt
// ALSO: batch_norm layer_norm BatchNormalization LayerNormalization
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @rsqrt(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %result = tosa.rsqrt %x
    : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.scatter
// ALSO: index_put scatter_nd
// PIPELINE: builtin.module(func.func(tosa-to-scf))
func.func @scatter(%rows: tensor<1x5x3xf32>,
                   %places: tensor<1x2xi32>,
                   %new: tensor<1x2x3xf32>)
    -> tensor<1x5x3xf32> {
  %result = tosa.scatter %rows, %places, %new
    : (tensor<1x5x3xf32>, tensor<1x2xi32>, tensor<1x2x3xf32>)
    -> tensor<1x5x3xf32>
  return %result : tensor<1x5x3xf32>
}

// -----
// OP: tosa.select
// ALSO: where masked_fill leaky_relu prelu
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @select(%take_x: tensor<4xi1>,
                  %x: tensor<4xf32>,
                  %y: tensor<4xf32>)
    -> tensor<4xf32> {
  %result = tosa.select %take_x, %x, %y
    : (tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %result : tensor<4xf32>
}

// -----
// OP: tosa.sigmoid
// ALSO: logistic silu swish
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @sigmoid(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %result = tosa.sigmoid %x
    : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.sin
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @sin(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %result = tosa.sin %x
    : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.slice
// ALSO: strided_slice narrow split crop
// PIPELINE: builtin.module(func.func(tosa-to-tensor))
func.func @slice(%x: tensor<4x6xf32>) -> tensor<2x3xf32> {
  %start = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %result = tosa.slice %x, %start, %size
    : (tensor<4x6xf32>, !tosa.shape<2>, !tosa.shape<2>)
    -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.slice_shape
// PIPELINE: builtin.module(func.func(canonicalize))
func.func @slice_shape(%x: tensor<12xf32>) -> tensor<3x4xf32> {
  %a = tosa.const_shape {values = dense<[2, 3, 4]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %start = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %size = "tosa.const"() <{values = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shape = tosa.slice_shape %a, %start, %size
    : (!tosa.shape<3>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<2>
  %result = tosa.reshape %x, %shape
    : (tensor<12xf32>, !tosa.shape<2>) -> tensor<3x4xf32>
  return %result : tensor<3x4xf32>
}

// -----
// OP: tosa.sub
// ALSO: subtract
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @sub(%x: tensor<2x3xf32>, %y: tensor<1x3xf32>)
    -> tensor<2x3xf32> {
  // The one row of %y is used for both rows of %x.
  %result = tosa.sub %x, %y
    : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.sub_shape
// PIPELINE: builtin.module(func.func(canonicalize))
func.func @sub_shape(%x: tensor<10xf32>) -> tensor<5x2xf32> {
  %a = tosa.const_shape {values = dense<[7, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %b = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %shape = tosa.sub_shape %a, %b
    : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %result = tosa.reshape %x, %shape
    : (tensor<10xf32>, !tosa.shape<2>) -> tensor<5x2xf32>
  return %result : tensor<5x2xf32>
}

// -----
// OP: tosa.table
// ALSO: lut lookup
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @table(%x: tensor<4xi8>, %table: tensor<256xi8>)
    -> tensor<4xi8> {
  // Entry 0 is for -128.
  %result = tosa.table %x, %table
    : (tensor<4xi8>, tensor<256xi8>) -> tensor<4xi8>
  return %result : tensor<4xi8>
}

// -----
// OP: tosa.tanh
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @tanh(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %result = tosa.tanh %x
    : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}

// -----
// OP: tosa.tile
// ALSO: repeat expand broadcast_to
// PIPELINE: builtin.module(func.func(tosa-to-linalg))
func.func @tile(%x: tensor<2x3xf32>) -> tensor<4x3xf32> {
  %times = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %result = tosa.tile %x, %times
    : (tensor<2x3xf32>, !tosa.shape<2>) -> tensor<4x3xf32>
  return %result : tensor<4x3xf32>
}

// -----
// OP: tosa.transpose
// ALSO: permute
// PIPELINE: builtin.module(func.func(tosa-to-linalg-named))
func.func @transpose(%x: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %result = tosa.transpose %x {perms = array<i32: 1, 0>}
    : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return %result : tensor<3x2xf32>
}

// -----
// OP: tosa.transpose_conv2d
// ALSO: conv_transpose2d Conv2DTranspose ConvTranspose deconvolution
// PIPELINE: builtin.module(func.func(tosa-optional-decompositions,tosa-to-linalg-named))
func.func @transpose_conv2d(%image: tensor<1x3x3x1xf32>,
                            %filters: tensor<1x2x2x1xf32>,
                            %bias: tensor<1xf32>)
    -> tensor<1x4x4x1xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %result = tosa.transpose_conv2d %image, %filters, %bias, %zero, %zero
    {acc_type = f32,
     out_pad = array<i64: 0, 0, 0, 0>,
     stride = array<i64: 1, 1>}
    : (tensor<1x3x3x1xf32>,
       tensor<1x2x2x1xf32>,
       tensor<1xf32>,
       tensor<1xf32>,
       tensor<1xf32>)
    -> tensor<1x4x4x1xf32>
  return %result : tensor<1x4x4x1xf32>
}

// -----
// OP: tosa.variable
// ALSO: state
// PIPELINE: builtin.module(tosa-to-mlprogram)
tosa.variable @total = dense<0.0> : tensor<4xf32>

func.func @accumulate(%x: tensor<4xf32>) -> tensor<4xf32> {
  %old = tosa.variable_read @total : tensor<4xf32>
  %new = tosa.add %old, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  tosa.variable_write @total, %new : tensor<4xf32>
  return %new : tensor<4xf32>
}

// -----
// OP: tosa.variable_read
// ALSO: ReadVariableOp
// PIPELINE: builtin.module(tosa-to-mlprogram)
tosa.variable @total = dense<0.0> : tensor<4xf32>

func.func @accumulate(%x: tensor<4xf32>) -> tensor<4xf32> {
  %old = tosa.variable_read @total : tensor<4xf32>
  %new = tosa.add %old, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  tosa.variable_write @total, %new : tensor<4xf32>
  return %new : tensor<4xf32>
}

// -----
// OP: tosa.variable_write
// ALSO: AssignVariableOp
// PIPELINE: builtin.module(tosa-to-mlprogram)
tosa.variable @total = dense<0.0> : tensor<4xf32>

func.func @accumulate(%x: tensor<4xf32>) -> tensor<4xf32> {
  %old = tosa.variable_read @total : tensor<4xf32>
  %new = tosa.add %old, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  tosa.variable_write @total, %new : tensor<4xf32>
  return %new : tensor<4xf32>
}

// -----
// OP: tosa.while_loop
// ALSO: while loop scan
// PIPELINE: builtin.module(func.func(tosa-to-scf))
func.func @while_loop() -> tensor<i32> {
  %one = "tosa.const"() <{values = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %limit = "tosa.const"() <{values = dense<100> : tensor<i32>}> : () -> tensor<i32>
  // Doubles 1 until it reaches 100.
  %result = tosa.while_loop (%n = %one) : (tensor<i32>) -> tensor<i32> {
    %go = tosa.greater %limit, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %go : tensor<i1>
  } do {
  ^bb0(%n: tensor<i32>):
    %twice = tosa.add %n, %n : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.yield %twice : tensor<i32>
  }
  return %result : tensor<i32>
}

// -----
// OP: tosa.yield
// PIPELINE: builtin.module(func.func(tosa-to-scf))
func.func @yield(%go: tensor<i1>, %x: tensor<4xf32>) -> tensor<4xf32> {
  %result = tosa.cond_if %go : tensor<i1> -> tensor<4xf32> {
    %size = tosa.abs %x : (tensor<4xf32>) -> tensor<4xf32>
    tosa.yield %size : tensor<4xf32>
  } else {
    tosa.yield %x : tensor<4xf32>
  }
  return %result : tensor<4xf32>
}
