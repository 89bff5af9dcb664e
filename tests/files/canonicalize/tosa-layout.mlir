// RUN: stepdown-opt --split-input-file --canonicalize

func.func @lone_concat(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tosa.concat %x {axis = 0 : i32} : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

func.func @lone_concat_needs_cast(%x: tensor<4xf32>) -> tensor<?xf32> {
  %0 = tosa.concat %x {axis = 0 : i32} : (tensor<4xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

func.func @two_transposes(%x: tensor<2x3x5xf32>) -> tensor<5x3x2xf32> {
  %0 = tosa.transpose %x {perms = array<i32: 1, 0, 2>} : (tensor<2x3x5xf32>) -> tensor<3x2x5xf32>
  %1 = tosa.transpose %0 {perms = array<i32: 2, 0, 1>} : (tensor<3x2x5xf32>) -> tensor<5x3x2xf32>
  return %1 : tensor<5x3x2xf32>
}

// -----

func.func @moves_a_unit_axis(%x: tensor<?x1x5xf32>) -> tensor<1x?x5xf32> {
  %0 = tosa.transpose %x {perms = array<i32: 1, 0, 2>} : (tensor<?x1x5xf32>) -> tensor<1x?x5xf32>
  return %0 : tensor<1x?x5xf32>
}

// -----

func.func @two_dynamic_sizes(%x: tensor<?x1x?xf32>) -> tensor<1x?x?xf32> {
  %0 = tosa.transpose %x {perms = array<i32: 1, 0, 2>} : (tensor<?x1x?xf32>) -> tensor<1x?x?xf32>
  return %0 : tensor<1x?x?xf32>
}
