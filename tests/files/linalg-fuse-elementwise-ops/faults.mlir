// RUN: stepdown-opt --linalg-fuse-elementwise-ops
// RUN: stepdown-opt --linalg-fuse-elementwise-ops --as-mlir-22

// Only the diagonal is written, so the rest of the init stays.
func.func @diagonal(%x: tensor<2xf32>, %init: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<2xf32>) outs(%init : tensor<2x2xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// A loop that never runs writes nothing.
func.func @last_of_none(%x: tensor<2x0xf32>, %init: tensor<2xf32>) -> tensor<2xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<2x0xf32>) outs(%init : tensor<2xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// The one row is written in full.
func.func @row(%x: tensor<2xf32>, %init: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (0, i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<2xf32>) outs(%init : tensor<1x2xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<1x2xf32>
  return %0 : tensor<1x2xf32>
}
