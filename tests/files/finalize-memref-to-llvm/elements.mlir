// RUN: stepdown-opt --split-input-file --finalize-memref-to-llvm

func.func @access(%from: memref<2x3xf32, strided<[?, 2], offset: 5>>, %to: memref<?xf32, strided<[1], offset: ?>>, %i: index) {
  %x = memref.load %from[%i, %i] {nontemporal = true, alignment = 4} : memref<2x3xf32, strided<[?, 2], offset: 5>>
  memref.store %x, %to[%i] : memref<?xf32, strided<[1], offset: ?>>
  return
}

func.func @copy(%row: memref<1x3xf32, strided<[7, 1], offset: ?>>, %gaps: memref<1x3xf32, strided<[7, 2]>>, %to: memref<1x3xf32>, %any: memref<*xf32>) {
  memref.copy %row, %to : memref<1x3xf32, strided<[7, 1], offset: ?>> to memref<1x3xf32>
  memref.copy %gaps, %any : memref<1x3xf32, strided<[7, 2]>> to memref<*xf32>
  return
}

// -----

func.func @backwards(%m: memref<4xf32, strided<[-1], offset: 3>>, %i: index) -> f32 {
  %x = memref.load %m[%i] : memref<4xf32, strided<[-1], offset: 3>>
  return %x : f32
}
