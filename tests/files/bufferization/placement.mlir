// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic
// RUN: stepdown-opt --split-input-file --canonicalize --cse

func.func @new_tensors(%t: tensor<?xf32>, %n: index) -> (tensor<?x?xf32>, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %copy = bufferization.alloc_tensor() copy(%t) size_hint=%n {memory_space = 1} : tensor<?xf32>
  %new = bufferization.alloc_tensor(%c1, %n) : tensor<?x?xf32>
  %twin = bufferization.alloc_tensor(%c1, %n) : tensor<?x?xf32>
  %a = tensor.dim %copy, %c0 : tensor<?xf32>
  %b = tensor.dim %twin, %c1 : tensor<?x?xf32>
  return %new, %a, %b : tensor<?x?xf32>, index, index
}

// -----

func.func @destinations(%t: tensor<4xf32>, %u: tensor<?xf32>, %m: memref<4xf32>) -> tensor<?xf32> {
  %cast = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %r = bufferization.materialize_in_destination %u in %cast : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %unused = bufferization.materialize_in_destination %u in %u : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.materialize_in_destination %cast in restrict writable %m : (tensor<?xf32>, memref<4xf32>) -> ()
  return %r : tensor<?xf32>
}
