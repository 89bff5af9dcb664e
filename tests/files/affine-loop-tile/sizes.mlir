// RUN: stepdown-opt --affine-loop-tile=cache-size=8
// RUN: stepdown-opt --affine-loop-tile="tile-sizes=16,50 separate"

func.func @matmul(%a: memref<256x250xf32>, %b: memref<250x256xf32>, %c: memref<256x256xf32>) {
  affine.for %i = 0 to 256 {
    affine.for %j = 0 to 256 {
      affine.for %k = 0 to 250 {
        %x = affine.load %a[%i, %k] : memref<256x250xf32>
        %y = affine.load %b[%k, %j] : memref<250x256xf32>
        %old = affine.load %c[%i, %j] : memref<256x256xf32>
        %product = arith.mulf %x, %y : f32
        %new = arith.addf %old, %product : f32
        affine.store %new, %c[%i, %j] : memref<256x256xf32>
      }
    }
  }
  return
}

func.func @unknown_size(%a: memref<?xf32>, %x: f32, %n: index) {
  affine.for %i = 0 to %n {
    affine.store %x, %a[%i] : memref<?xf32>
  }
  return
}
