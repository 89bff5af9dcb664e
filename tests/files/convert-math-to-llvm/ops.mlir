// RUN: stepdown-opt --split-input-file --convert-math-to-llvm

func.func @intrinsics(%a: f32, %b: f32, %i: i32) {
  %0 = math.absf %a : f32
  %1 = math.acos %a : f32
  %2 = math.asin %a : f32
  %3 = math.atan %a : f32
  %4 = math.ceil %a : f32
  %5 = math.cos %a : f32
  %6 = math.cosh %a : f32
  %7 = math.exp2 %a : f32
  %8 = math.floor %a : f32
  %9 = math.log %a : f32
  %10 = math.log10 %a : f32
  %11 = math.log2 %a : f32
  %12 = math.round %a : f32
  %13 = math.roundeven %a : f32
  %14 = math.sin %a : f32
  %15 = math.sinh %a : f32
  %16 = math.sqrt %a : f32
  %17 = math.tan %a : f32
  %18 = math.tanh %a : f32
  %19 = math.trunc %a : f32
  %20 = math.isnan %a : f32
  %21 = math.isfinite %a : f32
  %22 = math.exp %a fastmath<afn> : f32
  %23 = math.atan2 %a, %b : f32
  %24 = math.copysign %a, %b : f32
  %25 = math.powf %a, %b : f32
  %26 = math.fma %a, %b, %a : f32
  %27 = math.fpowi %a, %i : f32, i32
  %28 = math.absi %i : i32
  %29 = math.ctlz %i : i32
  %30 = math.cttz %i : i32
  %31 = math.ctpop %i : i32
  return
}

// -----

func.func @formulas(%a: f16, %v: vector<2xf32>, %m: vector<2x3xf64>) {
  %0 = math.rsqrt %a fastmath<nnan> : f16
  %1 = math.expm1 %v : vector<2xf32>
  %2 = math.log1p %m : vector<2x3xf64>
  return
}

// -----

func.func @what_stays(%a: f32, %t: tensor<2xf32>, %small: f8E4M3FN) {
  %0 = math.erf %a : f32
  %1 = math.exp %t : tensor<2xf32>
  %2 = math.rsqrt %small : f8E4M3FN
  return
}

// -----

func.func @many_powers(%v: vector<2xf32>, %i: vector<2xi32>) {
  %0 = math.fpowi %v, %i : vector<2xf32>, vector<2xi32>
  return
}

// -----

// MLIR 22: uses an intrinsic that Stepdown lacks.
func.func @sine_and_cosine(%a: f32) {
  %0:2 = math.sincos %a : f32
  return
}
