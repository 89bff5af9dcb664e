// RUN: stepdown-opt --split-input-file --pass-pipeline='builtin.module(func.func(affine-loop-unroll{unroll-factor=2}))'

func.func @may_end_below_its_start(%m: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 1 to %n {
    affine.store %x, %m[%i] : memref<?xf32>
  }
  return
}

// -----

// The size of a broadcast is never negative, so this is as in MLIR.
func.func @ends_at_a_size(%a: memref<?xf32>, %b: memref<?xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %one = memref.dim %a, %c0 : memref<?xf32>
  %other = memref.dim %b, %c0 : memref<?xf32>
  %n = arith.maxui %one, %other : index
  affine.for %i = 0 to %n {
    affine.store %x, %a[%i] : memref<?xf32>
  }
  return
}

// -----

func.func @swaps(%a: i32, %b: i32) -> (i32, i32) {
  %r:2 = affine.for %i = 0 to 4 iter_args(%x = %a, %y = %b) -> (i32, i32) {
    %sum = arith.addi %x, %y : i32
    affine.yield %y, %sum : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}

// -----

func.func @start_equal(%a: i32) -> (i32, i32) {
  %r:2 = affine.for %i = 0 to 5 iter_args(%x = %a, %y = %a) -> (i32, i32) {
    %sum = arith.addi %x, %a : i32
    %product = arith.muli %y, %a : i32
    affine.yield %sum, %product : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}

// -----

func.func @starts_as_the_bound(%m: memref<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  %r = affine.for %i = 0 to %n iter_args(%x = %n) -> index {
    %sum = arith.addi %x, %i : index
    affine.yield %sum : index
  }
  return %r : index
}
