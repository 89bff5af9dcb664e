// RUN: stepdown-opt --print-op-stats
// RUN: stepdown-opt --pass-pipeline="builtin.module(func.func(print-op-stats{json}))"

func.func @main(%a: f32) -> f32 {
  %0 = arith.addf %a, %a : f32
  %1 = math.exp %0 : f32
  %2 = arith.addf %1, %a : f32
  return %2 : f32
}
