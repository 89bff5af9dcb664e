// RUN: stepdown-opt --split-input-file --memref-expand

func.func @known_rank(%m: memref<*xf32>, %three: memref<3xi32>, %none: memref<0xindex>)
    -> (memref<2x?x5xf32>, memref<2x3x4xf32>, memref<f32>) {
  %0 = memref.reshape %m(%three) : (memref<*xf32>, memref<3xi32>) -> memref<2x?x5xf32>
  %1 = memref.reshape %m(%three) : (memref<*xf32>, memref<3xi32>) -> memref<2x3x4xf32>
  %2 = memref.reshape %m(%none) : (memref<*xf32>, memref<0xindex>) -> memref<f32>
  return %0, %1, %2 : memref<2x?x5xf32>, memref<2x3x4xf32>, memref<f32>
}

// -----

func.func @unknown_rank(%m: memref<6xi8>, %shape: memref<?xindex>) -> memref<*xi8> {
  %0 = memref.reshape %m(%shape) : (memref<6xi8>, memref<?xindex>) -> memref<*xi8>
  return %0 : memref<*xi8>
}

// -----

// MLIR 22: builds an unranked memref.reinterpret_cast, which is invalid.
func.func @rank_left_out(%m: memref<6xi8>, %shape: memref<2xindex>) -> memref<*xi8> {
  %0 = memref.reshape %m(%shape) : (memref<6xi8>, memref<2xindex>) -> memref<*xi8>
  return %0 : memref<*xi8>
}
