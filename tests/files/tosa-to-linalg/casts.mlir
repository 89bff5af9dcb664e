// RUN: stepdown-opt --split-input-file --pass-pipeline='builtin.module(func.func(tosa-to-linalg))'

func.func @f32_to_f16(%a: tensor<3xf32>) -> tensor<3xf16> {
  %r = tosa.cast %a : (tensor<3xf32>) -> tensor<3xf16>
  return %r : tensor<3xf16>
}

// -----

func.func @f16_to_f32(%a: tensor<3xf16>) -> tensor<3xf32> {
  %r = tosa.cast %a : (tensor<3xf16>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @f32_to_i1(%a: tensor<3xf32>) -> tensor<3xi1> {
  %r = tosa.cast %a : (tensor<3xf32>) -> tensor<3xi1>
  return %r : tensor<3xi1>
}

// -----

func.func @f32_to_i8(%a: tensor<3xf32>) -> tensor<3xi8> {
  %r = tosa.cast %a : (tensor<3xf32>) -> tensor<3xi8>
  return %r : tensor<3xi8>
}

// -----

func.func @f32_to_i32(%a: tensor<3xf32>) -> tensor<3xi32> {
  %r = tosa.cast %a : (tensor<3xf32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @f32_to_i64(%a: tensor<3xf32>) -> tensor<3xi64> {
  %r = tosa.cast %a : (tensor<3xf32>) -> tensor<3xi64>
  return %r : tensor<3xi64>
}

// -----

func.func @f16_to_i32(%a: tensor<3xf16>) -> tensor<3xi32> {
  %r = tosa.cast %a : (tensor<3xf16>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @i1_to_f32(%a: tensor<3xi1>) -> tensor<3xf32> {
  %r = tosa.cast %a : (tensor<3xi1>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @i1_to_i8(%a: tensor<3xi1>) -> tensor<3xi8> {
  %r = tosa.cast %a : (tensor<3xi1>) -> tensor<3xi8>
  return %r : tensor<3xi8>
}

// -----

func.func @i8_to_i1(%a: tensor<3xi8>) -> tensor<3xi1> {
  %r = tosa.cast %a : (tensor<3xi8>) -> tensor<3xi1>
  return %r : tensor<3xi1>
}

// -----

func.func @i8_to_i32(%a: tensor<3xi8>) -> tensor<3xi32> {
  %r = tosa.cast %a : (tensor<3xi8>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @i32_to_i8(%a: tensor<3xi32>) -> tensor<3xi8> {
  %r = tosa.cast %a : (tensor<3xi32>) -> tensor<3xi8>
  return %r : tensor<3xi8>
}

// -----

func.func @i8_to_f32(%a: tensor<3xi8>) -> tensor<3xf32> {
  %r = tosa.cast %a : (tensor<3xi8>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @ui8_to_f32(%a: tensor<3xui8>) -> tensor<3xf32> {
  %r = tosa.cast %a : (tensor<3xui8>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @ui8_to_i32(%a: tensor<3xui8>) -> tensor<3xi32> {
  %r = tosa.cast %a : (tensor<3xui8>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

func.func @f32_to_ui8(%a: tensor<3xf32>) -> tensor<3xui8> {
  %r = tosa.cast %a : (tensor<3xf32>) -> tensor<3xui8>
  return %r : tensor<3xui8>
}

// -----

// MLIR 22: builds invalid IR
func.func @f16_to_bf16(%a: tensor<3xf16>) -> tensor<3xbf16> {
  %r = tosa.cast %a : (tensor<3xf16>) -> tensor<3xbf16>
  return %r : tensor<3xbf16>
}
