// RUN: stepdown-opt --split-input-file --as-mlir-22

func.func @older(%x: tensor<2xi32>) {
  %0 = tosa.int_div %x, %x : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return
}

// -----
func.func @newer(%x: tensor<2xi32>) {
  %0 = tosa.reverse %x axis(0) : (tensor<2xi32>) -> tensor<2xi32>
  return
}

// -----
func.func @dropped(%x: tensor<2xf32>) {
  %0 = tosa.maximum %x, %x {nan_mode = "IGNORE"} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}
