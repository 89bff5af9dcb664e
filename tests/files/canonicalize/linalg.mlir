// RUN: stepdown-opt --split-input-file --canonicalize

func.func @static_sizes_spread(%a: tensor<4x?xf32>, %b: tensor<?x?xf32>) -> (tensor<?x?xf32>, tensor<3x?xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%a : tensor<4x?xf32>) outs(%b : tensor<?x?xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<?x?xf32>
  %1 = tensor.cast %0 : tensor<?x?xf32> to tensor<3x?xf32>
  return %0, %1 : tensor<?x?xf32>, tensor<3x?xf32>
}

// -----

func.func @identity(%a: tensor<4x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%a : tensor<4x?xf32>) outs(%b : tensor<?x?xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// -----

func.func @matmul_of_casts(%a: tensor<2x3xf32>, %b: tensor<?x?xf32>, %c: tensor<?x5xf32>) -> tensor<?x5xf32> {
  %0 = tensor.cast %a : tensor<2x3xf32> to tensor<?x?xf32>
  %1 = linalg.matmul ins(%0, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x5xf32>) -> tensor<?x5xf32>
  return %1 : tensor<?x5xf32>
}

// -----

func.func @casts_go_before_sizes_spread(%a: tensor<7x?xf32>, %b: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %0 = tensor.cast %a : tensor<7x?xf32> to tensor<?x?xf32>
  %1 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%0 : tensor<?x?xf32>) outs(%b : tensor<?x2xf32>) {
  ^bb0(%in: f32, %out: f32):
    %e = math.exp %in : f32
    linalg.yield %e : f32
  } -> tensor<?x2xf32>
  return %1 : tensor<?x2xf32>
}

// -----

func.func @operands_that_must_agree(%a: tensor<?x4xf32>, %b: tensor<3xf32>) -> tensor<?xf32> {
  %0 = tensor.cast %b : tensor<3xf32> to tensor<?xf32>
  %1 = linalg.reduce { arith.addf } ins(%a : tensor<?x4xf32>) outs(%0 : tensor<?xf32>) dimensions = [1]
  return %1 : tensor<?xf32>
}

// -----

func.func @memrefs(%a: memref<0xf32>, %b: memref<4xf32>, %x: f32) {
  linalg.fill ins(%x : f32) outs(%a : memref<0xf32>)
  linalg.copy ins(%b : memref<4xf32>) outs(%b : memref<4xf32>)
  return
}

// -----

func.func @fill_moves(%a: tensor<2x3xf32>, %b: tensor<3x2xf32>, %c: tensor<2x3xf32>, %x: f32, %i: index) -> (tensor<6xf32>, tensor<3x2xf32>, tensor<2x3xf32>, f32, tensor<4x3xf32>) {
  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %2 = linalg.transpose ins(%0 : tensor<2x3xf32>) outs(%b : tensor<3x2xf32>) permutation = [1, 0]
  %3 = linalg.copy ins(%0 : tensor<2x3xf32>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  %4 = linalg.copy ins(%c : tensor<2x3xf32>) outs(%0 : tensor<2x3xf32>) -> tensor<2x3xf32>
  %5 = tensor.extract %0[%i, %i] : tensor<2x3xf32>
  %6 = tensor.concat dim(0) %0, %3 : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  return %1, %2, %4, %5, %6 : tensor<6xf32>, tensor<3x2xf32>, tensor<2x3xf32>, f32, tensor<4x3xf32>
}

// -----

func.func @pad_of_fill(%a: tensor<?x3xf32>, %x: f32, %n: index) -> tensor<?x?xf32> {
  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<?x3xf32>) -> tensor<?x3xf32>
  %1 = tensor.pad %0 low[1, %n] high[%n, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x3xf32> to tensor<?x?xf32>
  return %1 : tensor<?x?xf32>
}

// -----

func.func @pad_into_fill(%a: tensor<?x3xf32>, %b: tensor<8x8xf32>, %c: tensor<2x8xf32>, %x: f32, %n: index) -> tensor<8x8xf32> {
  %0 = linalg.fill ins(%x : f32) outs(%b : tensor<8x8xf32>) -> tensor<8x8xf32>
  %1 = tensor.insert_slice %c into %0[0, 0] [2, 8] [1, 1] : tensor<2x8xf32> into tensor<8x8xf32>
  %2 = tensor.pad %a low[1, 1] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x3xf32> to tensor<4x6xf32>
  %3 = tensor.insert_slice %2 into %1[3, %n] [4, 6] [1, 1] : tensor<4x6xf32> into tensor<8x8xf32>
  return %3 : tensor<8x8xf32>
}

// -----

func.func @transposes(%a: tensor<2x3x4xf32>, %b: tensor<3x4x2xf32>, %c: tensor<3x2x4xf32>) -> tensor<3x2x4xf32> {
  %0 = linalg.transpose ins(%a : tensor<2x3x4xf32>) outs(%b : tensor<3x4x2xf32>) permutation = [1, 2, 0]
  %1 = linalg.transpose ins(%0 : tensor<3x4x2xf32>) outs(%c : tensor<3x2x4xf32>) permutation = [0, 2, 1]
  return %1 : tensor<3x2x4xf32>
}

// -----

func.func @broadcasts(%a: tensor<?x3xf32>, %b: tensor<?x4x3xf32>, %c: tensor<5x?x4x3xf32>, %d: tensor<3x4x?x5xf32>) -> tensor<3x4x?x5xf32> {
  %0 = linalg.broadcast ins(%a : tensor<?x3xf32>) outs(%b : tensor<?x4x3xf32>) dimensions = [1]
  %1 = linalg.broadcast ins(%0 : tensor<?x4x3xf32>) outs(%c : tensor<5x?x4x3xf32>) dimensions = [0]
  %2 = linalg.transpose ins(%1 : tensor<5x?x4x3xf32>) outs(%d : tensor<3x4x?x5xf32>) permutation = [3, 2, 1, 0]
  return %2 : tensor<3x4x?x5xf32>
}

// -----

func.func @constants_stay(%b: tensor<3x2xf32>, %c: tensor<2x3x4xf32>) -> (tensor<3x2xf32>, tensor<2x3x4xf32>) {
  %a = arith.constant dense<1.0> : tensor<2x3xf32>
  %0 = linalg.transpose ins(%a : tensor<2x3xf32>) outs(%b : tensor<3x2xf32>) permutation = [1, 0]
  %1 = linalg.broadcast ins(%a : tensor<2x3xf32>) outs(%c : tensor<2x3x4xf32>) dimensions = [2]
  return %0, %1 : tensor<3x2xf32>, tensor<2x3x4xf32>
}
