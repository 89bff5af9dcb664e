// RUN: stepdown-opt --split-input-file --canonicalize

func.func @invariants(%a: i32, %b: i32, %n: i32) -> (i32, i32) {
  %r:4 = scf.while (%i = %a, %k = %b, %u = %a, %m = %n) : (i32, i32, i32, i32) -> (i32, i32, i32, i32) {
    %c = arith.cmpi slt, %i, %m : i32
    scf.condition(%c) %i, %k, %u, %m : i32, i32, i32, i32
  } do {
  ^bb0(%i: i32, %k: i32, %u: i32, %m: i32):
    %j = arith.addi %i, %k : i32
    %v = arith.addi %u, %k : i32
    scf.yield %j, %k, %v, %m : i32, i32, i32, i32
  }
  return %r#0, %r#1 : i32, i32
}

// -----

func.func @equal_arguments(%a: i32, %n: i32) -> (i32, i32) {
  %r:2 = scf.while (%i = %a, %k = %a) : (i32, i32) -> (i32, i32) {
    %c = arith.cmpi slt, %i, %k : i32
    scf.condition(%c) %i, %k : i32, i32
  } do {
  ^bb0(%i: i32, %k: i32):
    %j = arith.addi %i, %k : i32
    scf.yield %j, %j : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}

// -----

func.func @passed_twice(%a: i32, %n: i32) -> (i32, i32) {
  %r:2 = scf.while (%i = %a) : (i32) -> (i32, i32) {
    %x = arith.muli %i, %n : i32
    %c = arith.cmpi slt, %i, %x : i32
    scf.condition(%c) %x, %x : i32, i32
  } do {
  ^bb0(%i: i32, %k: i32):
    %j = arith.addi %i, %k : i32
    scf.yield %j : i32
  }
  return %r#0, %r#1 : i32, i32
}

// -----

func.func @swapped(%a: i32, %n: i32) -> (i32, i32) {
  %r:2 = scf.while (%i = %a, %k = %n) : (i32, i32) -> (i32, i32) {
    %c = arith.cmpi slt, %i, %k : i32
    scf.condition(%c) %k, %i : i32, i32
  } do {
  ^bb0(%i: i32, %k: i32):
    %j = arith.addi %i, %k : i32
    %l = arith.subi %i, %k : i32
    scf.yield %j, %l : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}

// -----

func.func @carried(%a: i32, %n: index) -> (i32, i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:5 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %y = %a, %z = %a, %w = %a, %d = %a) -> (i32, i32, i32, i32, i32) {
    %s = arith.muli %x, %y : i32
    %t = arith.muli %s, %z : i32
    %e = arith.muli %s, %d : i32
    scf.yield %t, %t, %z, %a, %e : i32, i32, i32, i32, i32
  }
  return %r#0, %r#1, %r#2, %r#3 : i32, i32, i32, i32
}

// -----

func.func @few_trips(%a: i32, %b: i32, %n: index) -> (i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %r = scf.for %i = %c0 to %c5 step %c1 iter_args(%x = %a) -> (i32) {
    scf.yield %b : i32
  }
  %m = arith.addi %n, %c1 : index
  %q = scf.for %i = %n to %m step %c1 iter_args(%x = %a) -> (i32) {
    %s = arith.muli %x, %b : i32
    scf.yield %s : i32
  }
  %p = scf.for %i = %c0 to %n step %n iter_args(%x = %a) -> (i32) {
    %s = arith.muli %x, %b : i32
    scf.yield %s : i32
  }
  return %r, %q, %p : i32, i32, i32
}

// -----

func.func @guarded(%a: i32, %n: i32) -> (i32) {
  %r = scf.while (%i = %a) : (i32) -> (i32) {
    %c = arith.cmpi slt, %i, %n : i32
    %x = scf.if %c -> i32 {
      %y = arith.muli %i, %i : i32
      scf.yield %y : i32
    } else { scf.yield %n : i32 }
    scf.condition(%c) %x : i32
  } do {
  ^bb0(%i: i32):
    %j = arith.addi %i, %n : i32
    scf.yield %j : i32
  }
  return %r : i32
}

// -----

func.func @trip_counts(%a: i32, %n: index) -> (i32, i32, i32) {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %0 = scf.for %i = %c3 to %c2 step %n iter_args(%x = %a) -> i32 {
    %s = arith.muli %x, %x : i32
    scf.yield %s : i32
  }
  %1 = scf.for %i = %c2 to %c3 step %c3 iter_args(%x = %a) -> i32 {
    %s = arith.index_cast %i : index to i32
    %t = arith.muli %x, %s : i32
    scf.yield %t : i32
  }
  %end = arith.addi %n, %c2 overflow<nsw> : index
  %2 = scf.for %i = %n to %end step %c2 iter_args(%x = %a) -> i32 {
    %s = arith.muli %x, %x : i32
    scf.yield %s : i32
  }
  return %0, %1, %2 : i32, i32, i32
}

// -----

func.func private @step(tensor<?xf32>) -> tensor<?xf32>
func.func @cast_start(%t: tensor<4xf32>, %m: index, %n: index) -> tensor<?xf32> {
  %0 = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %1 = scf.for %i = %m to %n step %m iter_args(%x = %0) -> tensor<?xf32> {
    %y = func.call @step(%x) : (tensor<?xf32>) -> tensor<?xf32>
    scf.yield %y : tensor<?xf32>
  }
  return %1 : tensor<?xf32>
}

// -----

func.func private @next(i1, i1, i1) -> i32
func.func @known_in_body(%a: i32, %n: i32) -> i32 {
  %0:2 = scf.while (%i = %a) : (i32) -> (i32, i1) {
    %c = arith.cmpi slt, %i, %n : i32
    scf.condition(%c) %i, %c : i32, i1
  } do {
  ^bb0(%i: i32, %c: i1):
    %same = arith.cmpi slt, %i, %n : i32
    %opposite = arith.cmpi sge, %i, %n : i32
    %j = func.call @next(%c, %same, %opposite) : (i1, i1, i1) -> i32
    scf.yield %j : i32
  }
  return %0#0 : i32
}

// -----

func.func @guarded_step(%a: i32, %n: i32) -> i32 {
  %0 = scf.while (%i = %a) : (i32) -> i32 {
    %k = arith.xori %i, %a : i32
    %c = arith.cmpi slt, %k, %n : i32
    %x = scf.if %c -> i32 {
      %y = arith.muli %k, %i : i32
      scf.yield %y : i32
    } else {
      scf.yield %k : i32
    }
    scf.condition(%c) %x : i32
  } do {
  ^bb0(%i: i32):
    %j = arith.addi %i, %n : i32
    scf.yield %j : i32
  }
  return %0 : i32
}
