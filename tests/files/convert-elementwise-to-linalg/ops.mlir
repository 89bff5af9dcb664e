// RUN: stepdown-opt --split-input-file --convert-elementwise-to-linalg

func.func @an_operand_is_the_init(%a: tensor<2x?xf32>, %b: tensor<2x?xf32>, %x: f32) -> (tensor<2x?xf32>, f32) {
  %sum = arith.addf %a, %b fastmath<nnan> : tensor<2x?xf32>
  %root = math.sqrt %sum : tensor<2x?xf32>
  %scalar = math.sqrt %x : f32
  return %root, %scalar : tensor<2x?xf32>, f32
}

// -----

func.func @another_element_type(%a: tensor<?x3xi32>, %b: tensor<?x3xi32>) -> tensor<?x3xf32> {
  %less = arith.cmpi slt, %a, %b : tensor<?x3xi32>
  %least = arith.select %less, %a, %b : tensor<?x3xi1>, tensor<?x3xi32>
  %float = arith.sitofp %least : tensor<?x3xi32> to tensor<?x3xf32>
  return %float : tensor<?x3xf32>
}

// -----

func.func @scalar_condition(%c: i1, %a: tensor<4xi8>, %b: tensor<4xi8>) -> tensor<4xi8> {
  %chosen = arith.select %c, %a, %b : tensor<4xi8>
  return %chosen : tensor<4xi8>
}

// -----

func.func @two_results(%a: tensor<i32>, %b: tensor<i32>) -> (tensor<i32>, tensor<i1>) {
  %sum, %carry = arith.addui_extended %a, %b : tensor<i32>, tensor<i1>
  return %sum, %carry : tensor<i32>, tensor<i1>
}

// -----

func.func @folded_or_left(%a: tensor<4xi32>, %u: tensor<*xf32>, %v: vector<4xf32>)
    -> (tensor<4xi32>, tensor<*xf32>, vector<4xf32>) {
  %zero = arith.constant dense<0> : tensor<4xi32>
  %same = arith.addi %a, %zero : tensor<4xi32>
  %square = arith.muli %same, %same : tensor<4xi32>
  %unranked = arith.negf %u : tensor<*xf32>
  %vector = arith.negf %v : vector<4xf32>
  return %square, %unranked, %vector : tensor<4xi32>, tensor<*xf32>, vector<4xf32>
}
