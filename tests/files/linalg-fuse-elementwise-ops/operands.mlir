// RUN: stepdown-opt --split-input-file --linalg-fuse-elementwise-ops

func.func @splat_and_fill(%a: tensor<6xf32>, %h: f32) -> (tensor<6xf32>) {
  %two = arith.constant dense<2.0> : tensor<6xf32>
  %filled = linalg.fill ins(%h : f32) outs(%a : tensor<6xf32>) -> tensor<6xf32>
  %0 = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      ins(%two, %filled : tensor<6xf32>, tensor<6xf32>) outs(%a : tensor<6xf32>) {
  ^bb0(%x: f32, %y: f32, %z: f32):
    %r = arith.mulf %x, %y : f32
    linalg.yield %r : f32
  } -> tensor<6xf32>
  return %0 : tensor<6xf32>
}

// -----

func.func @repeated_and_unread_inputs(%a: tensor<6xf32>, %b: tensor<6xf32>) -> (tensor<6xf32>) {
  %0 = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      ins(%a, %a, %b : tensor<6xf32>, tensor<6xf32>, tensor<6xf32>) outs(%a : tensor<6xf32>) {
  ^bb0(%x: f32, %y: f32, %z: f32, %w: f32):
    %r = arith.mulf %x, %y : f32
    linalg.yield %r : f32
  } -> tensor<6xf32>
  return %0 : tensor<6xf32>
}

// -----

func.func @unused_accumulation(%a: tensor<2x3xf32>, %s: tensor<2xf32>) -> (tensor<2xf32>) {
  %0:2 = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<2x3xf32>) outs(%s, %s : tensor<2xf32>, tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32, %z: f32):
    %sum = arith.addf %x, %y : f32
    %most = arith.maximumf %x, %z : f32
    linalg.yield %sum, %most : f32, f32
  } -> (tensor<2xf32>, tensor<2xf32>)
  return %0#1 : tensor<2xf32>
}

// -----

func.func @equal_results(%a: tensor<6xf32>) -> (tensor<6xf32>, tensor<6xf32>) {
  %e = tensor.empty() : tensor<6xf32>
  %0:2 = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      ins(%a : tensor<6xf32>) outs(%e, %e : tensor<6xf32>, tensor<6xf32>) {
  ^bb0(%x: f32, %y: f32, %z: f32):
    %r = math.exp %x : f32
    linalg.yield %r, %r : f32, f32
  } -> (tensor<6xf32>, tensor<6xf32>)
  return %0#0, %0#1 : tensor<6xf32>, tensor<6xf32>
}

// -----

func.func @transposed_constant(%b: tensor<3x2xf32>) -> (tensor<3x2xf32>) {
  %c = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %0 = linalg.transpose ins(%c : tensor<2x3xf32>) outs(%b : tensor<3x2xf32>) permutation = [1, 0]
  return %0 : tensor<3x2xf32>
}

// -----

// The body folds before the op is tried again, so the reshape has lost its user and splits no loop.
func.func @splat_folds_the_body_first(%a: tensor<2x3xi8>, %b: tensor<6xi8>) -> tensor<6xi8> {
  %zero = arith.constant dense<0> : tensor<1xi8>
  %flat = tensor.collapse_shape %a [[0, 1]] : tensor<2x3xi8> into tensor<6xi8>
  %0 = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (0)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      ins(%flat, %zero : tensor<6xi8>, tensor<1xi8>) outs(%b : tensor<6xi8>) {
  ^bb0(%x: i8, %y: i8, %out: i8):
    %r = arith.andi %x, %y : i8
    linalg.yield %r : i8
  } -> tensor<6xi8>
  return %0 : tensor<6xi8>
}

// -----

// MLIR 22: drops the constant, so that the empty operand gives the loop its range, and the result does not verify.
func.func @splat_hides_an_empty_operand(%a: tensor<0xi8>, %b: tensor<3xi8>) -> tensor<3xi8> {
  %one = arith.constant dense<1> : tensor<3xi8>
  %0 = linalg.generic {
      indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
      iterator_types = ["parallel"]}
      ins(%one, %a : tensor<3xi8>, tensor<0xi8>) outs(%b : tensor<3xi8>) {
  ^bb0(%x: i8, %y: i8, %out: i8):
    %r = arith.addi %x, %y : i8
    linalg.yield %r : i8
  } -> tensor<3xi8>
  return %0 : tensor<3xi8>
}
