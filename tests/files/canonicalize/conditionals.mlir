// RUN: stepdown-opt --split-input-file --canonicalize

func.func @results(%c: i1, %a: i32, %b: i32) -> (i32, i32, i32) {
  %r:4 = scf.if %c -> (i32, i32, i32, i32) {
    %s = arith.muli %a, %b : i32
    scf.yield %s, %s, %a, %s : i32, i32, i32, i32
  } else {
    scf.yield %b, %b, %b, %a : i32, i32, i32, i32
  }
  return %r#0, %r#1, %r#2 : i32, i32, i32
}

// -----

func.func private @effect(i1) -> i32
func.func @neighbours(%c: i1, %d: i1, %a: i32) -> (i32, i32) {
  %t = arith.constant true
  %not = arith.xori %c, %t : i1
  %0 = scf.if %c -> i32 {
    %x = func.call @effect(%c) : (i1) -> i32
    scf.yield %x : i32
  } else {
    scf.yield %a : i32
  }
  %1 = scf.if %c -> i32 {
    %x = arith.muli %0, %0 : i32
    scf.yield %x : i32
  } else {
    %x = func.call @effect(%c) : (i1) -> i32
    scf.yield %x : i32
  }
  scf.if %not {
    %x = func.call @effect(%d) : (i1) -> i32
  }
  return %0, %1 : i32, i32
}

// -----

func.func private @effect(i1) -> i32
func.func @nested(%c: i1, %d: i1, %e: i1, %a: i32, %b: i32) -> (i32, i32) {
  %0:2 = scf.if %c -> (i32, i32) {
    %1 = scf.if %d -> i32 {
      %x = func.call @effect(%e) : (i1) -> i32
      scf.yield %x : i32
    } else {
      scf.yield %a : i32
    }
    scf.yield %1, %a : i32, i32
  } else {
    scf.yield %a, %b : i32, i32
  }
  return %0#0, %0#1 : i32, i32
}

// -----

func.func private @effect(i1) -> i32
func.func @constant_or_empty(%c: i1) -> (i32, i1) {
  %t = arith.constant true
  %f = arith.constant false
  scf.if %f {
    %x = func.call @effect(%t) : (i1) -> i32
  }
  %0 = scf.if %t -> i32 {
    %x = func.call @effect(%c) : (i1) -> i32
    scf.yield %x : i32
  } else {
    %x = func.call @effect(%f) : (i1) -> i32
    scf.yield %x : i32
  }
  %1 = scf.if %c -> i1 {
    %x = func.call @effect(%t) : (i1) -> i32
    scf.yield %f : i1
  } else {
    scf.yield %t : i1
  }
  return %0, %1 : i32, i1
}
