// RUN: stepdown-opt --mlir-to-llvmir

// The lanes of a scalable vector cannot be listed.
llvm.func @ones() -> vector<[4]xf32> {
  %0 = llvm.mlir.constant(dense<1.0> : vector<[4]xf32>) : vector<[4]xf32>
  llvm.return %0 : vector<[4]xf32>
}
