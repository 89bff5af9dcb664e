// RUN: stepdown-opt --split-input-file --convert-to-llvm

// MLIR 22: converts the block for one of its two branches, which is invalid.
func.func @held_back(%choice: i1, %at: index, %tensor: tensor<f32>) {
  cf.cond_br %choice, ^first(%tensor : tensor<f32>), ^end(%at : index)
^first(%0: tensor<f32>):
  cf.br ^end(%at : index)
^end(%1: index):
  return
}

// -----

// MLIR 22: converts this op, which Stepdown does not know.
func.func @unknown(%number: complex<f32>) -> f32 {
  %0 = "complex.re"(%number) : (complex<f32>) -> f32
  return %0 : f32
}
