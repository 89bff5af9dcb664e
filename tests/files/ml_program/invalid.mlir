// RUN: stepdown-opt --split-input-file

ml_program.global private @never_set : i8

// -----

func.func @undeclared() {
  %0 = ml_program.global_load @absent : i8
  return
}

// -----

func.func @function() {
  %0 = ml_program.global_load @function : i8
  return
}

// -----

ml_program.global private @fixed(1 : i8) : i8
func.func @other_type() {
  %0 = ml_program.global_load @fixed : i16
  return
}

// -----

ml_program.global private @fixed(1 : i8) : i8
func.func @immutable(%n: i8) {
  ml_program.global_store @fixed = %n : i8
  return
}

// -----

func.func @local() {
  ml_program.global private @fixed(1 : i8) : i8
  return
}
