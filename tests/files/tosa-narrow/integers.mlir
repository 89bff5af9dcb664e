// RUN: stepdown-opt --split-input-file --tosa-narrow-i64-to-i32
// RUN: stepdown-opt --split-input-file --tosa-narrow-i64-to-i32="aggressive-rewrite convert-function-boundaries"

func.func @moves(%a: tensor<2xi64>, %b: tensor<2xi64>) -> (tensor<6xi64>, tensor<2xi64>) {
  %0 = "tosa.const"() <{values = dense<[1, -2]> : tensor<2xi64>}> : () -> tensor<2xi64>
  %1 = tosa.concat %a, %0, %b {axis = 0 : i32} : (tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<6xi64>
  %2 = tosa.clamp %1 {min_val = -1 : i64, max_val = 9 : i64} : (tensor<6xi64>) -> tensor<6xi64>
  return %2, %a : tensor<6xi64>, tensor<2xi64>
}

// -----

func.func @loop(%c: tensor<i1>, %a: tensor<i64>) -> tensor<i64> {
  %0 = tosa.while_loop (%x = %a) : (tensor<i64>) -> tensor<i64> {
    tosa.yield %c : tensor<i1>
  } do {
  ^bb0(%x: tensor<i64>):
    tosa.yield %x : tensor<i64>
  }
  return %0 : tensor<i64>
}

// -----

func.func @argmax(%a: tensor<2x3xf32>) -> tensor<2xi64> {
  %0 = tosa.argmax %a {axis = 1 : i32, nan_mode = IGNORE} : (tensor<2x3xf32>) -> tensor<2xi64>
  return %0 : tensor<2xi64>
}

// -----

func.func @argmax_of_any_length(%a: tensor<?xf32>) -> tensor<i64> {
  %0 = tosa.argmax %a {axis = 0 : i32} : (tensor<?xf32>) -> tensor<i64>
  return %0 : tensor<i64>
}

// -----

func.func @arithmetic(%a: tensor<2xi64>) -> tensor<2xi64> {
  %0 = tosa.add %a, %a : (tensor<2xi64>, tensor<2xi64>) -> tensor<2xi64>
  return %0 : tensor<2xi64>
}

// -----

func.func @large_constant() -> tensor<2xi64> {
  %0 = "tosa.const"() <{values = dense<[1, -5000000000]> : tensor<2xi64>}> : () -> tensor<2xi64>
  return %0 : tensor<2xi64>
}

// -----

func.func @cast_down(%a: tensor<2xi64>) -> tensor<2xi8> {
  %0 = tosa.cast %a : (tensor<2xi64>) -> tensor<2xi8>
  return %0 : tensor<2xi8>
}

// -----

func.func @call(%a: tensor<2xi64>) {
  call @call(%a) : (tensor<2xi64>) -> ()
  return
}

// -----

func.func @resource() -> tensor<2xi64> {
  %0 = "tosa.const"() <{values = dense_resource<__elided__> : tensor<2xi64>}> : () -> tensor<2xi64>
  return %0 : tensor<2xi64>
}

// -----

tosa.variable @count = dense<0> : tensor<1xi64>
func.func @variable(%a: tensor<1xi64>) {
  tosa.variable_write @count, %a : tensor<1xi64>
  return
}
