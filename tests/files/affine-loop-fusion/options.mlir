// RUN: stepdown-opt --split-input-file --affine-loop-fusion='compute-tolerance=1'
// RUN: stepdown-opt --split-input-file --affine-loop-fusion='maximal mode=producer fast-mem-space=2 local-buf-threshold=1'
// RUN: stepdown-opt --split-input-file --affine-loop-fusion=mode=sibling

// Each turn would compute three elements, which only a higher tolerance allows.
func.func @stencil(%a: memref<10xi32>, %out: memref<8xi32>) {
  %t = memref.alloc() : memref<10xi32>
  affine.for %i = 0 to 10 {
    %x = affine.load %a[%i] : memref<10xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %t[%i] : memref<10xi32>
  }
  affine.for %i = 0 to 8 {
    %x = affine.load %t[%i] : memref<10xi32>
    %y = affine.load %t[%i + 2] : memref<10xi32>
    %z = arith.addi %x, %y : i32
    affine.store %z, %out[%i] : memref<8xi32>
  }
  return
}

// -----

// Both read the argument.
func.func @siblings(%a: memref<8xi32>, %p: memref<8xi32>, %q: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<8xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %p[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<8xi32>
    %z = arith.muli %x, %x : i32
    affine.store %z, %q[%i] : memref<8xi32>
  }
  return
}
