// RUN: stepdown-opt --split-input-file --convert-linalg-to-parallel-loops

func.func @around_a_reduction(%in: memref<2x?x4x5xf32>, %out: memref<2x?x5xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j, k, l) -> (i, j, k, l)>, affine_map<(i, j, k, l) -> (i, j, l)>],
                  iterator_types = ["parallel", "parallel", "reduction", "parallel"]}
      ins(%in : memref<2x?x4x5xf32>) outs(%out : memref<2x?x5xf32>) {
  ^bb0(%a: f32, %b: f32):
    %sum = arith.addf %a, %b : f32
    linalg.yield %sum : f32
  }
  return
}

// -----

func.func @no_loop(%x: f32, %out: memref<f32>) {
  linalg.fill ins(%x : f32) outs(%out : memref<f32>)
  return
}

// -----

func.func @on_tensors(%x: f32, %t: tensor<2xf32>) -> tensor<2xf32> {
  %filled = linalg.fill ins(%x : f32) outs(%t : tensor<2xf32>) -> tensor<2xf32>
  return %filled : tensor<2xf32>
}
