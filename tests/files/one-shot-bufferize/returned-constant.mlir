// RUN: stepdown-opt --split-input-file --one-shot-bufferize="bufferize-function-boundaries"
// RUN: stepdown-opt --split-input-file --one-shot-bufferize="bufferize-function-boundaries" --as-mlir-22

func.func private @table() -> tensor<2xf32> {
  %0 = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func private @handed_on() -> (tensor<2xf32>, tensor<2xf32>) {
  %0 = call @table() : () -> tensor<2xf32>
  %1 = tensor.empty() : tensor<2xf32>
  return %0, %1 : tensor<2xf32>, tensor<2xf32>
}

// The first result is the constant, and needs a copy. The second is a new buffer.
func.func @main(%x: f32, %i: index) -> (tensor<2xf32>, tensor<2xf32>) {
  %0:2 = call @handed_on() : () -> (tensor<2xf32>, tensor<2xf32>)
  %1 = tensor.insert %x into %0#0[%i] : tensor<2xf32>
  %2 = tensor.insert %x into %0#1[%i] : tensor<2xf32>
  return %1, %2 : tensor<2xf32>, tensor<2xf32>
}

// -----

func.func private @table() -> tensor<2xf32> {
  %0 = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// The buffer itself is asked for, so no copy can stand in for it.
func.func @exposed() -> memref<2xf32> {
  %0 = call @table() : () -> tensor<2xf32>
  %1 = bufferization.to_buffer %0 : tensor<2xf32> to memref<2xf32>
  return %1 : memref<2xf32>
}
