// RUN: stepdown-opt --split-input-file --tosa-optional-decompositions

func.func @negated_condition(%c: i1, %x: f32, %y: f32) -> f32 {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %0 = scf.if %not -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield %y : f32
  }
  return %0 : f32
}
