// RUN: stepdown-opt --split-input-file --canonicalize

func.func @collapse_twice(%a: tensor<2x?x4x5xf32>) -> tensor<?x20xf32> {
  %0 = tensor.collapse_shape %a [[0, 1], [2], [3]] : tensor<2x?x4x5xf32> into tensor<?x4x5xf32>
  %1 = tensor.collapse_shape %0 [[0], [1, 2]] : tensor<?x4x5xf32> into tensor<?x20xf32>
  return %1 : tensor<?x20xf32>
}

// -----

func.func @expand_twice(%a: tensor<?xf32>, %n: index, %m: index) -> tensor<?x2x3xf32> {
  %0 = tensor.expand_shape %a [[0, 1]] output_shape [%n, 6] : tensor<?xf32> into tensor<?x6xf32>
  %1 = tensor.expand_shape %0 [[0], [1, 2]] output_shape [%m, 2, 3] : tensor<?x6xf32> into tensor<?x2x3xf32>
  return %1 : tensor<?x2x3xf32>
}

// -----

func.func @expand_then_collapse_less(%a: tensor<?xf32>, %n: index, %m: index) -> tensor<?x3xf32> {
  %0 = tensor.expand_shape %a [[0, 1, 2, 3]] output_shape [%n, 2, %m, 3] : tensor<?xf32> into tensor<?x2x?x3xf32>
  %1 = tensor.collapse_shape %0 [[0, 1, 2], [3]] : tensor<?x2x?x3xf32> into tensor<?x3xf32>
  return %1 : tensor<?x3xf32>
}

// -----

func.func @expand_then_collapse_more(%a: tensor<6x4x5xf32>) -> (tensor<24x5xf32>, tensor<2x60xf32>) {
  %0 = tensor.expand_shape %a [[0, 1], [2], [3]] output_shape [2, 3, 4, 5] : tensor<6x4x5xf32> into tensor<2x3x4x5xf32>
  %1 = tensor.collapse_shape %0 [[0, 1, 2], [3]] : tensor<2x3x4x5xf32> into tensor<24x5xf32>
  %2 = tensor.collapse_shape %0 [[0], [1, 2, 3]] : tensor<2x3x4x5xf32> into tensor<2x60xf32>
  return %1, %2 : tensor<24x5xf32>, tensor<2x60xf32>
}

// -----

func.func @collapse_then_expand(%a: tensor<2x1x3x4xf32>) -> (tensor<2x12xf32>, tensor<8x3xf32>, tensor<2x1x3x2x2xf32>) {
  %0 = tensor.collapse_shape %a [[0, 1, 2, 3]] : tensor<2x1x3x4xf32> into tensor<24xf32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [2, 12] : tensor<24xf32> into tensor<2x12xf32>
  %2 = tensor.expand_shape %0 [[0, 1]] output_shape [8, 3] : tensor<24xf32> into tensor<8x3xf32>
  %3 = tensor.expand_shape %0 [[0, 1, 2, 3, 4]] output_shape [2, 1, 3, 2, 2] : tensor<24xf32> into tensor<2x1x3x2x2xf32>
  return %1, %2, %3 : tensor<2x12xf32>, tensor<8x3xf32>, tensor<2x1x3x2x2xf32>
}

// -----

func.func @collapse_then_expand_dynamic(%a: tensor<?x3x4xf32>, %n: index, %m: index) -> (tensor<?x4xf32>, tensor<?x?xf32>, tensor<?x3x2x2xf32>, tensor<?x3x2x2xf32>) {
  %c3 = arith.constant 3 : index
  %0 = tensor.collapse_shape %a [[0, 1, 2]] : tensor<?x3x4xf32> into tensor<?xf32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [%n, 4] : tensor<?xf32> into tensor<?x4xf32>
  %2 = tensor.expand_shape %0 [[0, 1]] output_shape [%n, %m] : tensor<?xf32> into tensor<?x?xf32>
  %3 = tensor.expand_shape %0 [[0, 1, 2, 3]] output_shape [%n, 3, 2, 2] : tensor<?xf32> into tensor<?x3x2x2xf32>
  %4 = tensor.expand_shape %0 [[0, 1, 2, 3]] output_shape [%c3, 3, 2, 2] : tensor<?xf32> into tensor<?x3x2x2xf32>
  return %1, %2, %3, %4 : tensor<?x4xf32>, tensor<?x?xf32>, tensor<?x3x2x2xf32>, tensor<?x3x2x2xf32>
}

// -----

func.func @through_rank_0(%a: tensor<1x1x1xf32>, %b: tensor<f32>) -> (tensor<1xf32>, tensor<1xf32>) {
  %0 = tensor.collapse_shape %a [] : tensor<1x1x1xf32> into tensor<f32>
  %1 = tensor.expand_shape %0 [] output_shape [1] : tensor<f32> into tensor<1xf32>
  %2 = tensor.expand_shape %b [] output_shape [1, 1] : tensor<f32> into tensor<1x1xf32>
  %3 = tensor.collapse_shape %2 [[0, 1]] : tensor<1x1xf32> into tensor<1xf32>
  return %1, %3 : tensor<1xf32>, tensor<1xf32>
}

// -----

func.func @casts(%a: tensor<6x4xf32>, %n: index) -> (tensor<?xf32>, tensor<?x?x?xf32>) {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %0 = tensor.cast %a : tensor<6x4xf32> to tensor<?x?xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %2 = tensor.expand_shape %0 [[0, 1], [2]] output_shape [%c2, %c3, %n] : tensor<?x?xf32> into tensor<?x?x?xf32>
  return %1, %2 : tensor<?xf32>, tensor<?x?x?xf32>
}

// -----

func.func @dims(%a: tensor<?x4xf32>, %n: index) -> (index, index) {
  %c0 = arith.constant 0 : index
  %0 = tensor.collapse_shape %a [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %1 = tensor.expand_shape %a [[0, 1], [2]] output_shape [%n, 2, 4] : tensor<?x4xf32> into tensor<?x2x4xf32>
  %2 = tensor.dim %0, %c0 : tensor<?xf32>
  %3 = tensor.dim %1, %c0 : tensor<?x2x4xf32>
  return %2, %3 : index, index
}

// -----

func.func @scalars(%x: f32, %y: f32, %i: index) -> (tensor<6xf32>, tensor<1x2xf32>, f32) {
  %0 = tensor.splat %x : tensor<2x3xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %2 = tensor.from_elements %x, %y : tensor<2xf32>
  %3 = tensor.expand_shape %2 [[0, 1]] output_shape [1, 2] : tensor<2xf32> into tensor<1x2xf32>
  %4 = tensor.extract %0[%i, %i] : tensor<2x3xf32>
  return %1, %3, %4 : tensor<6xf32>, tensor<1x2xf32>, f32
}
