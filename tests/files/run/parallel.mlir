// RUN: stepdown-opt --run
// RUN: stepdown-opt --canonicalize --convert-scf-to-cf --check --run

// 100 + (1 + 3) * (0 + 1 + 2), and 6 turns.
func.func @main() -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c100 = arith.constant 100 : index
  %r:2 = scf.parallel (%i, %j) = (%c1, %c0) to (%c4, %c3) step (%c2, %c1) init (%c100, %c0) -> (index, index) {
    %product = arith.muli %i, %j : index
    scf.reduce(%product, %c1 : index, index) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }, {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }
  }
  return %r#0, %r#1 : index, index
}
