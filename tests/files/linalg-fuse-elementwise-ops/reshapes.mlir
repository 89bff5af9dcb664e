// RUN: stepdown-opt --split-input-file --linalg-fuse-elementwise-ops

func.func @collapse_moves_down(%a: tensor<?x3xf32>, %b: tensor<?xf32>) -> (tensor<?xf32>) {
  %flat = tensor.collapse_shape %a [[0, 1]] : tensor<?x3xf32> into tensor<?xf32>
  %0 = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      ins(%flat, %b : tensor<?xf32>, tensor<?xf32>) outs(%b : tensor<?xf32>) {
  ^bb0(%x: f32, %y: f32, %z: f32):
    %r = arith.addf %x, %y : f32
    linalg.yield %r : f32
  } -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

func.func @expand_moves_up(%a: tensor<6xf32>) -> (tensor<2x3xf32>) {
  %0 = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      outs(%a : tensor<6xf32>) {
  ^bb0(%x: f32):
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i32
    %r = arith.sitofp %n : i32 to f32
    linalg.yield %r : f32
  } -> tensor<6xf32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// -----

func.func @sizes_move_up_too(%a: tensor<?xf32>, %half: index) -> (tensor<?x3xf32>) {
  %0 = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      outs(%a : tensor<?xf32>) {
  ^bb0(%x: f32):
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i32
    %r = arith.sitofp %n : i32 to f32
    linalg.yield %r : f32
  } -> tensor<?xf32>
  %rows = arith.addi %half, %half : index
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [%rows, 3] : tensor<?xf32> into tensor<?x3xf32>
  return %1 : tensor<?x3xf32>
}

// -----

func.func @named_ops(%a: tensor<2x3x4xf32>, %e: tensor<4x6xf32>, %b: tensor<6x5xf32>, %c: tensor<4x5xf32>) -> (tensor<4x5xf32>) {
  %flat = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %0 = linalg.transpose ins(%flat : tensor<6x4xf32>) outs(%e : tensor<4x6xf32>) permutation = [1, 0]
  %1 = linalg.matmul ins(%0, %b : tensor<4x6xf32>, tensor<6x5xf32>) outs(%c : tensor<4x5xf32>) -> tensor<4x5xf32>
  return %1 : tensor<4x5xf32>
}

// -----

func.func @past_each_other(%a: tensor<2x3x?xf32>, %n: index) -> (tensor<6x?x2xf32>) {
  %0 = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x3x?xf32> into tensor<6x?xf32>
  %1 = tensor.expand_shape %0 [[0], [1, 2]] output_shape [6, %n, 2] : tensor<6x?xf32> into tensor<6x?x2xf32>
  return %1 : tensor<6x?x2xf32>
}

// -----

func.func @collapse_past_a_pad(%a: tensor<2x3x4xf32>, %h: f32) -> (tensor<6x7xf32>) {
  %0 = tensor.collapse_shape %a [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %padded = tensor.pad %0 low[0, 1] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %h : f32
  } : tensor<6x4xf32> to tensor<6x7xf32>
  return %padded : tensor<6x7xf32>
}

// -----

func.func @expand_past_a_pad(%a: tensor<6x4xf32>, %h: f32) -> (tensor<2x3x7xf32>) {
  %padded = tensor.pad %a low[0, 1] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %h : f32
  } : tensor<6x4xf32> to tensor<6x7xf32>
  %0 = tensor.expand_shape %padded [[0, 1], [2]] output_shape [2, 3, 7] : tensor<6x7xf32> into tensor<2x3x7xf32>
  return %0 : tensor<2x3x7xf32>
}

// -----

// The expansion goes right after what was padded.
func.func @expand_at_source(%a: tensor<5x?x4xi16>, %z: i16, %n: index) -> (tensor<5x?x4x1xi16>, i16, i16) {
  %x = arith.addi %z, %z : i16
  %padded = tensor.pad %a low[0, 0, 0] high[0, 1, 0] {
  ^bb0(%arg3: index, %arg4: index, %arg5: index):
    tensor.yield %z : i16
  } : tensor<5x?x4xi16> to tensor<5x?x4xi16>
  %y = arith.muli %z, %z : i16
  %e = tensor.expand_shape %padded [[0], [1], [2, 3]] output_shape [5, %n, 4, 1] : tensor<5x?x4xi16> into tensor<5x?x4x1xi16>
  return %e, %x, %y : tensor<5x?x4x1xi16>, i16, i16
}
