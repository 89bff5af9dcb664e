// RUN: stepdown-opt --split-input-file --one-shot-bufferize="bufferize-function-boundaries"

// The first write may not go to the new buffer, which the second one still copies.
func.func @new_tensors(%t: tensor<?xf32>, %n: index, %x: f32) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %unused = bufferization.alloc_tensor() : tensor<2xf32>
  %copy = bufferization.alloc_tensor() copy(%t) : tensor<?xf32>
  %a = linalg.fill ins(%x : f32) outs(%copy : tensor<?xf32>) -> tensor<?xf32>
  %b = tensor.insert %x into %copy[%n] : tensor<?xf32>
  %new = bufferization.alloc_tensor(%n) size_hint=%n : tensor<?xf32>
  %c = linalg.add ins(%a, %b : tensor<?xf32>, tensor<?xf32>) outs(%new : tensor<?xf32>) -> tensor<?xf32>
  %d = linalg.exp ins(%a : tensor<?xf32>) outs(%new : tensor<?xf32>) -> tensor<?xf32>
  return %a, %c, %d : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}

// -----

func.func @destinations(%t: tensor<4xf32>, %u: tensor<4xf32>, %m: memref<4xf32>) -> tensor<4xf32> {
  %r = bufferization.materialize_in_destination %t in %u : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %r in writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return %r : tensor<4xf32>
}

// -----

func.func @destination_still_needed(%t: tensor<4xf32>, %u: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %r = bufferization.materialize_in_destination %t in %u : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %r, %u : tensor<4xf32>, tensor<4xf32>
}

// -----

func.func @constant_destination(%t: tensor<4xf32>) -> tensor<4xf32> {
  %u = arith.constant dense<1.0> : tensor<4xf32>
  %r = bufferization.materialize_in_destination %t in %u : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
