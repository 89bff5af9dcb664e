// RUN: stepdown-opt --split-input-file --eliminate-empty-tensors
// RUN: stepdown-opt --split-input-file --eliminate-empty-tensors --one-shot-bufferize="bufferize-function-boundaries allow-return-allocs-from-loops"

// The second window exists only once the first part is in, so that moves up.
func.func @halves(%t: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %b = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %first = tensor.insert_slice %a into %t[0] [4] [1] : tensor<4xf32> into tensor<8xf32>
  %both = tensor.insert_slice %b into %first[4] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %both : tensor<8xf32>
}

// -----

// An offset moves up with all that it is computed from, unless that reads memory or may fail.
func.func @late_offsets(%t: tensor<8xf32>, %x: f32, %n: index, %m: memref<index>) -> tensor<8xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %sum = arith.addi %n, %n : index
  %product = arith.muli %n, %n : index
  %i = arith.subi %product, %sum : index
  %r = tensor.insert_slice %a into %t[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
  %b = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %j = memref.load %m[] : memref<index>
  %s = tensor.insert_slice %b into %r[%j] [4] [1] : tensor<4xf32> into tensor<8xf32>
  %c = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %k = arith.divsi %j, %n : index
  %u = tensor.insert_slice %c into %s[%k] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %u : tensor<8xf32>
}

// -----

// A loop and a call that hand back the buffer that they were given are looked through, as are a branch and a cast.
func.func private @poke(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %r = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %r : tensor<4xf32>
}
func.func @looked_through(%t: tensor<?xf32>, %u: tensor<4xf32>, %x: f32, %n: index, %c: i1) -> tensor<?xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %b = scf.for %i = %n to %n step %n iter_args(%p = %a) -> tensor<4xf32> {
    %q = func.call @poke(%p, %x, %i) : (tensor<4xf32>, f32, index) -> tensor<4xf32>
    scf.yield %q : tensor<4xf32>
  }
  %chosen = scf.if %c -> tensor<4xf32> {
    scf.yield %b : tensor<4xf32>
  } else {
    scf.yield %u : tensor<4xf32>
  }
  %cast = tensor.cast %chosen : tensor<4xf32> to tensor<?xf32>
  %r = linalg.copy ins(%cast : tensor<?xf32>) outs(%t : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

func.func @other_shape(%t: tensor<2x2xf32>, %x: f32) -> tensor<2x2xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %square = tensor.expand_shape %a [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>
  %r = linalg.copy ins(%square : tensor<2x2xf32>) outs(%t : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// -----

func.func @whole_tensor(%t: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %r = bufferization.materialize_in_destination %a in %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// Only a buffer that is marked 'restrict' may become a tensor.
func.func @buffers(%m: memref<4xf32>, %other: memref<4xf32>, %x: f32, %i: index) -> f32 {
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %a in restrict writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
  %b = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %b in writable %other : (tensor<4xf32>, memref<4xf32>) -> ()
  %y = memref.load %m[%i] : memref<4xf32>
  return %y : f32
}

// -----

func.func @later_block(%t: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  cf.br ^next
^next:
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.insert_slice %a into %t[0] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}
