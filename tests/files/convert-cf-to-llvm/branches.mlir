// RUN: stepdown-opt --split-input-file --convert-cf-to-llvm

func.func @count(%start: index, %end: index, %buffer: memref<f32>) -> memref<f32> {
  cf.br ^test(%start : index)
^test(%at: index):
  %more = arith.cmpi slt, %at, %end : index
  %next = arith.addi %at, %at : index
  cf.cond_br %more weights([9, 1]), ^test(%next : index), ^done(%buffer : memref<f32>)
^done(%result: memref<f32>):
  return %result : memref<f32>
}

// -----

func.func @checked(%first: i1, %second: i1) {
  cf.assert %first, "one"
  cf.assert %second, "two"
  return
}

// -----

func.func @too_early(%tensor: tensor<f32>) {
  cf.br ^end(%tensor : tensor<f32>)
^end(%0: tensor<f32>):
  return
}

// -----

func.func @never_reached() {
  return
^alone(%at: index):
  cf.br ^alone(%at : index)
}

// -----

// MLIR 22: converts the block and not the branch that control never reaches, which is invalid.
func.func @reached_by_one(%at: index) {
  cf.br ^end(%at : index)
^alone:
  cf.br ^end(%at : index)
^end(%0: index):
  return
}

// -----

// MLIR 22: splits the only block of the scf.if, which is invalid.
func.func @in_one_block(%ok: i1) {
  scf.if %ok {
    cf.assert %ok, "within"
  }
  return
}
