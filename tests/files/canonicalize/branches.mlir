// RUN: stepdown-opt --split-input-file --canonicalize

func.func @straight(%a: i32, %b: i32) -> i32 {
  %t = arith.constant true
  cf.assert %t, "holds"
  cf.cond_br %t, ^next(%a : i32), ^next(%b : i32)
^next(%x: i32):
  %0 = arith.muli %x, %b : i32
  cf.br ^last
^last:
  return %0 : i32
}

// -----

func.func @diamond(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^left(%a : i32), ^right
^left(%x: i32):
  cf.br ^join(%x, %a : i32, i32)
^right:
  cf.br ^join(%b, %a : i32, i32)
^join(%y: i32, %z: i32):
  %0 = arith.subi %y, %z : i32
  return %0 : i32
}

// -----

func.func private @effect(i1) -> i32
func.func @known_condition(%c: i1, %a: i32) -> i32 {
  cf.cond_br %c, ^yes, ^no
^yes:
  %0 = call @effect(%c) : (i1) -> i32
  cf.cond_br %c, ^end(%0 : i32), ^end(%a : i32)
^no:
  %1 = call @effect(%c) : (i1) -> i32
  cf.br ^end(%1 : i32)
^end(%x: i32):
  return %x : i32
}

// -----

func.func @circle(%c: i1) {
  cf.cond_br %c, ^one, ^two
^one:
  cf.br ^two
^two:
  cf.br ^one
}
