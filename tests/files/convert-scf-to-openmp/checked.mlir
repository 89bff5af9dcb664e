// RUN: stepdown-opt --convert-linalg-to-parallel-loops --convert-scf-to-openmp --finalize-memref-to-llvm --convert-scf-to-cf --convert-openmp-to-llvm --reconcile-unrealized-casts --check --run

// Each element is 5 * 2 * 2.
func.func @main() -> memref<3x3xf32> {
  %two = arith.constant 2.0 : f32
  %zero = arith.constant 0.0 : f32
  %a = memref.alloc() : memref<3x5xf32>
  %b = memref.alloc() : memref<5x3xf32>
  %c = memref.alloc() : memref<3x3xf32>
  linalg.fill ins(%two : f32) outs(%a : memref<3x5xf32>)
  linalg.fill ins(%two : f32) outs(%b : memref<5x3xf32>)
  linalg.fill ins(%zero : f32) outs(%c : memref<3x3xf32>)
  linalg.matmul ins(%a, %b : memref<3x5xf32>, memref<5x3xf32>) outs(%c : memref<3x3xf32>)
  return %c : memref<3x3xf32>
}
