// RUN: stepdown-opt --eliminate-empty-tensors --empty-tensor-to-alloc-tensor --check --run

// The first half never changes, so Check seeds the tensor that holds it, whose second half is undefined.
func.func @halves(%t: tensor<2xi32>) -> tensor<4xi32> {
  %half = tensor.empty() : tensor<2xi32>
  %zeros = linalg.sub ins(%t, %t : tensor<2xi32>, tensor<2xi32>) outs(%half : tensor<2xi32>) -> tensor<2xi32>
  %whole = tensor.empty() : tensor<4xi32>
  %first = tensor.insert_slice %zeros into %whole[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %both = tensor.insert_slice %t into %first[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %both : tensor<4xi32>
}
