// RUN: stepdown-opt --split-input-file --tosa-optional-decompositions

func.func @floats() -> (f32, f32, f32, f32, f32, f32, i1) {
  %x = arith.constant 0.25 : f32
  %ceil = math.ceil %x : f32
  %sqrt = math.sqrt %x : f32
  %exp = math.exp %x : f32
  %log2 = math.log2 %x : f32
  %sin = math.sin %x : f32
  %tanh = math.tanh %x : f32
  %isnormal = math.isnormal %x : f32
  return %ceil, %sqrt, %exp, %log2, %sin, %tanh, %isnormal : f32, f32, f32, f32, f32, f32, i1
}

// -----

func.func @what_stays() -> (f32, f16, f16) {
  %negative = arith.constant -2.5 : f32
  %half = arith.constant 2.5 : f16
  %0 = math.log %negative : f32
  %1 = math.exp %half : f16
  %2 = math.roundeven %half : f16
  return %0, %1, %2 : f32, f16, f16
}

// -----

func.func @integers() -> (i16, i16, i16, i16, i16, i16) {
  %n = arith.constant -12 : i16
  %three = arith.constant 3 : i16
  %absi = math.absi %n : i16
  %ctlz = math.ctlz %n : i16
  %cttz = math.cttz %n : i16
  %ctpop = math.ctpop %n : i16
  %cube = math.ipowi %n, %three : i16
  %tiny = math.ipowi %three, %n : i16
  return %absi, %ctlz, %cttz, %ctpop, %cube, %tiny : i16, i16, i16, i16, i16, i16
}

// -----

func.func @angle_of_the_origin() -> f32 {
  %zero = arith.constant 0.0 : f32
  %0 = math.atan2 %zero, %zero : f32
  return %0 : f32
}
