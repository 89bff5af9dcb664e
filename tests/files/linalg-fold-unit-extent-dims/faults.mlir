// RUN: stepdown-opt --split-input-file --linalg-fold-unit-extent-dims

// Only the diagonal is written, so the init must stay.
func.func @diagonal(%init: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      outs(%init : tensor<2x2xf32>) {
  ^bb0(%x: f32):
    %negated = arith.negf %x : f32
    linalg.yield %negated : f32
  } -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// -----

// The size is the init's, and not the sum of the two ranges.
func.func @size(%a: tensor<?x?xf32>, %init: tensor<?xf32>) -> index {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i + j)>],
                       iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<?x?xf32>) outs(%init : tensor<?xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> tensor<?xf32>
  %c0 = arith.constant 0 : index
  %size = tensor.dim %r, %c0 : tensor<?xf32>
  return %size : index
}
