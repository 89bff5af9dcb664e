// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic

func.func @branch(%c: tensor<i1>, %a: tensor<2xf32>) {
  %0 = tosa.cond_if %c (%x = %a) : tensor<i1> (tensor<2xf32>) -> tensor<2xf32> {
  ^bb0(%x: tensor<2xf32>):
    tosa.yield %x : tensor<2xf32>
  } else {
  ^bb0(%x: tensor<2xf32>):
    tosa.yield %a : tensor<2xf32>
  }
  return
}

// -----

func.func @captures(%c: tensor<1xi1>, %a: tensor<2xf32>) {
  %0 = tosa.cond_if %c : tensor<1xi1> -> tensor<2xf32> {
    tosa.yield %a : tensor<2xf32>
  } else {
    tosa.yield %a : tensor<2xf32>
  } {my.note}
  return
}

// -----

func.func @loop(%c: tensor<i1>, %a: tensor<2xf32>) {
  %0 = tosa.while_loop (%x = %a) : (tensor<2xf32>) -> tensor<2xf32> {
    tosa.yield %c : tensor<i1>
  } do {
  ^bb0(%x: tensor<2xf32>):
    tosa.yield %x : tensor<2xf32>
  }
  return
}
