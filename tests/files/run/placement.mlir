// RUN: stepdown-opt --run
// RUN: stepdown-opt --run --eliminate-empty-tensors --one-shot-bufferize --convert-linalg-to-loops

// 1/x is [0.5, 0.25]; the matrix makes that [1, 2.5], and its product with x is 12.
func.func @main() -> (tensor<2xf32>, tensor<f32>, f32) {
  %c1 = arith.constant 1 : index
  %x = arith.constant dense<[2.0, 4.0]> : tensor<2xf32>
  %matrix = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %zeros = arith.constant dense<0.0> : tensor<2xf32>
  %zero = arith.constant dense<0.0> : tensor<f32>
  %new = bufferization.alloc_tensor() : tensor<2xf32>
  %inverse = linalg.reciprocal ins(%x : tensor<2xf32>) outs(%new : tensor<2xf32>) -> tensor<2xf32>
  %start = bufferization.alloc_tensor() copy(%zeros) : tensor<2xf32>
  %y = linalg.matvec ins(%matrix, %inverse : tensor<2x2xf32>, tensor<2xf32>) outs(%start : tensor<2xf32>) -> tensor<2xf32>
  %dot = linalg.dot ins(%x, %y : tensor<2xf32>, tensor<2xf32>) outs(%zero : tensor<f32>) -> tensor<f32>
  %place = bufferization.alloc_tensor() : tensor<2xf32>
  %placed = bufferization.materialize_in_destination %y in %place : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %m = memref.alloca() : memref<2xf32>
  bufferization.materialize_in_destination %inverse in writable %m : (tensor<2xf32>, memref<2xf32>) -> ()
  %last = memref.load %m[%c1] : memref<2xf32>
  return %placed, %dot, %last : tensor<2xf32>, tensor<f32>, f32
}
