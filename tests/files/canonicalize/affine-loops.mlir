// RUN: stepdown-opt --split-input-file --canonicalize

func.func @subscripts(%m: memref<64xf32>, %n: index) {
  %c3 = arith.constant 3 : index
  %any = memref.cast %m : memref<64xf32> to memref<?xf32>
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %flat = affine.apply affine_map<(d0, d1) -> (d0 * 8 + d1)>(%i, %j)
      %v = affine.load %any[%flat floordiv 8 + %c3] : memref<?xf32>
      affine.store %v, %m[%flat mod 8 + %n] : memref<64xf32>
    }
  }
  return
}

// -----

func.func @bounds(%n: index) {
  %c5 = arith.constant 5 : index
  affine.for %t = 0 to 64 step 16 {
    %end = affine.apply affine_map<(d0) -> (d0 + 16)>(%t)
    affine.for %i = max affine_map<(d0) -> (d0, -1)>(%t) to min affine_map<(d0)[s0] -> (d0, s0, s0)>(%end)[%n] {
      vector.print %i : index
    }
    affine.parallel (%i) = (%c5) to (%end) {
      vector.print %i : index
    }
  }
  affine.for %i = 0 to min affine_map<()[s0] -> (s0 * 2, 7)>()[%c5] {
    vector.print %i : index
  }
  return
}

// -----

func.func @known_results(%a: f32, %b: f32, %n: index) -> (f32, f32, f32, f32, f32, f32) {
  %never = affine.for %i = 4 to 4 iter_args(%x = %a) -> f32 {
    %y = arith.addf %x, %b : f32
    affine.yield %y : f32
  }
  %same = affine.for %i = 0 to %n iter_args(%x = %a) -> f32 {
    affine.yield %x : f32
  }
  %outer = affine.for %i = 0 to 3 iter_args(%x = %a) -> f32 {
    affine.yield %b : f32
  }
  %perhaps = affine.for %i = 0 to %n iter_args(%x = %a) -> f32 {
    affine.yield %b : f32
  }
  %swapped:2 = affine.for %i = 0 to 2 iter_args(%x = %a, %y = %b) -> (f32, f32) {
    affine.yield %y, %x : f32, f32
  }
  return %never, %same, %outer, %perhaps, %swapped#0, %swapped#1 : f32, f32, f32, f32, f32, f32
}

// -----

func.func @conditionals(%a: f32, %b: f32, %n: index) -> f32 {
  %next = affine.apply affine_map<(d0) -> (d0 + 1)>(%n)
  affine.if affine_set<(d0) : (d0 - 4 >= 0)>(%next) {
    vector.print %a : f32
  } else {}
  affine.if affine_set<() : (0 == 0)>() {
    vector.print %b : f32
  }
  %0 = affine.if affine_set<() : (1 == 0)>() -> f32 {
    affine.yield %a : f32
  } else {
    affine.yield %b : f32
  }
  return %0 : f32
}

// -----

memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>
memref.global "private" constant @sevens : memref<4xi32> = dense<7>
memref.global "private" @state : memref<4xi32> = dense<7>

func.func @constants(%n: index) -> (i32, i32, i32, i32) {
  %table = memref.get_global @table : memref<2x2xi32>
  %sevens = memref.get_global @sevens : memref<4xi32>
  %state = memref.get_global @state : memref<4xi32>
  %0 = affine.load %table[1, 0] : memref<2x2xi32>
  %1 = affine.load %table[1, %n] : memref<2x2xi32>
  %2 = affine.load %sevens[%n] : memref<4xi32>
  %3 = affine.load %state[0] : memref<4xi32>
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// -----

// MLIR 22: drops both lower bounds, since the outer counter has no value, and so builds invalid IR.
func.func @within_a_loop_that_never_runs() {
  affine.for %i = 8 to 1 {
    affine.for %j = max affine_map<(d0) -> (d0 * 2, d0 * 10)>(%i) to 4 {
      vector.print %j : index
    }
  }
  return
}
