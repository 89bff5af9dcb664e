// RUN: stepdown-opt --split-input-file --run

// Doubles 3 until it reaches 20, and then takes the second branch.
func.func @main() -> (tensor<i32>, tensor<i32>) {
  %three = "tosa.const"() <{values = dense<3> : tensor<i32>}> : () -> tensor<i32>
  %0 = tosa.while_loop (%x = %three) : (tensor<i32>) -> tensor<i32> {
    %limit = "tosa.const"() <{values = dense<20> : tensor<i32>}> : () -> tensor<i32>
    %is_small = tosa.greater %limit, %x : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %is_small : tensor<i1>
  } do {
  ^bb0(%x: tensor<i32>):
    %doubled = tosa.add %x, %x : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.yield %doubled : tensor<i32>
  }
  %is_same = tosa.equal %0, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %1 = tosa.cond_if %is_same (%a = %0, %b = %three) : tensor<i1> (tensor<i32>, tensor<i32>) -> tensor<i32> {
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %sum = tosa.add %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.yield %sum : tensor<i32>
  } else {
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %difference = tosa.sub %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.yield %difference : tensor<i32>
  }
  return %0, %1 : tensor<i32>, tensor<i32>
}

// -----

tosa.variable @total = dense<[1.0, 2.0]> : tensor<2xf32>
func.func @main() -> (tensor<2xf32>, tensor<2xf32>) {
  %0 = tosa.variable_read @total : tensor<2xf32>
  %doubled = tosa.add %0, %0 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  tosa.variable_write @total, %doubled : tensor<2xf32>
  %1 = tosa.variable_read @total : tensor<2xf32>
  return %0, %1 : tensor<2xf32>, tensor<2xf32>
}
