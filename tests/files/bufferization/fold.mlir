// RUN: stepdown-opt --tosa-optional-decompositions
// The pass has nothing to decompose here, so it only folds.

func.func @round_trips(%b: memref<f32>, %t: tensor<f32>, %x: f32) -> (memref<f32>, tensor<f32>, tensor<f32>) {
  %contents = bufferization.to_tensor %b : memref<f32> to tensor<f32>
  %same_buffer = bufferization.to_buffer %contents : tensor<f32> to memref<f32>
  %buffer = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  %at_once = bufferization.to_tensor %buffer : memref<f32> to tensor<f32>
  memref.store %x, %buffer[] : memref<f32>
  %after_a_store = bufferization.to_tensor %buffer : memref<f32> to tensor<f32>
  return %same_buffer, %at_once, %after_a_store : memref<f32>, tensor<f32>, tensor<f32>
}
