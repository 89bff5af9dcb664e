// RUN: stepdown-opt --split-input-file --convert-openmp-to-llvm

// The math op is left to its own pass.
func.func @root(%buffer: memref<f32>) -> f32 {
  %element = memref.load %buffer[] : memref<f32>
  %root = math.sqrt %element : f32
  %sum = arith.addf %root, %element : f32
  return %sum : f32
}

// -----

func.func @rounded(%a: i32, %b: i32) -> i32 {
  %0 = arith.ceildivsi %a, %b : i32
  return %0 : i32
}
