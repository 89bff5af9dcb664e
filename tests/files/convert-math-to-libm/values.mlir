// RUN: stepdown-opt --run
// RUN: stepdown-opt --convert-math-to-libm --run

func.func @main() -> (f32, f64) {
  %a = arith.constant 0.75 : f32
  %b = arith.constant 2.5 : f64
  %0:2 = call @compute(%a, %b) : (f32, f64) -> (f32, f64)
  return %0#0, %0#1 : f32, f64
}

func.func private @compute(%a: f32, %b: f64) -> (f32, f64) {
  %0 = math.erf %a : f32
  %1 = math.fma %0, %a, %a : f32
  %2 = math.erf %b : f64
  %3 = math.powf %b, %2 : f64
  return %1, %3 : f32, f64
}
