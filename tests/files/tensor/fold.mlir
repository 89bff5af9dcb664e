// RUN: stepdown-opt --split-input-file --tosa-optional-decompositions
// The pass has nothing to decompose here, so it only folds.

func.func @sizes(%t: tensor<4x?xf32>, %fixed: tensor<4x7xf32>, %any: tensor<*xf32>, %n: index) -> (index, index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %stated = tensor.dim %t, %c0 : tensor<4x?xf32>
  %open = tensor.dim %t, %c1 : tensor<4x?xf32>
  %past_rank = tensor.dim %t, %c2 : tensor<4x?xf32>
  %vague = tensor.cast %fixed : tensor<4x7xf32> to tensor<?x?xf32>
  %through_cast = tensor.dim %vague, %c1 : tensor<?x?xf32>
  %rank = tensor.rank %t : tensor<4x?xf32>
  %no_rank = tensor.rank %any : tensor<*xf32>
  return %stated, %open, %past_rank, %through_cast, %rank, %no_rank : index, index, index, index, index, index
}

// -----

func.func @sizes_that_are_operands(%t: tensor<8x8xf32>, %m: index, %n: index, %x: f32) -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %made = tensor.generate %m, %n {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %x : f32
  } : tensor<?x3x?xf32>
  %a = tensor.dim %made, %c2 : tensor<?x3x?xf32>
  %rows = tensor.extract_slice %t[0, 0] [%m, 8] [1, 1] : tensor<8x8xf32> to tensor<?x8xf32>
  %b = tensor.dim %rows, %c0 : tensor<?x8xf32>
  %row = tensor.extract_slice %t[0, 0] [1, %n] [1, 1] : tensor<8x8xf32> to tensor<?xf32>
  %c = tensor.dim %row, %c0 : tensor<?xf32>
  return %a, %b, %c : index, index, index
}

// -----

func.func @to_the_same_type(%t: tensor<2xf32>, %x: f32) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  %cast = tensor.cast %t : tensor<2xf32> to tensor<2xf32>
  %bits = tensor.bitcast %t : tensor<2xf32> to tensor<2xf32>
  %alone = tensor.concat dim(0) %t : (tensor<2xf32>) -> tensor<2xf32>
  %unpadded = tensor.pad %t low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<2xf32>
  %kept = tensor.pad %t nofold low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<2xf32>
  return %cast, %bits, %alone, %unpadded, %kept : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}

// -----

func.func @extract(%t: tensor<2xi32>, %x: i32, %y: i32, %i: index) -> (i32, i32, i32, i32, i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %sevens = arith.constant dense<7> : tensor<9xi32>
  %table = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %of_splat = tensor.extract %sevens[%i] : tensor<9xi32>
  %of_table = tensor.extract %table[%c1, %c0] : tensor<2x2xi32>
  %outside = tensor.extract %table[%c0, %c5] : tensor<2x2xi32>
  %pair = tensor.from_elements %x, %y : tensor<2xi32>
  %second = tensor.extract %pair[%c1] : tensor<2xi32>
  %changed = tensor.insert %x into %t[%c1] : tensor<2xi32>
  %same_place = tensor.extract %changed[%c1] : tensor<2xi32>
  %other_place = tensor.extract %changed[%c0] : tensor<2xi32>
  %somewhere = tensor.insert %y into %t[%i] : tensor<2xi32>
  %there = tensor.extract %somewhere[%i] : tensor<2xi32>
  return %of_splat, %of_table, %outside, %second, %same_place, %other_place, %there : i32, i32, i32, i32, i32, i32, i32
}

// -----

func.func @constants(%i: index, %shape: tensor<2xindex>) -> (tensor<2xi8>, tensor<3xi8>, tensor<?xi8>, tensor<6xi8>, tensor<2xi8>, tensor<2x3xi8>, tensor<2x1xi8>) {
  %one = arith.constant 1 : i8
  %two = arith.constant 2 : i8
  %twos = arith.constant dense<2> : tensor<6xi8>
  %pair = tensor.from_elements %one, %two : tensor<2xi8>
  %splat = tensor.splat %one : tensor<3xi8>
  %open = tensor.splat %one[%i] : tensor<?xi8>
  %same = tensor.insert %two into %twos[%i] : tensor<6xi8>
  %part = tensor.extract_slice %twos[%i] [2] [1] : tensor<6xi8> to tensor<2xi8>
  %grid = tensor.reshape %twos(%shape) : (tensor<6xi8>, tensor<2xindex>) -> tensor<2x3xi8>
  %column = tensor.expand_shape %pair [[0, 1]] output_shape [2, 1] : tensor<2xi8> into tensor<2x1xi8>
  return %pair, %splat, %open, %same, %part, %grid, %column : tensor<2xi8>, tensor<3xi8>, tensor<?xi8>, tensor<6xi8>, tensor<2xi8>, tensor<2x3xi8>, tensor<2x1xi8>
}

