// RUN: stepdown-opt --split-input-file --canonicalize
// MLIR 22: builds invalid IR

// A rule leaves its op alone where static sizes would show that the program cannot run.
func.func @sizes_behind_casts(%a: tensor<3xf32>, %b: tensor<4xf32>) -> tensor<?xf32> {
  %0 = tensor.cast %a : tensor<3xf32> to tensor<?xf32>
  %1 = tensor.cast %b : tensor<4xf32> to tensor<?xf32>
  %2 = linalg.copy ins(%0 : tensor<?xf32>) outs(%1 : tensor<?xf32>) -> tensor<?xf32>
  return %2 : tensor<?xf32>
}

// -----

// MLIR 22: builds invalid IR
func.func @window_out_of_bounds(%a: tensor<4xf32>, %b: tensor<?xf32>) -> tensor<4xf32> {
  %c9 = arith.constant 9 : index
  %0 = tensor.insert_slice %b into %a[0] [%c9] [1] : tensor<?xf32> into tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// MLIR 22: builds a tensor of negative size
func.func @negative_and_huge_sizes(%a: tensor<4xf32>, %x: f32) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %negative = arith.constant -9 : index
  %huge = arith.constant 9223372036854775807 : index
  %0 = tensor.empty(%negative) : tensor<?xf32>
  %1 = tensor.pad %a low[%negative] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  %2 = tensor.pad %a low[%huge] high[%huge] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  return %0, %1, %2 : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}

// -----

// MLIR 22: builds invalid IR
func.func @buffers_behind_casts(%a: memref<3xf32>, %b: memref<4xf32>) {
  %0 = memref.cast %a : memref<3xf32> to memref<?xf32>
  %1 = memref.cast %b : memref<4xf32> to memref<?xf32>
  linalg.copy ins(%0 : memref<?xf32>) outs(%1 : memref<?xf32>)
  return
}
