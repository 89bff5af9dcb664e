// RUN: stepdown-opt --split-input-file --llvm-request-c-wrappers --convert-func-to-llvm

func.func @defined(%buffer: memref<f32>, %flag: i1 {llvm.zeroext}) -> memref<f32> {
  return %buffer : memref<f32>
}

// -----

func.func private @declared(memref<?xf32>, index) -> (i32, i32)
func.func private @scalar(f32) -> f32

// -----

// MLIR 22: defines the name twice, which is invalid.
func.func private @taken()
llvm.func @_mlir_ciface_taken()

// -----

func.func private @erff(f32) -> f32 attributes {llvm.readnone}
