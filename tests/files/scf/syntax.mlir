// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic

func.func @counted(%i: index, %n: i32, %x: f32) {
  scf.for %k = %i to %i step %i {
  } {tag}
  %0 = scf.for unsigned %k = %n to %n step %n iter_args(%sum = %x) -> f32 : i32 {
    scf.yield %sum : f32
  }
  return
}

// -----

func.func @conditional(%c: i1, %x: f32) {
  scf.if %c {
  }
  %0 = scf.if %c -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield %x : f32
  }
  return
}

// -----

func.func @open_ended(%c: i1, %x: f32) {
  %0 = scf.while (%go = %c) : (i1) -> f32 {
    scf.condition(%go) %x : f32
  } do {
  ^body(%y: f32):
    scf.yield %c : i1
  } attributes {tag}
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  return
}

// -----

func.func @executed(%x: f32) -> f32 {
  scf.execute_region no_inline {
    scf.yield
  } {note}
  %0 = scf.execute_region -> f32 {
    cf.br ^end(%x : f32)
  ^end(%y: f32):
    scf.yield %y : f32
  }
  return %0 : f32
}
