// RUN: stepdown-opt --affine-parallelize

// MLIR makes both loops parallel, although a call passes one buffer twice to the first.
func.func @shift(%from: memref<8xi32>, %to: memref<8xi32>) {
  affine.for %i = 1 to 8 {
    %x = affine.load %from[%i - 1] : memref<8xi32>
    affine.store %x, %to[%i] : memref<8xi32>
  }
  return
}

func.func @add(%x: memref<8xi32>, %y: memref<8xi32>, %sum: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %left = affine.load %x[%i] : memref<8xi32>
    %right = affine.load %y[%i] : memref<8xi32>
    %both = arith.addi %left, %right : i32
    affine.store %both, %sum[%i] : memref<8xi32>
  }
  return
}

func.func @main(%a: memref<8xi32>, %b: memref<8xi32>) {
  call @shift(%a, %a) : (memref<8xi32>, memref<8xi32>) -> ()
  call @add(%a, %a, %b) : (memref<8xi32>, memref<8xi32>, memref<8xi32>) -> ()
  return
}
