// RUN: stepdown-opt --split-input-file --run
// RUN: stepdown-opt --split-input-file --run '--pass-pipeline=builtin.module(func.func(tosa-convert-integer-type-to-signless))'

// Once signless, sums that pass the largest signed number are still defined, and have the same bits.

func.func @f(%a: tensor<?x2xui64>, %b: tensor<1x2xui64>) -> (tensor<?x2xui64>, tensor<?x2xui64>, tensor<1x2xui64>) {
  %sum = tosa.add %a, %b : (tensor<?x2xui64>, tensor<1x2xui64>) -> tensor<?x2xui64>
  %back = tosa.sub %sum, %b : (tensor<?x2xui64>, tensor<1x2xui64>) -> tensor<?x2xui64>
  %total = tosa.reduce_sum %a {axis = 0 : i32} : (tensor<?x2xui64>) -> tensor<1x2xui64>
  return %sum, %back, %total : tensor<?x2xui64>, tensor<?x2xui64>, tensor<1x2xui64>
}
func.func @main() -> (tensor<?x2xui64>, tensor<?x2xui64>, tensor<1x2xui64>) {
  %0 = "tosa.const"() <{values = dense<[[9223372036854775807, 1], [9223372036854775807, 9223372036854775807]]> : tensor<2x2xui64>}> : () -> tensor<2x2xui64>
  %a = tosa.identity %0 : (tensor<2x2xui64>) -> tensor<?x2xui64>
  %b = "tosa.const"() <{values = dense<[[1, 9223372036854775808]]> : tensor<1x2xui64>}> : () -> tensor<1x2xui64>
  %r:3 = call @f(%a, %b) : (tensor<?x2xui64>, tensor<1x2xui64>) -> (tensor<?x2xui64>, tensor<?x2xui64>, tensor<1x2xui64>)
  return %r#0, %r#1, %r#2 : tensor<?x2xui64>, tensor<?x2xui64>, tensor<1x2xui64>
}

// -----

// Without a rank too: 200 and 6, then the greater of each and its half.
func.func @f(%a: tensor<*xui8>) -> tensor<*xui8> {
  %sum = tosa.add %a, %a : (tensor<*xui8>, tensor<*xui8>) -> tensor<*xui8>
  %r = tosa.maximum %sum, %a : (tensor<*xui8>, tensor<*xui8>) -> tensor<*xui8>
  return %r : tensor<*xui8>
}
func.func @main() -> tensor<*xui8> {
  %0 = "tosa.const"() <{values = dense<[100, 3]> : tensor<2xui8>}> : () -> tensor<2xui8>
  %a = tosa.identity %0 : (tensor<2xui8>) -> tensor<*xui8>
  %r = call @f(%a) : (tensor<*xui8>) -> tensor<*xui8>
  return %r : tensor<*xui8>
}
