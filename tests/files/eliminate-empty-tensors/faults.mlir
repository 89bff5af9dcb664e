// RUN: stepdown-opt --split-input-file --eliminate-empty-tensors
// RUN: stepdown-opt --split-input-file --eliminate-empty-tensors --as-mlir-22

// The load must see what the buffer held before.
func.func @read_in_between(%m: memref<4xf32>, %x: f32, %i: index) -> f32 {
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %old = memref.load %m[%i] : memref<4xf32>
  bufferization.materialize_in_destination %a in restrict writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return %old : f32
}

// -----

// The buffer must stay as it is unless the condition holds.
func.func @may_not_run(%m: memref<4xf32>, %x: f32, %c: i1) {
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  scf.if %c {
    bufferization.materialize_in_destination %a in restrict writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
  }
  return
}
