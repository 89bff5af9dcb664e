// RUN: stepdown-opt --split-input-file --finalize-memref-to-llvm
// RUN: stepdown-opt --split-input-file --finalize-memref-to-llvm="index-bitwidth=32"

memref.global "private" constant @weights : memref<2x3xf32> = dense<1.0> {alignment = 64}
memref.global @count : memref<index> = dense<3>
memref.global @phase : memref<complex<f32>> = dense<(1.0, 2.0)>
memref.global @defined_elsewhere : memref<2xui8>
memref.global "private" @scratch : memref<2xf8E5M2, 3> = uninitialized
memref.global "private" @stays : memref<2xf32, strided<[2]>> = dense<1.0>

func.func @get() -> (memref<2x3xf32>, memref<2xf8E5M2, 3>) {
  %weights = memref.get_global @weights : memref<2x3xf32>
  %scratch = memref.get_global @scratch : memref<2xf8E5M2, 3>
  return %weights, %scratch : memref<2x3xf32>, memref<2xf8E5M2, 3>
}

// -----

// MLIR 22: crashes, as it looks for the one element.
memref.global @elided : memref<f32> = dense_resource<__elided__>
