// RUN: stepdown-opt --split-input-file --as-mlir-22
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic --as-mlir-22

tosa.variable @total = dense<0> : tensor<2xi32>
tosa.variable @scratch {my.note} : tensor<?x3xf32>
func.func @copy() {
  %0 = tosa.variable_read @total : tensor<?xi32>
  tosa.variable_write @total, %0 : tensor<?xi32>
  return
}

// -----

tosa.variable @total = dense<0> : tensor<2xi32>
func.func @undeclared() {
  %0 = tosa.variable_read @sum : tensor<2xi32>
  return
}

// -----

tosa.variable @total = dense<0> : tensor<2xi32>
func.func @other_type(%a: tensor<3xi32>) {
  tosa.variable_write @total, %a : tensor<3xi32>
  return
}

// -----

func.func @local() {
  tosa.variable @v : tensor<2xi32>
  return
}

// -----

tosa.variable @unranked : tensor<*xi32>
module {}
