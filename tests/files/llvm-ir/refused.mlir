// RUN: stepdown-opt --split-input-file --mlir-to-llvmir

// Each kind of op that is left is named, with its pass.
func.func @square(%buffer: memref<f32>) -> f32 {
  %x = memref.load %buffer[] : memref<f32>
  %square = arith.mulf %x, %x : f32
  %fourth = arith.mulf %square, %square : f32
  return %fourth : f32
}

// -----

llvm.func @widen(%x: f64) -> f32 {
  %narrow = llvm.fpext %x : f64 to f32
  llvm.return %narrow : f32
}

// -----

module {
  module @inner {
  }
}
