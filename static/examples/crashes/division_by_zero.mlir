func.func @share() -> tensor<3xi32> {
  %cake = "tosa.const"() <{
    values = dense<12> : tensor<3xi32>
  }> : () -> tensor<3xi32>
  %guests = "tosa.const"() <{
    values = dense<0> : tensor<3xi32>
  }> : () -> tensor<3xi32>
  %each = tosa.intdiv %cake, %guests
    : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %each : tensor<3xi32>
}
