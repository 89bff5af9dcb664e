// RUN: stepdown-opt --split-input-file

func.func @no_counter(%n: index, %x: f32, %k: i32) {
  scf.parallel () = () to () step () {
  }
  return
}

// -----

func.func @too_few_bounds(%n: index, %x: f32, %k: i32) {
  scf.parallel (%i, %j) = (%n, %n) to (%n) step (%n, %n) {
  }
  return
}

// -----

func.func @step_of_zero(%n: index, %x: f32, %k: i32) {
  %zero = arith.constant 0 : index
  scf.parallel (%i) = (%n) to (%n) step (%zero) {
  }
  return
}

// -----

func.func @ends_with_yield(%n: index, %x: f32, %k: i32) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    scf.yield
  }
  return
}

// -----

func.func @nothing_reduced(%n: index, %x: f32, %k: i32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
  }
  return
}

// -----

func.func @other_type_reduced(%n: index, %x: f32, %k: i32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%k : i32) {
    ^bb0(%a: i32, %b: i32):
      scf.reduce.return %a : i32
    }
  }
  return
}

// -----

func.func @no_region(%n: index, %x: f32, %k: i32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32)
  }
  return
}

// -----

func.func @one_argument(%n: index, %x: f32, %k: i32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32):
      scf.reduce.return %a : f32
    }
  }
  return
}

// -----

func.func @other_type_combined(%n: index, %x: f32, %k: i32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %k : i32
    }
  }
  return
}

// -----

func.func @outside_a_loop() {
  scf.reduce
}
