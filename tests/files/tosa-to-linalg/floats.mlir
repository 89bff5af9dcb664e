// RUN: stepdown-opt --split-input-file --pass-pipeline='builtin.module(func.func(tosa-to-linalg))'

func.func @abs(%a: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.abs %a : (tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @ceil(%a: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.ceil %a : (tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @floor(%a: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.floor %a : (tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @cos(%a: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.cos %a : (tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @sin(%a: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.sin %a : (tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @erf(%a: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.erf %a : (tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @exp(%a: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.exp %a : (tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @log(%a: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.log %a : (tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @tanh(%a: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.tanh %a : (tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @rsqrt(%a: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.rsqrt %a : (tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @reciprocal(%a: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.reciprocal %a : (tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @sigmoid(%a: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.sigmoid %a : (tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @add(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.add %a, %b : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @sub(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.sub %a, %b : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @pow(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.pow %a, %b : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @maximum(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.maximum %a, %b : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @minimum(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.minimum %a, %b : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @equal(%a: tensor<3xf16>, %b: tensor<3xf16>) -> tensor<3xi1> {
  %r = tosa.equal %a, %b : (tensor<3xf16>, tensor<3xf16>) -> tensor<3xi1>
  return %r : tensor<3xi1>
}

// -----

func.func @greater(%a: tensor<3xf16>, %b: tensor<3xf16>) -> tensor<3xi1> {
  %r = tosa.greater %a, %b : (tensor<3xf16>, tensor<3xf16>) -> tensor<3xi1>
  return %r : tensor<3xi1>
}

// -----

func.func @greater_equal(%a: tensor<3xf16>, %b: tensor<3xf16>) -> tensor<3xi1> {
  %r = tosa.greater_equal %a, %b : (tensor<3xf16>, tensor<3xf16>) -> tensor<3xi1>
  return %r : tensor<3xi1>
}

// -----

func.func @maximum_ignoring_nan(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.maximum %a, %b {nan_mode = IGNORE} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @mul(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xf32> {
  %c = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.mul %a, %b, %c : (tensor<3xf32>, tensor<3xf32>, tensor<1xi8>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @negate(%a: tensor<3xf32>) -> tensor<3xf32> {
  %b = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %c = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %r = tosa.negate %a, %b, %c : (tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @clamp(%a: tensor<3xbf16>) -> tensor<3xbf16> {
  %r = tosa.clamp %a {min_val = 0.0 : bf16, max_val = 6.0 : bf16} : (tensor<3xbf16>) -> tensor<3xbf16>
  return %r : tensor<3xbf16>
}

// -----

func.func @clamp_ignoring_nan(%a: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.clamp %a {min_val = 0.0 : f32, max_val = 6.0 : f32, nan_mode = IGNORE} : (tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @select(%a: tensor<3xi1>, %b: tensor<3xf32>, %c: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.select %a, %b, %c : (tensor<3xi1>, tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @identity(%a: tensor<3xf32>) -> tensor<3xf32> {
  %r = tosa.identity %a : (tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}
