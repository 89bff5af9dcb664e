// RUN: stepdown-opt --split-input-file --pass-pipeline='builtin.module(func.func(affine-loop-unroll{unroll-factor=2}))'
// RUN: stepdown-opt --split-input-file --pass-pipeline='builtin.module(func.func(affine-loop-unroll{unroll-up-to-factor}))'
// RUN: stepdown-opt --split-input-file --pass-pipeline='builtin.module(func.func(affine-loop-unroll{unroll-factor=2 cleanup-unroll}))'
// RUN: stepdown-opt --split-input-file --pass-pipeline='builtin.module(func.func(affine-loop-unroll{unroll-factor=-1 unroll-num-reps=2}))'
// RUN: stepdown-opt --split-input-file --pass-pipeline='builtin.module(func.func(affine-loop-unroll{unroll-factor=-1 unroll-full-threshold=2}))'

func.func @carries_a_sum(%m: memref<2x3xf32>, %zero: f32) -> f32 {
  %all = affine.for %i = 0 to 2 iter_args(%before = %zero) -> f32 {
    %row = affine.for %j = 0 to 3 iter_args(%sum = %before) -> f32 {
      %x = affine.load %m[%i, %j] : memref<2x3xf32>
      %more = arith.addf %sum, %x : f32
      affine.yield %more : f32
    }
    affine.yield %row : f32
  }
  return %all : f32
}

// -----

func.func @bounds_that_are_no_numbers(%m: memref<?xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  affine.for %i = 0 to %n step 3 {
    affine.for %j = affine_map<(d0) -> (d0)>(%i) to %n {
      affine.store %x, %m[%j] : memref<?xf32>
    }
    affine.for %j = affine_map<(d0) -> (d0)>(%i) to affine_map<(d0) -> (d0 + 2)>(%i) {
      affine.store %x, %m[%j] : memref<?xf32>
    }
    affine.for %j = affine_map<(d0) -> (d0)>(%i) to min affine_map<(d0)[s0] -> (d0 + 3, s0)>(%i)[%n] {
      affine.store %x, %m[%j] : memref<?xf32>
    }
  }
  return
}
