// RUN: stepdown-opt --split-input-file --tosa-infer-shapes

func.func @branches_agree_on_one_axis(%c: tensor<i1>, %a: tensor<2x3xf32>) -> tensor<*xf32> {
  %0 = tosa.cond_if %c (%x = %a) : tensor<i1> (tensor<2x3xf32>) -> tensor<*xf32> {
  ^bb0(%x: tensor<*xf32>):
    %1 = tosa.reduce_sum %x {axis = 0 : i32} : (tensor<*xf32>) -> tensor<*xf32>
    tosa.yield %1 : tensor<*xf32>
  } else {
  ^bb0(%x: tensor<?x?xf32>):
    tosa.yield %x : tensor<?x?xf32>
  }
  return %0 : tensor<*xf32>
}

// -----

func.func @one_axis_grows(%c: tensor<i1>, %a: tensor<2x3xf32>) -> tensor<*xf32> {
  %0 = tosa.while_loop (%x = %a) : (tensor<2x3xf32>) -> tensor<*xf32> {
    tosa.yield %c : tensor<i1>
  } do {
  ^bb0(%x: tensor<*xf32>):
    %1 = tosa.concat %x, %a {axis = 0 : i32} : (tensor<*xf32>, tensor<2x3xf32>) -> tensor<*xf32>
    tosa.yield %1 : tensor<*xf32>
  }
  return %0 : tensor<*xf32>
}
