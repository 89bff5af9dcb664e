// RUN: stepdown-opt --split-input-file --run --input=0=-3,5
// RUN: stepdown-opt --split-input-file --run --input=0=-3,5 '--pass-pipeline=builtin.module(func.func(tosa-narrow-i64-to-i32))'

// A negative float becomes 0, also by way of i32.
func.func @main(%x: tensor<?xf32>) -> tensor<?xui64> {
  %r = tosa.cast %x : (tensor<?xf32>) -> tensor<?xui64>
  return %r : tensor<?xui64>
}

// -----

// No i32 holds 2^32 - 3, so this is refused.
func.func @main(%x: tensor<?xi32>) -> tensor<?xi64> {
  %bits = tosa.cast %x : (tensor<?xi32>) -> tensor<?xui32>
  %r = tosa.cast %bits : (tensor<?xui32>) -> tensor<?xi64>
  return %r : tensor<?xi64>
}
