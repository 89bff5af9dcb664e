// RUN: stepdown-opt --split-input-file --tosa-validate

func.func @wide(%x: tensor<2xf64>, %y: tensor<2xf32>) -> (tensor<2xf64>, tensor<2xf32>) {
  %a = tosa.abs %x : (tensor<2xf64>) -> tensor<2xf64>
  %b = tosa.abs %y : (tensor<2xf32>) -> tensor<2xf32>
  return %a, %b : tensor<2xf64>, tensor<2xf32>
}
func.func @deep(%x: tensor<1x1x1x1x1x1x1xf32>) -> tensor<1x1x1x1x1x1x1xf32> {
  %a = tosa.abs %x : (tensor<1x1x1x1x1x1x1xf32>) -> tensor<1x1x1x1x1x1x1xf32>
  return %a : tensor<1x1x1x1x1x1x1xf32>
}
