// RUN: stepdown-opt --split-input-file --run

// The bits of -56 are those of 200, and the bits of -1 in 32 bits those of 4294967295.
func.func @main() -> (tensor<2xi16>, tensor<2xi16>, tensor<2xf32>, tensor<2xi8>, tensor<1xi64>) {
  %x = "tosa.const"() <{values = dense<[-56, 7]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %signed = tosa.cast %x input_unsigned(false) : (tensor<2xi8>) -> tensor<2xi16>
  %unsigned = tosa.cast %x input_unsigned(true) : (tensor<2xi8>) -> tensor<2xi16>
  %float = "tosa.cast"(%x) <{input_unsigned = true}> : (tensor<2xi8>) -> tensor<2xf32>
  %narrow = tosa.cast %unsigned input_unsigned(true) : (tensor<2xi16>) -> tensor<2xi8>
  %y = "tosa.const"() <{values = dense<-1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %wide = tosa.cast %y input_unsigned(true) : (tensor<1xi32>) -> tensor<1xi64>
  return %signed, %unsigned, %float, %narrow, %wide : tensor<2xi16>, tensor<2xi16>, tensor<2xf32>, tensor<2xi8>, tensor<1xi64>
}

// -----

func.func @main(%x: tensor<2xf32>, %y: tensor<2xi64>) {
  %0 = tosa.cast %x input_unsigned(true) : (tensor<2xf32>) -> tensor<2xi8>
  %1 = tosa.cast %y input_unsigned(true) : (tensor<2xi64>) -> tensor<2xf32>
  return
}
