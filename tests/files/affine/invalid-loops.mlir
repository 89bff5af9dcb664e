// RUN: stepdown-opt --split-input-file

func.func @counter_as_symbol(%m: memref<16xf32>, %n: index) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to %i {}
  }
  return
}

// -----

func.func @square_of_a_counter(%m: memref<16xf32>, %n: index) {
  affine.for %i = 0 to 4 {
    %square = arith.muli %i, %i : index
    %v = affine.load %m[%square] : memref<16xf32>
  }
  return
}

// -----

func.func @counter_as_symbol_of_apply(%m: memref<16xf32>, %n: index) {
  affine.for %i = 0 to 4 {
    %0 = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%i]
  }
  return
}

// -----

func.func @carried_index(%m: memref<16xf32>, %n: index) {
  %0 = affine.for %i = 0 to 4 iter_args(%at = %n) -> index {
    %v = affine.load %m[%at] : memref<16xf32>
    affine.yield %at : index
  }
  return
}

// -----

func.func @too_many_subscripts(%m: memref<16xf32>, %n: index) {
  %v = affine.load %m[%n, 0] : memref<16xf32>
  return
}

// -----

func.func @product_of_dimensions(%m: memref<16xf32>, %n: index) {
  %v = affine.load %m[%n * %n] : memref<16xf32>
  return
}

// -----

func.func @no_min(%m: memref<16xf32>, %n: index) {
  affine.for %i = 0 to affine_map<(d0) -> (d0, 4)>(%n) {}
  return
}

// -----

func.func @missing_operand(%m: memref<16xf32>, %n: index) {
  affine.for %i = 0 to affine_map<(d0, d1) -> (d0)>(%n) {}
  return
}

// -----

func.func @negative_step(%m: memref<16xf32>, %n: index) {
  affine.for %i = 0 to 4 step -1 {}
  return
}

// -----

func.func @yields_nothing(%m: memref<16xf32>, %n: index) {
  %0 = affine.for %i = 0 to 4 iter_args(%at = %n) -> index {
    affine.yield
  }
  return
}

// -----

func.func @no_else(%m: memref<16xf32>, %n: index) {
  %0 = affine.if affine_set<(d0) : (d0 >= 0)>(%n) -> index {
    affine.yield %n : index
  }
  return
}

// -----

func.func @missing_bound(%m: memref<16xf32>, %n: index) {
  affine.parallel (%i, %j) = (0, 0) to (4) {}
  return
}

// -----

func.func @varying_step(%m: memref<16xf32>, %n: index) {
  affine.parallel (%i) = (0) to (4) step (%n) {}
  return
}

// -----

func.func @wrong_reduction(%m: memref<16xf32>, %n: index) {
  %0 = affine.parallel (%i) = (0) to (4) reduce ("addf") -> index {
    affine.yield %n : index
  }
  return
}

// -----

// MLIR 22: accepts it, and prints what it cannot read back.
func.func @backwards_in_the_generic_form() {
  "affine.for"() <{lowerBoundMap = affine_map<() -> (0)>, operandSegmentSizes = array<i32: 0, 0, 0>, step = -1 : index, upperBoundMap = affine_map<() -> (8)>}> ({
  ^bb0(%i: index):
    affine.yield
  }) : () -> ()
  return
}
