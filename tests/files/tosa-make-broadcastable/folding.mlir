// RUN: stepdown-opt --split-input-file --tosa-make-broadcastable

func.func @only_folds(%x: tensor<4xi8>, %y: tensor<1xi8>) -> tensor<4xi8> {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.add %x, %zero : (tensor<4xi8>, tensor<1xi8>) -> tensor<4xi8>
  %1 = tosa.sub %0, %y : (tensor<4xi8>, tensor<1xi8>) -> tensor<4xi8>
  return %1 : tensor<4xi8>
}
