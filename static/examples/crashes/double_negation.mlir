// Inverts int8 samples, and then inverts them again.
func.func @invert_twice(%samples: tensor<4xi8>) -> tensor<4xi8> {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %once = tosa.negate %samples, %zero, %zero : (tensor<4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4xi8>
  %twice = tosa.negate %once, %zero, %zero : (tensor<4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4xi8>
  return %twice : tensor<4xi8>
}
