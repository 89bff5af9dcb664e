// RUN: stepdown-opt --split-input-file --linalg-generalize-named-ops

func.func @fill_and_copy(%x: f32, %a: tensor<?x3xf32>, %b: memref<4xi8>, %c: memref<4xi32>) -> tensor<?x3xf32> {
  %filled = linalg.fill {note} ins(%x : f32) outs(%a : tensor<?x3xf32>) -> tensor<?x3xf32>
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%b : memref<4xi8>) outs(%c : memref<4xi32>)
  return %filled : tensor<?x3xf32>
}

// -----

func.func @transposed_matmul(%a: tensor<3x2xf16>, %b: tensor<3x4xf16>, %c: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %product = linalg.matmul
      indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %b : tensor<3x2xf16>, tensor<3x4xf16>) outs(%c : tensor<2x4xf32>) -> tensor<2x4xf32>
  return %product : tensor<2x4xf32>
}

// -----

func.func @windows(%a: tensor<1x9x9x2xi8>, %k: tensor<4x2x2x2xi8>, %c: tensor<1x4x4x4xi32>, %w: tensor<2x2xi32>,
                   %p: tensor<1x3x3x4xi32>) -> tensor<1x3x3x4xi32> {
  %zero = arith.constant 0 : i32
  %conv = linalg.conv_2d_nhwc_fhwc_q {strides = dense<2> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%a, %k, %zero, %zero : tensor<1x9x9x2xi8>, tensor<4x2x2x2xi8>, i32, i32)
      outs(%c : tensor<1x4x4x4xi32>) -> tensor<1x4x4x4xi32>
  %pooled = linalg.pooling_nhwc_max ins(%conv, %w : tensor<1x4x4x4xi32>, tensor<2x2xi32>)
      outs(%p : tensor<1x3x3x4xi32>) -> tensor<1x3x3x4xi32>
  return %pooled : tensor<1x3x3x4xi32>
}

// -----

func.func @rearrangements(%a: tensor<2x3xf32>, %b: tensor<2x4x3xf32>, %c: tensor<4x3x2xf32>) -> tensor<4x3x2xf32> {
  %same = linalg.transpose ins(%a : tensor<2x3xf32>) outs(%a : tensor<2x3xf32>) permutation = [0, 1]
  %wide = linalg.broadcast ins(%same : tensor<2x3xf32>) outs(%b : tensor<2x4x3xf32>) dimensions = [1]
  %turned = linalg.transpose ins(%wide : tensor<2x4x3xf32>) outs(%c : tensor<4x3x2xf32>) permutation = [1, 2, 0]
  return %turned : tensor<4x3x2xf32>
}

// -----

func.func @own_bodies(%a: tensor<2x3xf32>, %b: tensor<2xf32>) -> tensor<2xf32> {
  %squares = linalg.map { arith.mulf } ins(%a, %a : tensor<2x3xf32>, tensor<2x3xf32>) outs(%a : tensor<2x3xf32>)
  %sums = linalg.reduce ins(%squares : tensor<2x3xf32>) outs(%b : tensor<2xf32>) dimensions = [1]
    (%x: f32, %sum: f32) {
      %half = arith.constant 0.5 : f32
      %part = arith.mulf %half, %x : f32
      %next = arith.addf %sum, %part : f32
      linalg.yield %next : f32
    }
  return %sums : tensor<2xf32>
}
