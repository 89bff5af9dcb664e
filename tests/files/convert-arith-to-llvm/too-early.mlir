// RUN: stepdown-opt --convert-arith-to-llvm

// The multiplication is within the op, where its syntax does not show it.
func.func @product(%a: memref<2x2xf32>, %out: memref<2x2xf32>) {
  linalg.matmul ins(%a, %a : memref<2x2xf32>, memref<2x2xf32>) outs(%out : memref<2x2xf32>)
  return
}
