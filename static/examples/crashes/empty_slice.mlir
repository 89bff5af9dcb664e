func.func @part(%row: tensor<6xf32>) -> tensor<*xf32> {
  // One axis needs one start and one size.
  %nothing = tosa.const_shape {
    values = dense<> : tensor<0xindex>
  } : () -> !tosa.shape<0>
  %part = tosa.slice %row, %nothing, %nothing
    : (tensor<6xf32>, !tosa.shape<0>, !tosa.shape<0>)
    -> tensor<*xf32>
  return %part : tensor<*xf32>
}
