// RUN: stepdown-opt --split-input-file --lower-affine

func.func @tiled_sum(%m: memref<?xf32>, %n: index, %zero: f32) {
  affine.for %t = 0 to %n step 8 {
    %sum = affine.for %i = affine_map<(d0) -> (d0)>(%t) to min affine_map<(d0)[s0] -> (d0 + 8, s0)>(%t)[%n] iter_args(%acc = %zero) -> f32 {
      %v = affine.load %m[%i] : memref<?xf32>
      %next = arith.addf %acc, %v : f32
      affine.yield %next : f32
    }
    affine.store %sum, %m[%t floordiv 8] : memref<?xf32>
  }
  return
}

// -----

func.func @conditional(%i: index, %n: index, %a: f32, %b: f32) -> f32 {
  %0 = affine.if affine_set<(d0)[s0] : (s0 - d0 >= 0, d0 - 2 == 0)>(%i)[%n] -> f32 {
    affine.yield %a : f32
  } else {
    affine.yield %b : f32
  }
  return %0 : f32
}

// -----

func.func @reductions(%m: memref<4x?xf32>, %n: index, %bits: i8) -> (f32, i8) {
  %0:2 = affine.parallel (%i, %j) = (0, max(0, symbol(%n) - 4)) to (4, symbol(%n)) step (2, 1) reduce ("maximumf", "andi") -> (f32, i8) {
    %v = affine.load %m[%i, %j] : memref<4x?xf32>
    affine.yield %v, %bits : f32, i8
  }
  return %0#0, %0#1 : f32, i8
}

// -----

// MLIR 22: builds an scf.parallel without a counter, which is invalid.
func.func @no_counter(%x: f32) {
  affine.parallel () = () to () {
    vector.print %x : f32
  }
  return
}

// -----

// MLIR 22: finds no value to start from, and crashes.
func.func @any_one(%x: f32) -> f32 {
  %0 = affine.parallel (%i) = (0) to (4) reduce ("assign") -> f32 {
    affine.yield %x : f32
  }
  return %0 : f32
}
