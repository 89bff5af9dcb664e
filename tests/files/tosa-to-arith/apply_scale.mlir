// RUN: stepdown-opt --split-input-file --tosa-to-arith=include-apply-rescale
// RUN: stepdown-opt --split-input-file --tosa-to-arith="include-apply-rescale use-32-bit"

func.func @double(%value: i32, %multiplier: i32, %shift: i8) -> i32 {
  %0 = tosa.apply_scale %value, %multiplier, %shift {rounding_mode = DOUBLE_ROUND} : (i32, i32, i8) -> i32
  return %0 : i32
}

// -----

func.func @single(%value: vector<2xi32>, %multiplier: vector<2xi32>, %shift: vector<2xi8>) -> vector<2xi32> {
  %0 = tosa.apply_scale %value, %multiplier, %shift {rounding_mode = SINGLE_ROUND} : (vector<2xi32>, vector<2xi32>, vector<2xi8>) -> vector<2xi32>
  return %0 : vector<2xi32>
}

// -----

func.func @wide(%value: i48, %multiplier: i16, %shift: i8) -> i32 {
  %0 = tosa.apply_scale %value, %multiplier, %shift {rounding_mode = SINGLE_ROUND} : (i48, i16, i8) -> i32
  return %0 : i32
}

// -----

// MLIR 22: builds invalid IR
func.func @narrow(%value: i32, %multiplier: i16, %shift: i8) -> i16 {
  %0 = tosa.apply_scale %value, %multiplier, %shift {rounding_mode = SINGLE_ROUND} : (i32, i16, i8) -> i16
  return %0 : i16
}

// -----

func.func @inexact(%value: i32, %multiplier: i32, %shift: i8) -> i32 {
  %0 = tosa.apply_scale %value, %multiplier, %shift {rounding_mode = INEXACT_ROUND} : (i32, i32, i8) -> i32
  return %0 : i32
}

// -----

// MLIR 22: builds invalid IR
func.func @dynamic(%value: tensor<?xi32>, %multiplier: tensor<?xi32>, %shift: tensor<?xi8>) -> tensor<?xi32> {
  %0 = tosa.apply_scale %value, %multiplier, %shift {rounding_mode = SINGLE_ROUND} : (tensor<?xi32>, tensor<?xi32>, tensor<?xi8>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// -----

// MLIR 22: builds invalid IR
func.func @too_wide(%value: i128, %multiplier: i32, %shift: i8) -> i32 {
  %0 = tosa.apply_scale %value, %multiplier, %shift {rounding_mode = SINGLE_ROUND} : (i128, i32, i8) -> i32
  return %0 : i32
}
