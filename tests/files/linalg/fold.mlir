// RUN: stepdown-opt --split-input-file --tosa-to-tensor

// A conversion folds the ops that it has no opinion on, which is how these folders are reached.
func.func @identity_transpose(%a: tensor<2x3xf32>, %out: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = linalg.transpose ins(%a : tensor<2x3xf32>) outs(%out : tensor<2x3xf32>) permutation = [0, 1]
  return %0 : tensor<2x3xf32>
}

// -----

func.func @loop_that_runs_once(%out: memref<1x4xindex>) {
  linalg.map outs(%out : memref<1x4xindex>) (%x: index) {
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %sum = arith.addi %i, %j : index
    linalg.yield %sum : index
  }
  return
}

// -----

func.func @cast_memref(%x: f32, %a: memref<4xf32>) {
  %0 = memref.cast %a : memref<4xf32> to memref<?xf32>
  linalg.fill ins(%x : f32) outs(%0 : memref<?xf32>)
  return
}
