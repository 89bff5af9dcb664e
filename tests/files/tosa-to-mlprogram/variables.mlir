// RUN: stepdown-opt --split-input-file --tosa-to-mlprogram

tosa.variable @total = dense<0.0> : tensor<2xf32>
tosa.variable @last : tensor<2xf32>
func.func @swap(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tosa.variable_read @total : tensor<2xf32>
  tosa.variable_write @last, %x : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

// MLIR 22: builds invalid IR
tosa.variable @any_length : tensor<?xf32>
func.func @round_trip(%x: tensor<2xf32>) -> tensor<2xf32> {
  tosa.variable_write @any_length, %x : tensor<2xf32>
  %0 = tosa.variable_read @any_length : tensor<2xf32>
  return %0 : tensor<2xf32>
}
