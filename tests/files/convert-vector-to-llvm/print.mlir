// RUN: stepdown-opt --split-input-file --convert-vector-to-llvm

func.func @integers(%b: i1, %i: i32, %l: i64, %n: index, %u: ui8) {
  vector.print %b : i1
  vector.print %i : i32 punctuation <comma>
  vector.print %l : i64 punctuation <no_punctuation>
  vector.print %n : index punctuation <open>
  vector.print %u : ui8 punctuation <close>
  return
}

// -----

func.func @floats(%h: f16, %b: bf16, %s: f32, %d: f64, %small: f8E4M3FN) {
  vector.print %h : f16
  vector.print %b : bf16
  vector.print %s : f32
  vector.print %d : f64
  vector.print %small : f8E4M3FN
  return
}

// -----

func.func @strings() {
  vector.print str "one\n"
  vector.print str "two"
  vector.print
  return
}

// -----

func.func @folds_and_leaves(%wide: i128, %v: vector<2xf32>) {
  %two = arith.constant 2 : i64
  %four = arith.addi %two, %two : i64
  vector.print %four : i64
  vector.print %wide : i128
  vector.print %v : vector<2xf32>
  return
}

// -----

func.func private @printF32(i32)

// MLIR 22: declares a second @printF32.
func.func @name_taken(%s: f32) {
  vector.print %s : f32
  return
}
