// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic

module @outer attributes {my.note} {
  func.func private @declared(i32 {my.a}, f32) -> (i32 {my.b = 1})
  func.func @"odd name"(%x: i32, %y: f32) -> i32 attributes {no_inline} {
    %0 = call @declared(%x, %y) : (i32, f32) -> i32
    %1 = builtin.unrealized_conversion_cast %0 : i32 to i64
    return %0 : i32
  }
  module {}
}
