// RUN: stepdown-opt --split-input-file --convert-linalg-to-loops

func.func @strided_convolution(%a: memref<?x?x8x3xf32>, %k: memref<4x3x3x3xf32>, %o: memref<?x?x3x4xf32>) {
  linalg.conv_2d_nhwc_fhwc {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%a, %k : memref<?x?x8x3xf32>, memref<4x3x3x3xf32>) outs(%o : memref<?x?x3x4xf32>)
  return
}

// -----

func.func @scalar_operands(%a: memref<2x3xi8>, %b: memref<3x?xi8>, %zero: i32, %o: memref<2x?xi32>) {
  linalg.fill ins(%zero : i32) outs(%o : memref<2x?xi32>)
  linalg.quantized_matmul ins(%a, %b, %zero, %zero : memref<2x3xi8>, memref<3x?xi8>, i32, i32) outs(%o : memref<2x?xi32>)
  return
}

// -----

func.func @no_loops(%x: memref<f32>) {
  linalg.map {arith.negf} ins(%x : memref<f32>) outs(%x : memref<f32>)
  return
}

// -----

func.func @rearrangements(%a: memref<?x?xf32>, %t: memref<?x?xf32>, %b: memref<?x5x?xf32>, %s: memref<5xf32>) {
  linalg.transpose ins(%a : memref<?x?xf32>) outs(%t : memref<?x?xf32>) permutation = [1, 0]
  linalg.broadcast ins(%t : memref<?x?xf32>) outs(%b : memref<?x5x?xf32>) dimensions = [1]
  linalg.reduce {arith.addf} ins(%b : memref<?x5x?xf32>) outs(%s : memref<5xf32>) dimensions = [0, 2]
  return
}

// -----

func.func @positions_and_two_results(%a: memref<1x?x?xf32>, %v: memref<?x?xf32>, %at: memref<?x?xindex>) {
  linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (0, j floordiv 2 + i, (j + 1) mod 3)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%a : memref<1x?x?xf32>) outs(%v, %at : memref<?x?xf32>, memref<?x?xindex>) {
  ^bb0(%x: f32, %old: f32, %unused: index):
    %j = linalg.index 1 : index
    %c7 = arith.constant 7 : index
    %later = arith.addi %j, %c7 : index
    linalg.yield %x, %later : f32, index
  }
  return
}

// -----

func.func @tensors_stay(%x: f32, %t: tensor<4xf32>) -> tensor<4xf32> {
  %filled = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %filled : tensor<4xf32>
}
