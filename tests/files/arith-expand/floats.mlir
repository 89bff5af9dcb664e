// RUN: stepdown-opt --split-input-file --arith-expand="include-bf16 include-f4e2m1 include-f8e8m0"

func.func @extremes(%a: f32, %b: f32) -> (f32, f32, f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %relu = arith.maximumf %a, %zero : f32
  %any_zero = arith.minimumf %a, %b fastmath<nsz> : f32
  %ordered_zeros = arith.maximumf %a, %b : f32
  %larger = arith.maxnumf %a, %b : f32
  %smaller = arith.minnumf %a, %b : f32
  return %relu, %any_zero, %ordered_zeros, %larger, %smaller : f32, f32, f32, f32, f32
}

// -----

func.func @bf16(%a: tensor<2xf32>, %b: f64) -> (tensor<2xf32>, bf16) {
  %small = arith.truncf %a : tensor<2xf32> to tensor<2xbf16>
  %back = arith.extf %small : tensor<2xbf16> to tensor<2xf32>
  %stays = arith.truncf %b : f64 to bf16
  return %back, %stays : tensor<2xf32>, bf16
}

// -----

func.func @four_bits(%a: f16) -> bf16 {
  %small = arith.truncf %a : f16 to f4E2M1FN
  %back = arith.extf %small : f4E2M1FN to bf16
  return %back : bf16
}

// -----

func.func @exponent(%a: bf16) -> f16 {
  %small = arith.truncf %a fastmath<nnan> : bf16 to f8E8M0FNU
  %back = arith.extf %small : f8E8M0FNU to f16
  return %back : f16
}

// -----

func.func @rounding_mode(%a: f32) -> bf16 {
  %0 = arith.truncf %a upward : f32 to bf16
  return %0 : bf16
}

// -----

func.func @rounded_twice(%a: f64) -> f8E8M0FNU {
  %0 = arith.truncf %a : f64 to f8E8M0FNU
  return %0 : f8E8M0FNU
}
