// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic --mlir-print-local-scope

func.func @fill(%a: f32, %out: memref<2x?xf32>) {
  linalg.fill ins(%a : f32) outs(%out : memref<2x?xf32>)
  return
}

// -----

func.func @copy(%a: tensor<2xi8>, %out: tensor<2xf32>) {
  %0 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%a : tensor<2xi8>) outs(%out : tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @select(%a: tensor<2xi1>, %b: tensor<2xf32>, %c: tensor<2xf32>, %out: tensor<2xf32>) {
  %0 = linalg.select ins(%a, %b, %c : tensor<2xi1>, tensor<2xf32>, tensor<2xf32>) outs(%out : tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @matmul(%a: tensor<2x3xf16>, %b: tensor<3x4xf64>, %out: tensor<2x4xf32>) {
  %0 = linalg.matmul ins(%a, %b : tensor<2x3xf16>, tensor<3x4xf64>) outs(%out : tensor<2x4xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @matmul_of_bits(%a: tensor<2x2xi1>, %b: tensor<2x2xi1>, %out: tensor<2x2xi1>) {
  %0 = linalg.matmul ins(%a, %b : tensor<2x2xi1>, tensor<2x2xi1>) outs(%out : tensor<2x2xi1>) -> tensor<2x2xi1>
  return
}

// -----

func.func @transposed_and_broadcast(%a: tensor<3x2xf32>, %b: tensor<3xf32>, %out: tensor<2x4xf32>) {
  %0 = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k)>, affine_map<(m, n, k) -> (m, n)>] ins(%a, %b : tensor<3x2xf32>, tensor<3xf32>) outs(%out : tensor<2x4xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @batch_matmul(%a: tensor<2x3xf32>, %b: tensor<5x4x3xf32>, %out: tensor<5x2x4xf32>) {
  %0 = linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (m, k)>, affine_map<(b, m, n, k) -> (b, n, k)>, affine_map<(b, m, n, k) -> (b, m, n)>] ins(%a, %b : tensor<2x3xf32>, tensor<5x4x3xf32>) outs(%out : tensor<5x2x4xf32>) -> tensor<5x2x4xf32>
  return
}

// -----

func.func @quantized_batch_matmul(%a: tensor<1x2x3xi8>, %b: tensor<1x3x4xi8>, %c: i32, %d: i32, %out: tensor<1x2x4xi32>) {
  %0 = linalg.quantized_batch_matmul ins(%a, %b, %c, %d : tensor<1x2x3xi8>, tensor<1x3x4xi8>, i32, i32) outs(%out : tensor<1x2x4xi32>) -> tensor<1x2x4xi32>
  return
}

// -----

func.func @conv_2d_nhwc_fhwc(%a: tensor<1x4x4x2xf32>, %b: tensor<3x2x2x2xf32>, %out: tensor<1x2x2x3xf32>) {
  %0 = linalg.conv_2d_nhwc_fhwc {dilations = dense<[1, 2]> : tensor<2xi64>, strides = dense<[2, 1]> : tensor<2xi64>} ins(%a, %b : tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>) outs(%out : tensor<1x2x2x3xf32>) -> tensor<1x2x2x3xf32>
  return
}

// -----

func.func @conv_2d_nhwc_fhwc_q(%a: tensor<1x4x4x2xi8>, %b: tensor<3x2x2x2xi8>, %c: i32, %d: i32, %out: tensor<1x3x3x3xi32>) {
  %0 = linalg.conv_2d_nhwc_fhwc_q ins(%a, %b, %c, %d : tensor<1x4x4x2xi8>, tensor<3x2x2x2xi8>, i32, i32) outs(%out : tensor<1x3x3x3xi32>) -> tensor<1x3x3x3xi32>
  return
}

// -----

func.func @conv_2d_nhwc_hwcf(%a: memref<1x4x4x2xf32>, %b: memref<2x2x2x3xf32>, %out: memref<1x3x3x3xf32>) {
  linalg.conv_2d_nhwc_hwcf ins(%a, %b : memref<1x4x4x2xf32>, memref<2x2x2x3xf32>) outs(%out : memref<1x3x3x3xf32>)
  return
}

// -----

func.func @conv_2d_nhwc_hwcf_q(%a: tensor<1x4x4x2xi8>, %b: tensor<2x2x2x3xi8>, %c: i32, %d: i32, %out: tensor<1x3x3x3xi32>) {
  %0 = linalg.conv_2d_nhwc_hwcf_q ins(%a, %b, %c, %d : tensor<1x4x4x2xi8>, tensor<2x2x2x3xi8>, i32, i32) outs(%out : tensor<1x3x3x3xi32>) -> tensor<1x3x3x3xi32>
  return
}

// -----

func.func @conv_3d_ndhwc_dhwcf(%a: tensor<1x4x4x4x2xf32>, %b: tensor<2x2x2x2x3xf32>, %out: tensor<1x2x2x2x3xf32>) {
  %0 = linalg.conv_3d_ndhwc_dhwcf {strides = dense<2> : tensor<3xi64>} ins(%a, %b : tensor<1x4x4x4x2xf32>, tensor<2x2x2x2x3xf32>) outs(%out : tensor<1x2x2x2x3xf32>) -> tensor<1x2x2x2x3xf32>
  return
}

// -----

func.func @conv_3d_ndhwc_dhwcf_q(%a: tensor<1x4x4x4x2xi8>, %b: tensor<2x2x2x2x3xi8>, %c: i32, %d: i32, %out: tensor<1x3x3x3x3xi32>) {
  %0 = linalg.conv_3d_ndhwc_dhwcf_q ins(%a, %b, %c, %d : tensor<1x4x4x4x2xi8>, tensor<2x2x2x2x3xi8>, i32, i32) outs(%out : tensor<1x3x3x3x3xi32>) -> tensor<1x3x3x3x3xi32>
  return
}

// -----

func.func @depthwise_conv_2d_nhwc_hwcm(%a: tensor<1x4x4x2xf32>, %b: tensor<2x2x2x5xf32>, %out: tensor<1x3x3x2x5xf32>) {
  %0 = linalg.depthwise_conv_2d_nhwc_hwcm ins(%a, %b : tensor<1x4x4x2xf32>, tensor<2x2x2x5xf32>) outs(%out : tensor<1x3x3x2x5xf32>) -> tensor<1x3x3x2x5xf32>
  return
}

// -----

func.func @depthwise_conv_2d_nhwc_hwcm_q(%a: tensor<1x4x4x2xi8>, %b: tensor<2x2x2x5xi8>, %c: i32, %d: i32, %out: tensor<1x3x3x2x5xi32>) {
  %0 = linalg.depthwise_conv_2d_nhwc_hwcm_q ins(%a, %b, %c, %d : tensor<1x4x4x2xi8>, tensor<2x2x2x5xi8>, i32, i32) outs(%out : tensor<1x3x3x2x5xi32>) -> tensor<1x3x3x2x5xi32>
  return
}

// -----

func.func @pooling_nhwc_max(%a: tensor<1x4x4x2xf32>, %b: tensor<2x2xf32>, %out: tensor<1x2x2x2xf32>) {
  %0 = linalg.pooling_nhwc_max {dilations = dense<[1, 2]> : tensor<2xi64>, strides = dense<[2, 1]> : tensor<2xi64>} ins(%a, %b : tensor<1x4x4x2xf32>, tensor<2x2xf32>) outs(%out : tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
  return
}

// -----

func.func @pooling_nhwc_max_unsigned(%a: tensor<1x4x4x2xi8>, %b: tensor<2x2xi8>, %out: tensor<1x3x3x2xi32>) {
  %0 = linalg.pooling_nhwc_max_unsigned ins(%a, %b : tensor<1x4x4x2xi8>, tensor<2x2xi8>) outs(%out : tensor<1x3x3x2xi32>) -> tensor<1x3x3x2xi32>
  return
}

// -----

func.func @pooling_nhwc_sum(%a: tensor<1x4x4x2xi8>, %b: tensor<2x2xi8>, %out: tensor<1x3x3x2xi32>) {
  %0 = linalg.pooling_nhwc_sum ins(%a, %b : tensor<1x4x4x2xi8>, tensor<2x2xi8>) outs(%out : tensor<1x3x3x2xi32>) -> tensor<1x3x3x2xi32>
  return
}
