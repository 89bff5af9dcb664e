// RUN: stepdown-opt --split-input-file --convert-tensor-to-linalg

func.func @outer_value(%x: tensor<4x3xf32>, %padding: f32) -> tensor<7x3xf32> {
  %r = tensor.pad %x low[1, 0] high[2, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %padding : f32
  } : tensor<4x3xf32> to tensor<7x3xf32>
  return %r : tensor<7x3xf32>
}

// -----

func.func @dynamic_with_inner_constant(%x: tensor<?x3xi32>, %n: index) -> tensor<?x?xi32> {
  %r = tensor.pad %x low[1, %n] high[2, 0] {
  ^bb0(%i: index, %j: index):
    %seven = arith.constant 7 : i32
    tensor.yield %seven : i32
  } : tensor<?x3xi32> to tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}

// -----

func.func @by_position(%x: tensor<2xindex>) -> tensor<5xindex> {
  %r = tensor.pad %x low[2] high[1] {
  ^bb0(%i: index):
    %square = arith.muli %i, %i : index
    tensor.yield %square : index
  } : tensor<2xindex> to tensor<5xindex>
  return %r : tensor<5xindex>
}
