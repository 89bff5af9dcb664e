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

// -----

ml_program.global private mutable @state(dense<0> : tensor<i32>) : tensor<i32>

func.func @every_op_has_a_pass(%buffer: memref<2xindex>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%buffer : memref<2xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  }
  %0 = memref.realloc %buffer : memref<2xindex> to memref<4xindex>
  return
}

// -----

llvm.mlir.global @few(dense<[1, 2]> : tensor<2xi32>) : !llvm.array<4000000000 x i32>

// -----

llvm.mlir.global @many(dense<[1, 2]> : tensor<2xi32>) : !llvm.array<1 x i32>

// -----

llvm.mlir.global @splat(dense<1> : tensor<2xi32>) : !llvm.array<4000000000 x i32>

// -----

llvm.mlir.global @list([1 : i32]) : !llvm.array<4 x i32>
