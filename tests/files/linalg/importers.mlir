// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic --mlir-print-local-scope
// RUN: stepdown-opt --split-input-file --linalg-generalize-named-ops --mlir-print-local-scope

func.func @unary(%x: memref<?xf32>, %out: memref<?xf32>) {
  linalg.abs ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
  linalg.ceil ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
  linalg.floor ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
  linalg.round ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
  linalg.negf ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
  linalg.exp ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
  linalg.log ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
  linalg.sqrt ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
  linalg.rsqrt ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
  linalg.tanh ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
  linalg.erf ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
  linalg.reciprocal ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
  linalg.square ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
  return
}

// -----

func.func @binary(%x: memref<2xf16>, %i: memref<2xi8>, %b: memref<i1>) {
  linalg.add ins(%x, %x : memref<2xf16>, memref<2xf16>) outs(%x : memref<2xf16>)
  linalg.sub ins(%x, %x : memref<2xf16>, memref<2xf16>) outs(%x : memref<2xf16>)
  linalg.mul ins(%x, %x : memref<2xf16>, memref<2xf16>) outs(%x : memref<2xf16>)
  linalg.div ins(%x, %x : memref<2xf16>, memref<2xf16>) outs(%x : memref<2xf16>)
  linalg.max ins(%x, %x : memref<2xf16>, memref<2xf16>) outs(%x : memref<2xf16>)
  linalg.min ins(%x, %x : memref<2xf16>, memref<2xf16>) outs(%x : memref<2xf16>)
  linalg.powf ins(%x, %x : memref<2xf16>, memref<2xf16>) outs(%x : memref<2xf16>)
  linalg.add ins(%i, %i : memref<2xi8>, memref<2xi8>) outs(%i : memref<2xi8>)
  linalg.sub ins(%i, %i : memref<2xi8>, memref<2xi8>) outs(%i : memref<2xi8>)
  linalg.mul ins(%i, %i : memref<2xi8>, memref<2xi8>) outs(%i : memref<2xi8>)
  linalg.div ins(%i, %i : memref<2xi8>, memref<2xi8>) outs(%i : memref<2xi8>)
  linalg.max ins(%i, %i : memref<2xi8>, memref<2xi8>) outs(%i : memref<2xi8>)
  linalg.min ins(%i, %i : memref<2xi8>, memref<2xi8>) outs(%i : memref<2xi8>)
  linalg.add ins(%b, %b : memref<i1>, memref<i1>) outs(%b : memref<i1>)
  linalg.mul ins(%b, %b : memref<i1>, memref<i1>) outs(%b : memref<i1>)
  return
}

// -----

func.func @dot(%a: tensor<3xi8>, %b: tensor<3xi8>, %c: tensor<i32>) -> tensor<i32> {
  %r = linalg.dot 
    ins(%a, %b : tensor<3xi8>, tensor<3xi8>) outs(%c : tensor<i32>) -> tensor<i32>
  return %r : tensor<i32>
}

// -----

func.func @matvec(%a: tensor<2x3xf32>, %b: tensor<3xf32>, %c: tensor<2xf32>) -> tensor<2xf32> {
  %r = linalg.matvec 
    ins(%a, %b : tensor<2x3xf32>, tensor<3xf32>) outs(%c : tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----

func.func @vecmat(%a: tensor<3xf32>, %b: tensor<3x2xf32>, %c: tensor<2xf32>) -> tensor<2xf32> {
  %r = linalg.vecmat 
    ins(%a, %b : tensor<3xf32>, tensor<3x2xf32>) outs(%c : tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----

func.func @conv_2d(%a: tensor<5x6xf32>, %b: tensor<2x3xf32>, %c: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %r = linalg.conv_2d 
    ins(%a, %b : tensor<5x6xf32>, tensor<2x3xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}

// -----

func.func @conv_2d_nchw_fchw(%a: tensor<1x2x6x7xf32>, %b: tensor<5x2x2x2xf32>, %c: tensor<1x5x3x4xf32>) -> tensor<1x5x3x4xf32> {
  %r = linalg.conv_2d_nchw_fchw {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 3]> : tensor<2xi64>} 
    ins(%a, %b : tensor<1x2x6x7xf32>, tensor<5x2x2x2xf32>) outs(%c : tensor<1x5x3x4xf32>) -> tensor<1x5x3x4xf32>
  return %r : tensor<1x5x3x4xf32>
}

// -----

func.func @depthwise_conv_2d_nhwc_hwc(%a: tensor<1x6x7x5xf32>, %b: tensor<2x2x5xf32>, %c: tensor<1x3x4x5xf32>) -> tensor<1x3x4x5xf32> {
  %r = linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 3]> : tensor<2xi64>} 
    ins(%a, %b : tensor<1x6x7x5xf32>, tensor<2x2x5xf32>) outs(%c : tensor<1x3x4x5xf32>) -> tensor<1x3x4x5xf32>
  return %r : tensor<1x3x4x5xf32>
}

// -----

func.func @depthwise_conv_2d_nchw_chw(%a: tensor<1x5x6x7xf32>, %b: tensor<5x2x2xf32>, %c: tensor<1x5x3x4xf32>) -> tensor<1x5x3x4xf32> {
  %r = linalg.depthwise_conv_2d_nchw_chw {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 3]> : tensor<2xi64>} 
    ins(%a, %b : tensor<1x5x6x7xf32>, tensor<5x2x2xf32>) outs(%c : tensor<1x5x3x4xf32>) -> tensor<1x5x3x4xf32>
  return %r : tensor<1x5x3x4xf32>
}

// -----

func.func @pooling_nchw_max(%a: tensor<1x5x6x7xi8>, %b: tensor<2x2xi8>, %c: tensor<1x5x3x4xi8>) -> tensor<1x5x3x4xi8> {
  %r = linalg.pooling_nchw_max {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 3]> : tensor<2xi64>} 
    ins(%a, %b : tensor<1x5x6x7xi8>, tensor<2x2xi8>) outs(%c : tensor<1x5x3x4xi8>) -> tensor<1x5x3x4xi8>
  return %r : tensor<1x5x3x4xi8>
}

// -----

func.func @pooling_nchw_sum(%a: tensor<1x5x6x7xf32>, %b: tensor<2x2xf32>, %c: tensor<1x5x3x4xf32>) -> tensor<1x5x3x4xf32> {
  %r = linalg.pooling_nchw_sum {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 3]> : tensor<2xi64>} 
    ins(%a, %b : tensor<1x5x6x7xf32>, tensor<2x2xf32>) outs(%c : tensor<1x5x3x4xf32>) -> tensor<1x5x3x4xf32>
  return %r : tensor<1x5x3x4xf32>
}