// -----

func.func @reshape(%t: tensor<2x?xf32>, %row: tensor<?xf32>, %one: tensor<1xindex>, %two: tensor<2xindex>) -> (tensor<?x?xf32>, tensor<?xf32>, tensor<2x?xf32>, tensor<2x?xf32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %flat = tensor.reshape %t(%one) : (tensor<2x?xf32>, tensor<1xindex>) -> tensor<?xf32>
  %twice = tensor.reshape %flat(%two) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  %still_flat = tensor.reshape %row(%one) : (tensor<?xf32>, tensor<1xindex>) -> tensor<?xf32>
  %width = tensor.dim %t, %c1 : tensor<2x?xf32>
  %own = tensor.from_elements %c2, %width : tensor<2xindex>
  %same = tensor.reshape %t(%own) : (tensor<2x?xf32>, tensor<2xindex>) -> tensor<2x?xf32>
  %unknown = tensor.reshape %t(%two) : (tensor<2x?xf32>, tensor<2xindex>) -> tensor<2x?xf32>
  return %twice, %still_flat, %same, %unknown : tensor<?x?xf32>, tensor<?xf32>, tensor<2x?xf32>, tensor<2x?xf32>
}

// -----

func.func @there_and_back(%one: tensor<2x?xf32>, %both: tensor<?x?xf32>, %m: index, %n: index) -> (tensor<2x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) {
  %0 = tensor.collapse_shape %one [[0, 1]] : tensor<2x?xf32> into tensor<?xf32>
  %determined = tensor.expand_shape %0 [[0, 1]] output_shape [2, %n] : tensor<?xf32> into tensor<2x?xf32>
  %1 = tensor.collapse_shape %both [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %may_differ = tensor.expand_shape %1 [[0, 1]] output_shape [%m, %n] : tensor<?xf32> into tensor<?x?xf32>
  %2 = tensor.expand_shape %both [[0, 1], [2]] output_shape [%m, %n, %n] : tensor<?x?xf32> into tensor<?x?x?xf32>
  %merged = tensor.collapse_shape %2 [[0, 1], [2]] : tensor<?x?x?xf32> into tensor<?x?xf32>
  return %determined, %may_differ, %merged : tensor<2x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>
}

// -----

func.func @slices(%t: tensor<8xf32>, %u: tensor<8xf32>, %p: tensor<2xf32>, %q: tensor<2xf32>, %none: tensor<0xf32>, %i: index) -> (tensor<8xf32>, tensor<8xf32>, tensor<2xf32>, tensor<8xf32>, tensor<8xf32>, tensor<8xf32>) {
  %c0 = arith.constant 0 : index
  %all = tensor.extract_slice %t[%c0] [8] [1] : tensor<8xf32> to tensor<8xf32>
  %covered = tensor.insert_slice %u into %t[0] [8] [1] : tensor<8xf32> into tensor<8xf32>
  %with_p = tensor.insert_slice %p into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %p_again = tensor.extract_slice %with_p[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %with_q = tensor.insert_slice %q into %with_p[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %own = tensor.extract_slice %u[3] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %put_back = tensor.insert_slice %own into %u[3] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %nothing = tensor.insert_slice %none into %t[1] [0] [1] : tensor<0xf32> into tensor<8xf32>
  return %all, %covered, %p_again, %with_q, %put_back, %nothing : tensor<8xf32>, tensor<8xf32>, tensor<2xf32>, tensor<8xf32>, tensor<8xf32>, tensor<8xf32>
}

// -----

// MLIR 22: merges the reshapes into one that is invalid.
func.func @reshapes_that_contradict(%t: tensor<4xf32>, %shape: tensor<1xindex>) -> tensor<5xf32> {
  %vague = tensor.reshape %t(%shape) : (tensor<4xf32>, tensor<1xindex>) -> tensor<?xf32>
  %other = tensor.reshape %vague(%shape) : (tensor<?xf32>, tensor<1xindex>) -> tensor<5xf32>
  return %other : tensor<5xf32>
}
