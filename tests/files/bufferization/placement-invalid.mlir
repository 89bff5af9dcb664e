// RUN: stepdown-opt --split-input-file

func.func @no_size() {
  %r = bufferization.alloc_tensor() : tensor<?xf32>
  return
}

// -----

func.func @copy_and_size(%t: tensor<?xf32>, %n: index) {
  %r = bufferization.alloc_tensor(%n) copy(%t) : tensor<?xf32>
  return
}

// -----

func.func @other_sizes(%t: tensor<4xf32>, %u: tensor<5xf32>) {
  %r = bufferization.materialize_in_destination %t in %u : (tensor<4xf32>, tensor<5xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @no_result(%t: tensor<4xf32>) {
  bufferization.materialize_in_destination %t in %t : (tensor<4xf32>, tensor<4xf32>) -> ()
  return
}

// -----

func.func @restricted_tensor(%t: tensor<4xf32>) {
  %r = bufferization.materialize_in_destination %t in restrict %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @not_writable(%t: tensor<4xf32>, %m: memref<4xf32>) {
  bufferization.materialize_in_destination %t in %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// -----

func.func @one_rank(%t: tensor<*xf32>, %m: memref<4xf32>) {
  bufferization.materialize_in_destination %t in writable %m : (tensor<*xf32>, memref<4xf32>) -> ()
  return
}
