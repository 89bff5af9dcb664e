// RUN: stepdown-opt --split-input-file --convert-to-llvm

func.func @indices(%buffer: memref<f32>, %sizes: memref<1xindex>) {
  %0 = memref.reshape %buffer(%sizes) : (memref<f32>, memref<1xindex>) -> memref<?xf32>
  return
}

// -----

func.func @narrow_integers(%buffer: memref<f32>, %sizes: memref<1xi32>) {
  %0 = memref.reshape %buffer(%sizes) : (memref<f32>, memref<1xi32>) -> memref<?xf32>
  return
}
