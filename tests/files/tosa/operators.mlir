// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic

func.func @unary(%a: tensor<3xf32>) {
  %0 = tosa.abs %a : (tensor<3xf32>) -> tensor<3xf32>
  %1 = tosa.ceil %a : (tensor<3xf32>) -> tensor<3xf32>
  %2 = tosa.cos %a : (tensor<3xf32>) -> tensor<3xf32>
  %3 = tosa.erf %a : (tensor<3xf32>) -> tensor<3xf32>
  %4 = tosa.exp %a : (tensor<3xf32>) -> tensor<3xf32>
  %5 = tosa.floor %a : (tensor<3xf32>) -> tensor<3xf32>
  %6 = tosa.identity %a : (tensor<3xf32>) -> tensor<3xf32>
  %7 = tosa.log %a : (tensor<3xf32>) -> tensor<3xf32>
  %8 = tosa.reciprocal %a : (tensor<3xf32>) -> tensor<3xf32>
  %9 = tosa.rsqrt %a : (tensor<3xf32>) -> tensor<3xf32>
  %10 = tosa.sigmoid %a : (tensor<3xf32>) -> tensor<3xf32>
  %11 = tosa.sin %a : (tensor<3xf32>) -> tensor<3xf32>
  %12 = tosa.tanh %a : (tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @unary_bits(%a: tensor<3xi32>) {
  %0 = tosa.bitwise_not %a : (tensor<3xi32>) -> tensor<3xi32>
  %1 = tosa.clz %a : (tensor<3xi32>) -> tensor<3xi32>
  return
}

// -----

func.func @not(%a: tensor<i1>) {
  %0 = tosa.logical_not %a : (tensor<i1>) -> tensor<i1>
  return
}

// -----

func.func @binary(%a: tensor<2x1xf32>, %b: tensor<1x3xf32>) {
  %0 = tosa.add %a, %b : (tensor<2x1xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  %1 = tosa.sub %a, %b : (tensor<2x1xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  %2 = tosa.pow %a, %b : (tensor<2x1xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  %3 = tosa.maximum %a, %b : (tensor<2x1xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  %4 = tosa.minimum %a, %b : (tensor<2x1xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @ignoring_nan(%a: tensor<3xf32>, %b: tensor<3xf32>) {
  %0 = tosa.maximum %a, %b {nan_mode = IGNORE} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  %1 = tosa.minimum %a, %b {nan_mode = IGNORE} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @binary_bits(%a: tensor<3xi32>, %b: tensor<1xi32>) {
  %0 = tosa.bitwise_and %a, %b : (tensor<3xi32>, tensor<1xi32>) -> tensor<3xi32>
  %1 = tosa.bitwise_or %a, %b : (tensor<3xi32>, tensor<1xi32>) -> tensor<3xi32>
  %2 = tosa.bitwise_xor %a, %b : (tensor<3xi32>, tensor<1xi32>) -> tensor<3xi32>
  %3 = tosa.intdiv %a, %b : (tensor<3xi32>, tensor<1xi32>) -> tensor<3xi32>
  %4 = tosa.logical_left_shift %a, %b : (tensor<3xi32>, tensor<1xi32>) -> tensor<3xi32>
  %5 = tosa.logical_right_shift %a, %b : (tensor<3xi32>, tensor<1xi32>) -> tensor<3xi32>
  return
}

// -----

func.func @shift(%a: tensor<3xi8>, %b: tensor<3xi8>) {
  %0 = tosa.arithmetic_right_shift %a, %b {round = true} : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
  return
}

// -----

func.func @logical(%a: tensor<3xi1>, %b: tensor<1xi1>) {
  %0 = tosa.logical_and %a, %b : (tensor<3xi1>, tensor<1xi1>) -> tensor<3xi1>
  %1 = tosa.logical_or %a, %b : (tensor<3xi1>, tensor<1xi1>) -> tensor<3xi1>
  %2 = tosa.logical_xor %a, %b : (tensor<3xi1>, tensor<1xi1>) -> tensor<3xi1>
  return
}

// -----

func.func @compare(%a: tensor<?xf32>, %b: tensor<1xf32>) {
  %0 = tosa.equal %a, %b : (tensor<?xf32>, tensor<1xf32>) -> tensor<?xi1>
  %1 = tosa.greater %a, %b : (tensor<?xf32>, tensor<1xf32>) -> tensor<?xi1>
  %2 = tosa.greater_equal %a, %b : (tensor<?xf32>, tensor<1xf32>) -> tensor<?xi1>
  return
}

// -----

func.func @mul(%a: tensor<3xi8>, %b: tensor<3xi8>) {
  %c = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.mul %a, %b, %c : (tensor<3xi8>, tensor<3xi8>, tensor<1xi8>) -> tensor<3xi32>
  return
}

// -----

func.func @negate(%a: tensor<3xi8>) {
  %b = "tosa.const"() <{values = dense<4> : tensor<1xi8>}> : () -> tensor<1xi8>
  %c = "tosa.const"() <{values = dense<-4> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.negate %a, %b, %c : (tensor<3xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3xi8>
  return
}

// -----

func.func @select(%a: tensor<1xi1>, %b: tensor<3xf32>, %c: tensor<1xf32>) {
  %0 = tosa.select %a, %b, %c : (tensor<1xi1>, tensor<3xf32>, tensor<1xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @table(%a: tensor<3xi8>, %b: tensor<256xi8>) {
  %0 = tosa.table %a, %b : (tensor<3xi8>, tensor<256xi8>) -> tensor<3xi8>
  return
}

// -----

func.func @clamp(%a: tensor<3xui8>) {
  %0 = tosa.clamp %a {min_val = 1 : ui8, max_val = 200 : ui8} : (tensor<3xui8>) -> tensor<3xui8>
  return
}

// -----

func.func @reduce(%a: tensor<2x3xf32>) {
  %0 = tosa.reduce_max %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  %1 = tosa.reduce_min %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  %2 = tosa.reduce_product %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  %3 = tosa.reduce_sum %a {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  return
}

// -----

func.func @reduce_truth(%a: tensor<2x?xi1>) {
  %0 = tosa.reduce_all %a {axis = 0 : i32} : (tensor<2x?xi1>) -> tensor<1x?xi1>
  %1 = tosa.reduce_any %a {axis = 0 : i32} : (tensor<2x?xi1>) -> tensor<1x?xi1>
  return
}

// -----

func.func @argmax(%a: tensor<2x3xf32>) {
  %0 = tosa.argmax %a {axis = 0 : i32} : (tensor<2x3xf32>) -> tensor<3xi32>
  return
}

// -----

func.func @conv2d(%a: tensor<?x7x7x2xf32>, %b: tensor<4x3x3x2xf32>, %c: tensor<4xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %0 = tosa.conv2d %a, %b, %c, %d, %e {pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 1>, dilation = array<i64: 1, 2>, acc_type = f32}
    : (tensor<?x7x7x2xf32>, tensor<4x3x3x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?x4x3x4xf32>
  return
}

// -----

func.func @conv3d(%a: tensor<1x3x4x5x2xf32>, %b: tensor<4x2x2x2x2xf32>, %c: tensor<1xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %0 = tosa.conv3d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0, 0, 0>, stride = array<i64: 1, 1, 1>, dilation = array<i64: 1, 1, 1>, acc_type = f32}
    : (tensor<1x3x4x5x2xf32>, tensor<4x2x2x2x2xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x3x4x4xf32>
  return
}

// -----

func.func @depthwise(%a: tensor<1x4x4x2xi8>, %b: tensor<3x2x2x3xi8>, %c: tensor<6xi32>) {
  %d = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %e = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.depthwise_conv2d %a, %b, %c, %d, %e {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, acc_type = i32}
    : (tensor<1x4x4x2xi8>, tensor<3x2x2x3xi8>, tensor<6xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x3x6xi32>
  return
}

// -----

func.func @transposed(%a: tensor<1x3x3x2xf32>, %b: tensor<4x2x2x2xf32>, %c: tensor<4xf32>, %d: tensor<1xf32>, %e: tensor<1xf32>) {
  %0 = tosa.transpose_conv2d %a, %b, %c, %d, %e {out_pad = array<i64: -1, 0, 0, 0>, stride = array<i64: 2, 1>, acc_type = f32, local_bound = true}
    : (tensor<1x3x3x2xf32>, tensor<4x2x2x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x5x4x4xf32>
  return
}

// -----

func.func @average(%a: tensor<1x4x4x2xf32>, %b: tensor<1xf32>, %c: tensor<1xf32>) {
  %0 = tosa.avg_pool2d %a, %b, %c {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>, kernel = array<i64: 2, 2>, acc_type = f32}
    : (tensor<1x4x4x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2x2xf32>
  return
}

// -----

func.func @largest(%a: tensor<1x?x4x2xf32>) {
  %0 = tosa.max_pool2d %a {pad = array<i64: 0, 0, 1, 1>, stride = array<i64: 1, 1>, kernel = array<i64: 2, 2>}
    : (tensor<1x?x4x2xf32>) -> tensor<1x?x5x2xf32>
  return
}

// -----

func.func @matmul(%a: tensor<?x2x3xf32>, %b: tensor<5x3x4xf32>, %c: tensor<1xf32>, %d: tensor<1xf32>) {
  %0 = tosa.matmul %a, %b, %c, %d
    : (tensor<?x2x3xf32>, tensor<5x3x4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<5x2x4xf32>
  return
}

// -----

func.func @scaled_matmul(%a: tensor<2x3x64x!tosa.mxint8>, %b: tensor<2x3x2xf8E8M0FNU>, %c: tensor<1x4x64x!tosa.mxint8>, %d: tensor<1x4x2xf8E8M0FNU>) {
  %0 = tosa.matmul_t_block_scaled %a, %b, %c, %d {block_size = BLOCK_SIZE_32}
    : (tensor<2x3x64x!tosa.mxint8>, tensor<2x3x2xf8E8M0FNU>, tensor<1x4x64x!tosa.mxint8>, tensor<1x4x2xf8E8M0FNU>) -> tensor<2x3x4xf32>
  return
}

// -----

func.func @fft(%a: tensor<1x2x4xf32>, %b: tensor<1x2x4xf32>) {
  %0:2 = tosa.fft2d %a, %b {inverse = false}
    : (tensor<1x2x4xf32>, tensor<1x2x4xf32>) -> (tensor<1x2x4xf32>, tensor<1x2x4xf32>)
  return
}

// -----

func.func @rfft(%a: tensor<1x2x8xf32>) {
  %0:2 = tosa.rfft2d %a : (tensor<1x2x8xf32>) -> (tensor<1x2x5xf32>, tensor<1x2x5xf32>)
  return
}

// -----

func.func @concat(%a: tensor<?x3xf32>, %b: tensor<2x1xf32>) {
  %0 = tosa.concat %a, %b {axis = 1 : i32} : (tensor<?x3xf32>, tensor<2x1xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @pad(%a: tensor<2x?xf32>, %c: tensor<1xf32>) {
  %b = tosa.const_shape {values = dense<[1, 2, 0, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %0 = tosa.pad %a, %b, %c : (tensor<2x?xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<5x?xf32>
  return
}

// -----

func.func @reshape(%a: tensor<2x6xf32>) {
  %b = tosa.const_shape {values = dense<[3, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.reshape %a, %b : (tensor<2x6xf32>, !tosa.shape<2>) -> tensor<3x4xf32>
  return
}

// -----

func.func @reverse(%a: tensor<2x3xf32>) {
  %0 = tosa.reverse %a {axis = 0 : i32} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @slice(%a: tensor<4x5xf32>) {
  %b = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %c = tosa.const_shape {values = dense<[2, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.slice %a, %b, %c : (tensor<4x5xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x3xf32>
  return
}

// -----

func.func @tile(%a: tensor<2x3xf32>) {
  %b = tosa.const_shape {values = dense<[2, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.tile %a, %b : (tensor<2x3xf32>, !tosa.shape<2>) -> tensor<4x?xf32>
  return
}

// -----

func.func @transpose(%a: tensor<2x?x4xf32>) {
  %0 = tosa.transpose %a {perms = array<i32: 2, 0, 1>} : (tensor<2x?x4xf32>) -> tensor<4x2x?xf32>
  return
}

// -----

func.func @gather(%a: tensor<1x5x3xf32>, %b: tensor<1x2xi32>) {
  %0 = tosa.gather %a, %b : (tensor<1x5x3xf32>, tensor<1x2xi32>) -> tensor<1x2x3xf32>
  return
}

// -----

func.func @scatter(%a: tensor<1x5x3xf32>, %b: tensor<1x2xi64>, %c: tensor<1x2x3xf32>) {
  %0 = tosa.scatter %a, %b, %c : (tensor<1x5x3xf32>, tensor<1x2xi64>, tensor<1x2x3xf32>) -> tensor<1x5x3xf32>
  return
}

// -----

func.func @resize(%a: tensor<1x3x2x1xf32>) {
  %b = tosa.const_shape {values = dense<[4, 2, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c = tosa.const_shape {values = dense<[0, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %d = tosa.const_shape {values = dense<[0, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.resize %a, %b, %c, %d {mode = BILINEAR}
    : (tensor<1x3x2x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x5x4x1xf32>
  return
}

// -----

func.func @cast(%a: tensor<*xf32>) {
  %0 = tosa.cast %a : (tensor<*xf32>) -> tensor<*xi8>
  return
}

// -----

func.func @rescale(%a: tensor<2x3xui16>, %b: tensor<3xi32>, %c: tensor<3xi8>) {
  %d = "tosa.const"() <{values = dense<-32768> : tensor<1xi16>}> : () -> tensor<1xi16>
  %e = "tosa.const"() <{values = dense<5> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.rescale %a, %b, %c, %d, %e {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = true, input_unsigned = true, output_unsigned = false}
    : (tensor<2x3xui16>, tensor<3xi32>, tensor<3xi8>, tensor<1xi16>, tensor<1xi8>) -> tensor<2x3xi8>
  return
}

// -----

func.func @apply_scale(%a: vector<4xi32>, %b: i32, %c: i8) {
  %0 = tosa.apply_scale %a, %b, %c {rounding_mode = SINGLE_ROUND} : (vector<4xi32>, i32, i8) -> vector<4xi32>
  return
}

// -----

func.func @to_blocks(%a: tensor<2x64xf32>) {
  %0:2 = tosa.cast_to_block_scaled %a {block_size = BLOCK_SIZE_32}
    : (tensor<2x64xf32>) -> (tensor<2x64xf4E2M1FN>, tensor<2x2xf8E8M0FNU>)
  return
}

// -----

func.func @from_blocks(%a: tensor<2x64xf4E2M1FN>, %b: tensor<2x2xf8E8M0FNU>) {
  %0 = tosa.cast_from_block_scaled %a, %b {block_size = BLOCK_SIZE_32}
    : (tensor<2x64xf4E2M1FN>, tensor<2x2xf8E8M0FNU>) -> tensor<2x64xf32>
  return
}

// -----

func.func @custom(%a: tensor<3xf32>) {
  %0:2 = tosa.custom %a {operator_name = "top", domain_name = "demo", implementation_attrs = ""}
    : (tensor<3xf32>) -> (tensor<2xi8>, tensor<i1>)
  return
}

// -----

func.func @shape_pairs() {
  %a = tosa.const_shape {values = dense<[8, 9]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %b = tosa.const_shape {values = dense<[2, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.add_shape %a, %b : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %1 = tosa.sub_shape %a, %b : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %2 = tosa.mul_shape %a, %b : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %3 = tosa.div_ceil_shape %a, %b : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %4 = tosa.div_floor_shape %a, %b : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %5 = tosa.mod_shape %a, %b : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %6 = tosa.max_shape %a, %b : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %7 = tosa.min_shape %a, %b : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  return
}

// -----

func.func @shape_powers() {
  %a = tosa.const_shape {values = dense<[5]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %0 = tosa.exp2_shape %a : (!tosa.shape<1>) -> !tosa.shape<1>
  %1 = tosa.log2_ceil_shape %a : (!tosa.shape<1>) -> !tosa.shape<1>
  %2 = tosa.log2_floor_shape %a : (!tosa.shape<1>) -> !tosa.shape<1>
  return
}

// -----

func.func @concat_shape() {
  %a = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %b = tosa.const_shape {values = dense<[3]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %0 = tosa.concat_shape %a, %b : (!tosa.shape<2>, !tosa.shape<1>) -> !tosa.shape<3>
  return
}

// -----

func.func @slice_shape() {
  %a = tosa.const_shape {values = dense<[4, 5, 6]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %b = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %c = "tosa.const"() <{values = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = tosa.slice_shape %a, %b, %c : (!tosa.shape<3>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<2>
  return
}

// -----

func.func @dim(%a: tensor<2x?xf32>) {
  %0 = tosa.dim %a {axis = 1 : i32} : (tensor<2x?xf32>) -> !tosa.shape<1>
  return
}
