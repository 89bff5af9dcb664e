// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic

func.func @print(%x: f32, %v: vector<2xi8>) {
  vector.print %x : f32
  vector.print %v : vector<2xi8> punctuation <comma>
  vector.print str "done"
  vector.print punctuation <close>
  vector.print
  return
}
