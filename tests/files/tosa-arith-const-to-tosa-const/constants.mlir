// RUN: stepdown-opt --split-input-file --tosa-arith-const-to-tosa-const

func.func @tensors() -> (tensor<2xf32>, tensor<ui8>, tensor<4xi8>) {
  %0 = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %1 = arith.constant dense<200> : tensor<ui8>
  %2 = arith.constant dense_resource<__elided__> : tensor<4xi8>
  return %0, %1, %2 : tensor<2xf32>, tensor<ui8>, tensor<4xi8>
}

// -----

func.func @others_stay() -> (i32, vector<2xi32>, tensor<2xindex>) {
  %0 = arith.constant 1 : i32
  %1 = arith.constant dense<1> : vector<2xi32>
  %2 = arith.constant dense<1> : tensor<2xindex>
  return %0, %1, %2 : i32, vector<2xi32>, tensor<2xindex>
}

// -----

// MLIR 22: builds invalid IR
func.func @empty_stays() -> tensor<0xi8> {
  %0 = arith.constant dense<> : tensor<0xi8>
  return %0 : tensor<0xi8>
}
