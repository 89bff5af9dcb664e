// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic

func.func @branches(%c: i1, %n: i32) {
  cf.assert %c, "must hold"
  cf.cond_br %c weights([9, 1]), ^loop(%n : i32), ^end
^loop(%i: i32):
  cf.br ^loop(%i : i32) {tag}
^end:
  return
}
