// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic

func.func @counted(%m: memref<?x8xf32>, %n: index, %k: index, %zero: f32) -> f32 {
  %sum = affine.for %i = max affine_map<(d0)[s0] -> (d0, s0)>(%n)[%k] to affine_map<(d0) -> (d0)>(%n) step 2 iter_args(%acc = %zero) -> f32 {
    %v = affine.load %m[%i + symbol(%n) + %k, %i mod 8] {hint} : memref<?x8xf32>
    affine.store %v, %m[symbol(%n) - %i, %n] : memref<?x8xf32>
    affine.yield %v : f32
  } {tag = 1}
  affine.for %i = %n to -3 {}
  return %sum : f32
}

// -----

func.func @conditional(%i: index, %n: index, %a: f32, %b: f32) -> f32 {
  affine.if affine_set<() : (1 >= 0)>() {} else {}
  %0 = affine.if affine_set<(d0)[s0] : (d0 <= s0, d0 mod 2 == 0)>(%i)[%n] -> f32 {
    affine.yield %a : f32
  } else {
    affine.yield %b : f32
  }
  return %0 : f32
}

// -----

func.func @parallel(%n: index, %k: index, %x: f32, %y: i32) -> (f32, i32) {
  %0:2 = affine.parallel (%i, %j) = (max(%n, %k, 0), symbol(%k)) to (min(%k + 1, %n), %k + symbol(%n)) step (2, 1) reduce ("addf", "ori") -> (f32, i32) {
    affine.yield %x, %y : f32, i32
  }
  affine.parallel () = () to () {}
  return %0#0, %0#1 : f32, i32
}

// -----

func.func @symbols_within_a_loop(%m: memref<?xf32>, %n: index) {
  affine.for %i = 0 to 4 {
    %c0 = arith.constant 0 : index
    %twice = arith.addi %n, %n : index
    %part = memref.subview %m[%i] [%twice] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    %size = memref.dim %part, %c0 : memref<?xf32, strided<[1], offset: ?>>
    affine.for %j = %twice to %size {}
  }
  return
}
