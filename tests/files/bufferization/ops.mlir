// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic

func.func @both_ways(%b: memref<2x?xf32>, %t: tensor<3xi8>) {
  %0 = bufferization.to_tensor %b : memref<2x?xf32> to tensor<2x?xf32>
  %1 = bufferization.to_tensor %b restrict writable : memref<2x?xf32> to tensor<2x?xf32>
  %2 = bufferization.to_buffer %t read_only : tensor<3xi8> to memref<3xi8, strided<[?], offset: ?>>
  return
}

// -----

func.func @other_sizes(%b: memref<2xf32>) {
  %0 = bufferization.to_tensor %b : memref<2xf32> to tensor<?xf32>
  return
}

// -----

func.func @other_element(%t: tensor<2xf32>) {
  %0 = bufferization.to_buffer %t : tensor<2xf32> to memref<2xi32>
  return
}
