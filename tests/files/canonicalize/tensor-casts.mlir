// RUN: stepdown-opt --split-input-file --canonicalize

func.func @chain(%a: tensor<4x?xf32>) -> tensor<?x8xf32> {
  %0 = tensor.cast %a : tensor<4x?xf32> to tensor<?x?xf32>
  %1 = tensor.cast %0 : tensor<?x?xf32> to tensor<?x8xf32>
  return %1 : tensor<?x8xf32>
}

// -----

func.func @chain_that_states_a_size(%a: tensor<?x?xf32>) -> tensor<?x8xf32> {
  %0 = tensor.cast %a : tensor<?x?xf32> to tensor<4x?xf32>
  %1 = tensor.cast %0 : tensor<4x?xf32> to tensor<?x8xf32>
  return %1 : tensor<?x8xf32>
}

// -----

func.func @chain_that_contradicts(%a: tensor<4xf32>) -> tensor<8xf32> {
  %0 = tensor.cast %a : tensor<4xf32> to tensor<*xf32>
  %1 = tensor.cast %0 : tensor<*xf32> to tensor<8xf32>
  return %1 : tensor<8xf32>
}

// -----

func.func @bitcasts(%a: tensor<4xi32>) -> tensor<4xf32> {
  %0 = tensor.bitcast %a : tensor<4xi32> to tensor<4xui32>
  %1 = tensor.bitcast %0 : tensor<4xui32> to tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----

func.func @insert_and_extract(%a: tensor<4xf32>, %x: f32, %i: index, %j: index) -> f32 {
  %0 = tensor.cast %a : tensor<4xf32> to tensor<?xf32>
  %1 = tensor.insert %x into %0[%i] : tensor<?xf32>
  %2 = tensor.extract %1[%j] : tensor<?xf32>
  return %2 : f32
}

// -----

func.func @concat(%a: tensor<2x?xf32>, %b: tensor<3x5xf32>) -> (tensor<?x?xf32>, tensor<?x5xf32>) {
  %0 = tensor.concat dim(0) %a, %b : (tensor<2x?xf32>, tensor<3x5xf32>) -> tensor<?x?xf32>
  %1 = tensor.concat dim(0) %b : (tensor<3x5xf32>) -> tensor<?x5xf32>
  return %0, %1 : tensor<?x?xf32>, tensor<?x5xf32>
}

// -----

func.func @empty(%n: index, %m: index) -> (tensor<4x?x2xf32>, index) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %0 = tensor.empty(%c4, %n, %m) : tensor<?x?x?xf32>
  %1 = tensor.cast %0 : tensor<?x?x?xf32> to tensor<4x?x2xf32>
  %2 = tensor.dim %0, %c1 : tensor<?x?x?xf32>
  return %1, %2 : tensor<4x?x2xf32>, index
}

// -----

func.func @dims(%a: tensor<*xf32>, %b: tensor<?xf32>, %s: tensor<2xi32>, %x: f32, %i: index) -> (index, index, index) {
  %0 = tensor.cast %a : tensor<*xf32> to tensor<?x?xf32>
  %1 = tensor.dim %0, %i : tensor<?x?xf32>
  %2 = tensor.reshape %b(%s) : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %3 = tensor.dim %2, %i : tensor<?x?xf32>
  %4 = linalg.fill ins(%x : f32) outs(%b : tensor<?xf32>) -> tensor<?xf32>
  %5 = tensor.dim %4, %i : tensor<?xf32>
  return %1, %3, %5 : index, index, index
}

// -----

func.func @generate(%n: index, %p: index) -> (tensor<?x?xindex>, index) {
  %c3 = arith.constant 3 : index
  %0 = tensor.generate %c3, %n {
  ^bb0(%i: index, %j: index):
    %sum = arith.addi %i, %j : index
    tensor.yield %sum : index
  } : tensor<?x?xindex>
  %1 = tensor.extract %0[%p, %n] : tensor<?x?xindex>
  return %0, %1 : tensor<?x?xindex>, index
}

// -----

func.func @extract_of_index_cast(%a: tensor<4xi32>, %i: index) -> index {
  %0 = arith.index_cast %a : tensor<4xi32> to tensor<4xindex>
  %1 = tensor.extract %0[%i] : tensor<4xindex>
  return %1 : index
}

// -----

func.func @affine(%n: index, %m: index) -> (index, index) {
  %c3 = arith.constant 3 : index
  %0 = affine.apply affine_map<(d0, d1) -> (d0 * 2 + d1)>(%n, %c3)
  %1 = affine.apply affine_map<(d0, d1)[s0] -> (d0 + d1 - s0)>(%0, %m)[%n]
  %2 = affine.apply affine_map<(d0) -> (d0 floordiv 4)>(%0)
  return %1, %2 : index, index
}
