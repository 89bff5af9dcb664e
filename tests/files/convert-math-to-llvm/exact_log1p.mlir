// RUN: stepdown-opt --split-input-file --convert-math-to-llvm=approximate-log1p=false

func.func @stays(%a: f32) {
  %0 = math.log1p %a : f32
  %1 = math.log %0 : f32
  return
}
