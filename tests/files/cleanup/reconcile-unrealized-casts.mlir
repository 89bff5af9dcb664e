// RUN: stepdown-opt --split-input-file --reconcile-unrealized-casts

func.func @round_trip(%a: i32) -> (i32) {
  %0 = builtin.unrealized_conversion_cast %a : i32 to f32
  %1:2 = builtin.unrealized_conversion_cast %0 : f32 to i16, i16
  %2 = builtin.unrealized_conversion_cast %1#0, %1#1 : i16, i16 to i32
  %3 = builtin.unrealized_conversion_cast %0 : f32 to i8
  return %2 : i32
}

// -----

func.func @still_needed(%a: i32) -> (f32, i32, i32) {
  %0 = builtin.unrealized_conversion_cast %a : i32 to f32
  %1 = builtin.unrealized_conversion_cast %0 : f32 to i32
  %2:2 = builtin.unrealized_conversion_cast %a : i32 to i16, i16
  %3 = builtin.unrealized_conversion_cast %2#1, %2#0 : i16, i16 to i32
  return %0, %1, %3 : f32, i32, i32
}
