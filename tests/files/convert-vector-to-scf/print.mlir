// RUN: stepdown-opt --split-input-file --convert-vector-to-scf

func.func @folds_on_the_way(%a: i32) {
  %two = arith.constant 2 : i32
  %four = arith.addi %two, %two : i32
  %unused = arith.muli %a, %a : i32
  vector.print %four : i32
  %one = arith.constant 1 : i32
  vector.print %one : i32
  return
}

// -----

// MLIR 22: prints the elements in a loop, with an op that Stepdown lacks.
func.func @whole_vector(%v: vector<2xf32>) {
  vector.print %v : vector<2xf32>
  return
}
