// RUN: stepdown-opt --split-input-file --affine-parallelize="parallel-reductions max-nested=1"

func.func @sum_and_product(%a: memref<8xf32>, %x: f32, %k: i32) -> (f32, i32) {
  %r:2 = affine.for %i = 0 to 8 iter_args(%sum = %x, %product = %k) -> (f32, i32) {
    %element = affine.load %a[%i] : memref<8xf32>
    %next_product = arith.muli %product, %k : i32
    %next_sum = arith.addf %element, %sum : f32
    affine.yield %next_sum, %next_product : f32, i32
  }
  return %r#0, %r#1 : f32, i32
}

// -----

func.func @doubling_is_no_reduction(%x: f32) -> f32 {
  %r = affine.for %i = 0 to 8 iter_args(%sum = %x) -> f32 {
    %next = arith.addf %sum, %sum : f32
    affine.yield %next : f32
  }
  return %r : f32
}

// -----

// MLIR 22: builds an affine.parallel that its verifier refuses.
func.func @signless_maximum(%a: memref<8xi32>, %k: i32) -> i32 {
  %r = affine.for %i = 0 to 8 iter_args(%most = %k) -> i32 {
    %element = affine.load %a[%i] : memref<8xi32>
    %next = arith.maxsi %most, %element : i32
    affine.yield %next : i32
  }
  return %r : i32
}

// -----

func.func @only_the_outer_loop(%a: memref<4x8xf32>, %x: f32) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 8 {
      affine.store %x, %a[%i, %j] : memref<4x8xf32>
    }
  }
  return
}
