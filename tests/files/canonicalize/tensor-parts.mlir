// RUN: stepdown-opt --split-input-file --canonicalize

func.func @constant_windows(%a: tensor<?x8x?xf32>, %b: tensor<?x?xf32>, %n: index) -> (tensor<?x?xf32>, tensor<?x8x?xf32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %0 = tensor.extract_slice %a[%c1, 0, %n] [%c2, 1, %n] [%c1, 1, %c2] : tensor<?x8x?xf32> to tensor<?x?xf32>
  %1 = tensor.insert_slice %b into %a[%c1, 0, %n] [%c2, 1, %n] [%c1, 1, 1] : tensor<?x?xf32> into tensor<?x8x?xf32>
  return %0, %1 : tensor<?x?xf32>, tensor<?x8x?xf32>
}

// -----

func.func @window_out_of_bounds(%a: tensor<4xf32>) -> tensor<?xf32> {
  %c9 = arith.constant 9 : index
  %0 = tensor.extract_slice %a[0] [%c9] [1] : tensor<4xf32> to tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

func.func @casts_around_extract(%a: tensor<8x8xf32>, %n: index) -> tensor<?x3xf32> {
  %0 = tensor.cast %a : tensor<8x8xf32> to tensor<?x?xf32>
  %1 = tensor.extract_slice %0[0, 1] [%n, %n] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %2 = tensor.cast %1 : tensor<?x?xf32> to tensor<?x3xf32>
  return %2 : tensor<?x3xf32>
}

// -----

func.func @casts_before_insert(%a: tensor<8x8xf32>, %b: tensor<2x?xf32>, %c: tensor<?x2xf32>, %n: index) -> (tensor<?x?xf32>, tensor<?x?xf32>) {
  %0 = tensor.cast %a : tensor<8x8xf32> to tensor<?x?xf32>
  %1 = tensor.cast %b : tensor<2x?xf32> to tensor<?x?xf32>
  %2 = tensor.cast %c : tensor<?x2xf32> to tensor<?x?xf32>
  %3 = tensor.insert_slice %1 into %0[0, 1] [%n, %n] [1, 1] : tensor<?x?xf32> into tensor<?x?xf32>
  %4 = tensor.insert_slice %2 into %0[0, 1] [%n, %n] [1, 1] : tensor<?x?xf32> into tensor<?x?xf32>
  return %3, %4 : tensor<?x?xf32>, tensor<?x?xf32>
}

// -----

func.func @pad_by_nothing(%a: tensor<?xf32>, %x: f32) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = tensor.pad %a low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<4xf32>
  %1 = tensor.pad %a nofold low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<4xf32>
  return %0, %1 : tensor<4xf32>, tensor<4xf32>
}

// -----

func.func @pad_between_casts(%a: tensor<4x?xf32>, %x: f32) -> tensor<5x9xf32> {
  %0 = tensor.cast %a : tensor<4x?xf32> to tensor<?x?xf32>
  %1 = tensor.pad %0 low[1, 1] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x?xf32> to tensor<?x?xf32>
  %2 = tensor.cast %1 : tensor<?x?xf32> to tensor<5x9xf32>
  return %2 : tensor<5x9xf32>
}

// -----

func.func @constant_padding(%a: tensor<4x?xf32>, %x: f32, %n: index) -> (tensor<?x?xf32>, tensor<7x?xf32>) {
  %c1 = arith.constant 1 : index
  %0 = tensor.pad %a low[%c1, %c1] high[2, %n] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<4x?xf32> to tensor<?x?xf32>
  %1 = tensor.pad %a low[%c1, %c1] high[2, %n] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<4x?xf32> to tensor<7x?xf32>
  return %0, %1 : tensor<?x?xf32>, tensor<7x?xf32>
}

// -----

func.func @pad_twice(%a: tensor<?x?xf32>, %x: f32, %n: index, %m: index) -> tensor<?x?xf32> {
  %0 = tensor.pad %a low[1, %n] high[%m, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x?xf32> to tensor<?x?xf32>
  %1 = tensor.pad %0 low[3, %m] high[4, %n] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x?xf32> to tensor<?x?xf32>
  return %1 : tensor<?x?xf32>
}

// -----

func.func @padded_slices(%a: tensor<16x16xf32>) -> tensor<8x4xf32> {
  %zero = arith.constant 0.0 : f32
  %0 = tensor.extract_slice %a[2, 0] [5, 16] [1, 1] : tensor<16x16xf32> to tensor<5x16xf32>
  %1 = tensor.pad %0 low[0, 0] high[3, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<5x16xf32> to tensor<8x16xf32>
  %2 = tensor.extract_slice %1[0, 4] [8, 3] [1, 1] : tensor<8x16xf32> to tensor<8x3xf32>
  %3 = tensor.pad %2 low[0, 0] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<8x3xf32> to tensor<8x4xf32>
  return %3 : tensor<8x4xf32>
}

// -----

func.func @slice_of_empty_and_constant(%n: index) -> (tensor<?xf32>, tensor<2xf32>) {
  %0 = tensor.empty() : tensor<8xf32>
  %1 = tensor.extract_slice %0[1] [%n] [1] : tensor<8xf32> to tensor<?xf32>
  %2 = arith.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %3 = tensor.extract_slice %2[1] [2] [1] : tensor<3xf32> to tensor<2xf32>
  return %1, %3 : tensor<?xf32>, tensor<2xf32>
}
