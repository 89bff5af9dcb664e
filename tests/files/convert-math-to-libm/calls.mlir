// RUN: stepdown-opt --split-input-file --convert-math-to-libm

func.func private @erff(f32) -> f32

func.func @widths(%half: bf16, %single: f32, %double: f64) -> (bf16, f32, f64) {
  %0 = math.powf %half, %half : bf16
  %1 = math.erf %single fastmath<fast> : f32
  %2 = math.powf %1, %single : f32
  %3 = math.absf %double : f64
  %4 = math.fma %3, %double, %double : f64
  return %0, %2, %4 : bf16, f32, f64
}

// -----

func.func @not_in_the_library(%a: i32) -> i32 {
  %0 = math.ctlz %a : i32
  return %0 : i32
}

// -----

func.func @whole_tensor(%a: tensor<2xf32>) -> tensor<2xf32> {
  %0 = math.exp %a : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @tanh(%a: f64) -> f64 {
  %0 = math.tanh %a : f64
  return %0 : f64
}

// -----

func.func private @logf(i32)

func.func @name_taken(%a: f32) -> f32 {
  %0 = math.log %a : f32
  return %0 : f32
}
