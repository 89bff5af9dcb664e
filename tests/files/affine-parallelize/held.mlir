// RUN: stepdown-opt --affine-parallelize

// A buffer that is loaded may be any that was stored, but no allocation that is only read and written.
func.func @held(%a: memref<8xi32>, %holder: memref<memref<8xi32>>) {
  memref.store %a, %holder[] : memref<memref<8xi32>>
  %loaded = memref.load %holder[] : memref<memref<8xi32>>
  affine.for %i = 1 to 8 {
    %x = affine.load %loaded[%i - 1] : memref<8xi32>
    affine.store %x, %a[%i] : memref<8xi32>
  }
  %own = memref.alloc() : memref<8xi32>
  affine.for %i = 1 to 8 {
    %x = affine.load %loaded[%i - 1] : memref<8xi32>
    affine.store %x, %own[%i] : memref<8xi32>
  }
  return
}
