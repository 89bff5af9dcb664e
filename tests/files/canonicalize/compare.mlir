// RUN: stepdown-opt --split-input-file --canonicalize

func.func @inverted(%x: i32, %y: i32) -> (i1) {
  %t = arith.constant true
  %0 = arith.cmpi ule, %x, %y : i32
  %1 = arith.xori %0, %t : i1
  return %1 : i1
}

// -----

func.func @choices(%c: i1, %x: f32, %y: f32, %z: f32) -> (f32, f32, f32) {
  %t = arith.constant true
  %0 = arith.select %c, %x, %y : f32
  %1 = arith.select %c, %0, %z : f32
  %2 = arith.select %c, %z, %0 : f32
  %3 = arith.xori %c, %t : i1
  %4 = arith.select %3, %x, %z : f32
  return %1, %2, %4 : f32, f32, f32
}

// -----

func.func @one_or_zero(%c: i1) -> (i8, i8, i1) {
  %t = arith.constant true
  %f = arith.constant false
  %one = arith.constant 1 : i8
  %zero = arith.constant 0 : i8
  %0 = arith.select %c, %one, %zero : i8
  %1 = arith.select %c, %zero, %one : i8
  %2 = arith.select %c, %f, %t : i1
  return %0, %1, %2 : i8, i8, i1
}

// -----

func.func @converted(%x: i8, %y: i32) -> (i1, i1, i1, i1, i1) {
  %0 = arith.sitofp %x : i8 to f32
  %1 = arith.uitofp %y : i32 to f32
  %a = arith.constant -4.5 : f32
  %b = arith.constant 3.0 : f32
  %c = arith.constant 1.0e8 : f32
  %2 = arith.cmpf ole, %0, %a : f32
  %3 = arith.cmpf une, %0, %b : f32
  %4 = arith.cmpf olt, %0, %c : f32
  %5 = arith.cmpf oge, %1, %b : f32
  %6 = arith.cmpf olt, %1, %c : f32
  return %2, %3, %4, %5, %6 : i1, i1, i1, i1, i1
}
