// RUN: stepdown-opt --split-input-file --tosa-attach-target=profiles=pro_int --tosa-validate=strict-op-spec-alignment
// RUN: stepdown-opt --split-input-file --tosa-attach-target="specification_version=1.1.draft profiles=pro_fp extensions=bf16,fft,int16,int64,controlflow,variable,dynamic,doubleround,shape,fp8e4m3" --tosa-validate=strict-op-spec-alignment

func.func @float(%v0: tensor<4xf32>) {
  %0 = tosa.exp %v0 : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @integer(%v0: tensor<4xi32>) {
  %0 = tosa.clz %v0 : (tensor<4xi32>) -> tensor<4xi32>
  return
}

// -----

func.func @either_profile(%v0: tensor<4xi32>, %v1: tensor<4xi32>) {
  %0 = tosa.add %v0, %v1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return
}

// -----

func.func @two_extensions(%v0: tensor<4xbf16>) {
  %0 = tosa.cast %v0 : (tensor<4xbf16>) -> tensor<4xf8E5M2>
  return
}

// -----

func.func @int16(%v0: tensor<4xi16>) {
  %0 = tosa.clamp %v0 {min_val = 0 : i16, max_val = 9 : i16} : (tensor<4xi16>) -> tensor<4xi16>
  return
}

// -----

func.func @int64(%v0: tensor<4xi64>) {
  %0 = tosa.abs %v0 : (tensor<4xi64>) -> tensor<4xi64>
  return
}

// -----

func.func @fft(%v0: tensor<1x4x4xf32>) {
  %0:2 = tosa.rfft2d %v0 : (tensor<1x4x4xf32>) -> (tensor<1x4x3xf32>, tensor<1x4x3xf32>)
  return
}

// -----

func.func @control_flow(%c: tensor<i1>) {
  "tosa.cond_if"(%c, %c) ({
  ^bb0(%c1: tensor<i1>):
    "tosa.yield"() : () -> ()
  }, {
  ^bb0(%unused: tensor<i1>):
    "tosa.yield"() : () -> ()
  }) : (tensor<i1>, tensor<i1>) -> ()
  return
}

// -----

func.func @computed_shift(%v0: tensor<4xi32>, %v1: tensor<4xi32>, %v2: tensor<1xi8>) {
  %0 = tosa.mul %v0, %v1, %v2 : (tensor<4xi32>, tensor<4xi32>, tensor<1xi8>) -> tensor<4xi32>
  return
}

// -----

func.func @double_rounding(%v0: tensor<4xi32>) {
  %v1 = "tosa.const"() {values = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %v2 = "tosa.const"() {values = dense<2> : tensor<1xi8>} : () -> tensor<1xi8>
  %v3 = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %v4 = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %0 = tosa.rescale %v0, %v1, %v2, %v3, %v4 {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<4xi8>
  return
}

// -----

func.func @inexact_rounding(%v0: tensor<4xi32>) {
  %v1 = "tosa.const"() {values = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %v2 = "tosa.const"() {values = dense<2> : tensor<1xi8>} : () -> tensor<1xi8>
  %v3 = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %v4 = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %0 = tosa.rescale %v0, %v1, %v2, %v3, %v4 {scale32 = true, rounding_mode = INEXACT_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<4xi8>
  return
}

// -----

func.func @new_in_the_draft(%v0: tensor<1x2x2xf8E4M3FN>, %v1: tensor<1x2x2xf8E4M3FN>, %v2: tensor<1xf8E4M3FN>, %v3: tensor<1xf8E4M3FN>) {
  %0 = tosa.matmul %v0, %v1, %v2, %v3 : (tensor<1x2x2xf8E4M3FN>, tensor<1x2x2xf8E4M3FN>, tensor<1xf8E4M3FN>, tensor<1xf8E4M3FN>) -> tensor<1x2x2xf32>
  return
}

// -----

func.func @shapes() {
  %v0 = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %v1 = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %0 = tosa.add_shape %v0, %v1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  return
}

// -----

func.func @size_of_an_extended_type(%v0: tensor<4xbf16>) {
  %0 = tosa.dim %v0 {axis = 0 : i32} : (tensor<4xbf16>) -> !tosa.shape<1>
  return
}

// -----

func.func @blocks(%v0: tensor<32xf8E5M2>, %v1: tensor<1xf8E8M0FNU>) {
  %0 = tosa.cast_from_block_scaled %v0, %v1 {block_size = BLOCK_SIZE_32} : (tensor<32xf8E5M2>, tensor<1xf8E8M0FNU>) -> tensor<32xf32>
  return
}

// -----

tosa.variable @state : tensor<4xf32>
