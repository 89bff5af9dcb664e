// RUN: stepdown-opt --split-input-file

func.func @signed_constant() {
  %0 = arith.constant 1 : si8
  return
}

// -----

func.func @string_constant() {
  %0 = arith.constant "one" : i32
  return
}

// -----

func.func @untyped_constant() {
  %0 = arith.constant [1]
  return
}

// -----

func.func @constant_of_another_type() {
  %0 = "arith.constant"() <{value = 1 : i8}> : () -> i16
  return
}

// -----

func.func @scalable_constant() {
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi8>
  return
}

// -----

func.func @unsigned_operands(%a: ui8) {
  %0 = arith.addi %a, %a : ui8
  return
}

// -----

func.func @integers_for_floats(%a: i8) {
  %0 = arith.mulf %a, %a : i8
  return
}

// -----

func.func @mixed_widths(%a: i8, %b: i16) {
  %0 = "arith.subi"(%a, %b) : (i8, i16) -> i8
  return
}

// -----

func.func @one_carry_for_many(%a: vector<2xi8>) {
  %0:2 = arith.addui_extended %a, %a : vector<2xi8>, i1
  return
}

// -----

func.func @float_predicate(%a: i8) {
  %0 = arith.cmpi olt, %a, %a : i8
  return
}

// -----

func.func @one_verdict_for_many(%a: vector<2xi8>) {
  %0 = "arith.cmpi"(%a, %a) <{predicate = 0}> : (vector<2xi8>, vector<2xi8>) -> i1
  return
}

// -----

func.func @short_condition(%c: tensor<2xi1>, %x: tensor<3xf32>) {
  %0 = arith.select %c, %x, %x : tensor<2xi1>, tensor<3xf32>
  return
}

// -----

func.func @not_wider(%a: i8) {
  %0 = arith.extsi %a : i8 to i8
  return
}

// -----

func.func @not_narrower(%x: f16) {
  %0 = arith.truncf %x : f16 to f32
  return
}

// -----

func.func @not_as_wide(%x: f16) {
  %0 = arith.bitcast %x : f16 to i32
  return
}

// -----

func.func @no_index(%a: i8) {
  %0 = arith.index_cast %a : i8 to i32
  return
}

// -----

func.func @other_shape(%a: tensor<?xi8>) {
  %0 = arith.sitofp %a : tensor<?xi8> to tensor<2xf32>
  return
}
