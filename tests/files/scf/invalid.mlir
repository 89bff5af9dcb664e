// RUN: stepdown-opt --split-input-file

func.func @float_bounds(%x: f32) {
  scf.for %k = %x to %x step %x : f32 {
  }
  return
}

// -----

func.func @missing_type(%i: index) {
  %0 = scf.for %k = %i to %i step %i iter_args(%a = %i, %b = %i) -> index {
  }
  return
}

// -----

func.func @missing_yield(%i: index) {
  %0 = scf.for %k = %i to %i step %i iter_args(%a = %i) -> index {
  }
  return
}

// -----

func.func @missing_result(%i: index) {
  "scf.for"(%i, %i, %i, %i) ({
  ^body(%k: index, %a: index):
    scf.yield %a : index
  }) : (index, index, index, index) -> ()
  return
}

// -----

func.func @counter_of_another_type(%i: index) {
  "scf.for"(%i, %i, %i) ({
  ^body(%k: i32):
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @missing_else(%c: i1) {
  %0 = scf.if %c -> i1 {
    scf.yield %c : i1
  }
  return
}

// -----

func.func @else_yields_another_type(%c: i1, %x: f32) {
  %0 = scf.if %c -> i1 {
    scf.yield %c : i1
  } else {
    scf.yield %x : f32
  }
  return
}

// -----

func.func @branch_with_argument(%c: i1) {
  scf.if %c {
  ^then(%x: f32):
    scf.yield
  }
  return
}

// -----

func.func @missing_condition(%c: i1) {
  %0 = scf.while (%go = %c) : (i1) -> i1 {
    scf.yield %c : i1
  } do {
  ^body(%y: i1):
    scf.yield %c : i1
  }
  return
}

// -----

func.func @body_takes_another_type(%c: i1) {
  %0 = scf.while (%go = %c) : (i1) -> i1 {
    scf.condition(%c) %c : i1
  } do {
  ^body(%y: f32):
    scf.yield %c : i1
  }
  return
}

// -----

func.func @result_of_another_type(%c: i1) {
  %0 = scf.while (%go = %c) : (i1) -> f32 {
    scf.condition(%c) %c : i1
  } do {
  ^body(%y: i1):
    scf.yield %c : i1
  }
  return
}

// -----

func.func @body_yields_too_little(%c: i1) {
  %0 = scf.while (%go = %c) : (i1) -> i1 {
    scf.condition(%c) %c : i1
  } do {
  ^body(%y: i1):
    scf.yield
  }
  return
}

// -----

func.func @stray_yield() {
  scf.yield
}

// -----

func.func @stray_condition(%c: i1) {
  scf.condition(%c)
}

// -----

func.func @executed_yields_other_type(%i: index) {
  %0 = scf.execute_region -> f32 {
    scf.yield %i : index
  }
  return
}
