// RUN: stepdown-opt --split-input-file --arith-expand

func.func @divisions(%a: i16, %b: i16, %v: vector<2xindex>) -> (i16, i16, vector<2xindex>) {
  %up = arith.ceildivsi %a, %b : i16
  %down = arith.floordivsi %a, %b : i16
  %unsigned = arith.ceildivui %v, %v : vector<2xindex>
  return %up, %down, %unsigned : i16, i16, vector<2xindex>
}

// -----

func.func @extremes(%a: tensor<?xi8>, %b: tensor<?xi8>) -> tensor<?xi8> {
  %0 = arith.maxsi %a, %b : tensor<?xi8>
  %1 = arith.minsi %0, %b : tensor<?xi8>
  %2 = arith.maxui %1, %a : tensor<?xi8>
  %3 = arith.minui %2, %b : tensor<?xi8>
  return %3 : tensor<?xi8>
}

// -----

func.func @folds_first(%a: index, %m: memref<4xf32>) -> (index, index) {
  %c0 = arith.constant 0 : index
  %same = arith.maxsi %a, %a : index
  %four = memref.dim %m, %c0 : memref<4xf32>
  return %same, %four : index, index
}

// -----

// MLIR 22: makes a constant of dynamic size, which it cannot read back.
func.func @dynamic_tensor(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
  %0 = arith.floordivsi %a, %b : tensor<?xi32>
  return %0 : tensor<?xi32>
}
