// RUN: stepdown-opt --split-input-file --convert-ub-to-llvm

func.func @poison() -> (index, memref<f32>, tensor<2xf32>) {
  %0 = ub.poison : index
  %1 = ub.poison : memref<f32>
  %stays = ub.poison : tensor<2xf32>
  return %0, %1, %stays : index, memref<f32>, tensor<2xf32>
}
