// RUN: stepdown-opt --split-input-file --one-shot-bufferize="bufferize-function-boundaries allow-return-allocs-from-loops"

// The store must read the constant, and must not change what was loaded before it.
ml_program.global private mutable @state(dense<1.0> : tensor<2xf32>) : tensor<2xf32>
func.func @exchange() -> tensor<2xf32> {
  %new = arith.constant dense<2.0> : tensor<2xf32>
  %old = ml_program.global_load @state : tensor<2xf32>
  ml_program.global_store @state = %new : tensor<2xf32>
  return %old : tensor<2xf32>
}

// -----

func.func @after_branch(%t: tensor<2xf32>, %x: f32, %i: index) -> (tensor<2xf32>, tensor<2xf32>) {
  cf.br ^next
^next:
  %changed = tensor.insert %x into %t[%i] : tensor<2xf32>
  return %changed, %t : tensor<2xf32>, tensor<2xf32>
}

// -----

// The second round would write to the constant.
func.func @next_round(%t: tensor<2xf32>, %x: f32, %i: index, %c: i1) -> tensor<2xf32> {
  %constant = arith.constant dense<2.0> : tensor<2xf32>
  %r = scf.while (%old = %t) : (tensor<2xf32>) -> tensor<2xf32> {
    %changed = tensor.insert %x into %old[%i] : tensor<2xf32>
    scf.condition(%c) %changed : tensor<2xf32>
  } do {
  ^bb0(%unused: tensor<2xf32>):
    scf.yield %constant : tensor<2xf32>
  }
  return %r : tensor<2xf32>
}

// -----

// MLIR 22: gives the function the sharper result, and leaves its call invalid.
func.func private @opened(%m: memref<2xf32>) -> memref<?xf32> {
  %open = memref.cast %m : memref<2xf32> to memref<?xf32>
  return %open : memref<?xf32>
}
func.func @caller(%m: memref<2xf32>) -> memref<?xf32> {
  %open = call @opened(%m) : (memref<2xf32>) -> memref<?xf32>
  return %open : memref<?xf32>
}
