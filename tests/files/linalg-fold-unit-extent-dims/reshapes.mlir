// RUN: stepdown-opt --split-input-file --linalg-fold-unit-extent-dims

#all = affine_map<(i, j, k) -> (i, j, k)>
#row = affine_map<(i, j, k) -> (0, j, k)>
func.func @chain(%a: tensor<1x?x4xf32>, %b: tensor<1x?x4xf32>, %n: index) -> tensor<1x?x4xf32> {
  %empty = tensor.empty(%n) : tensor<1x?x4xf32>
  %sum = linalg.generic {indexing_maps = [#all, #row, #all], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%a, %b : tensor<1x?x4xf32>, tensor<1x?x4xf32>) outs(%empty : tensor<1x?x4xf32>) {
  ^bb0(%x: f32, %y: f32, %out: f32):
    %s = arith.addf %x, %y : f32
    linalg.yield %s : f32
  } -> tensor<1x?x4xf32>
  %negated = linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%sum : tensor<1x?x4xf32>) outs(%empty : tensor<1x?x4xf32>) {
  ^bb0(%x: f32, %out: f32):
    %s = arith.negf %x : f32
    linalg.yield %s : f32
  } -> tensor<1x?x4xf32>
  return %negated : tensor<1x?x4xf32>
}

// -----

func.func @reduction_of_one_turn(%a: tensor<3x1xindex>, %init: tensor<3xindex>) -> tensor<3xindex> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x1xindex>) outs(%init : tensor<3xindex>) {
  ^bb0(%x: index, %sum: index):
    %j = linalg.index 1 : index
    %moved = arith.addi %x, %j : index
    %s = arith.addi %moved, %sum : index
    linalg.yield %s : index
  } -> tensor<3xindex>
  return %r : tensor<3xindex>
}

// -----

func.func @pad(%x: tensor<1x4x1xf32>, %padding: f32) -> tensor<1x7x2xf32> {
  %r = tensor.pad %x low[0, 1, 0] high[0, 2, 1] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %padding : f32
  } : tensor<1x4x1xf32> to tensor<1x7x2xf32>
  return %r : tensor<1x7x2xf32>
}
