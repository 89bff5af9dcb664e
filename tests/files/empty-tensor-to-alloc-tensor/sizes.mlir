// RUN: stepdown-opt --empty-tensor-to-alloc-tensor

// One that nothing uses goes away instead.
func.func @sizes(%n: index) -> (tensor<2xf32>, tensor<?x3xi8>) {
  %static = tensor.empty() : tensor<2xf32>
  %unused = tensor.empty() : tensor<2xf32>
  %dynamic = tensor.empty(%n) : tensor<?x3xi8>
  return %static, %dynamic : tensor<2xf32>, tensor<?x3xi8>
}
