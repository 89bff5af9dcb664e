// RUN: stepdown-opt --run --input=0=-3,5
// RUN: stepdown-opt --run --input=0=-3,5 '--pass-pipeline=builtin.module(func.func(tosa-narrow-i64-to-i32))'

// A negative float becomes 0, also by way of i32.
func.func @main(%x: tensor<?xf32>) -> tensor<?xui64> {
  %r = tosa.cast %x : (tensor<?xf32>) -> tensor<?xui64>
  return %r : tensor<?xui64>
}
