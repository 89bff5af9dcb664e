// RUN: stepdown-opt --split-input-file --run

func.func private @printMemrefF32(tensor<*xf32>)
func.func private @printMemrefF64(tensor<*xf64>)
func.func private @printMemrefF16(tensor<*xf16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefBF16(tensor<*xbf16>) attributes {llvm.emit_c_interface}
func.func @main() {
  %a = arith.constant dense<[[[1.5, 1.0e10], [1.0e-5, 999999.7]], [[0x7F800000, 0x7FC00000], [-0.0, 0.0001]]]> : tensor<2x2x2xf32>
  %ua = tensor.cast %a : tensor<2x2x2xf32> to tensor<*xf32>
  call @printMemrefF32(%ua) : (tensor<*xf32>) -> ()
  %b = arith.constant dense<100000.0> : tensor<f64>
  %ub = tensor.cast %b : tensor<f64> to tensor<*xf64>
  call @printMemrefF64(%ub) : (tensor<*xf64>) -> ()
  %c = arith.constant dense<[0.1, 3.0]> : tensor<2xf16>
  %uc = tensor.cast %c : tensor<2xf16> to tensor<*xf16>
  call @printMemrefF16(%uc) : (tensor<*xf16>) -> ()
  %d = arith.constant dense<[0.1, 3.0]> : tensor<2xbf16>
  %ud = tensor.cast %d : tensor<2xbf16> to tensor<*xbf16>
  call @printMemrefBF16(%ud) : (tensor<*xbf16>) -> ()
  return
}

// -----

func.func private @printMemrefI8(tensor<*xi8>) attributes {llvm.emit_c_interface}
func.func private @printMemrefI16(tensor<*xi16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefI64(tensor<*xi64>)
func.func private @printMemrefInd(tensor<*xindex>)
func.func @main() {
  %a = arith.constant dense<[72, 105]> : tensor<2xi8>
  %ua = tensor.cast %a : tensor<2xi8> to tensor<*xi8>
  call @printMemrefI8(%ua) : (tensor<*xi8>) -> ()
  %b = arith.constant dense<-7> : tensor<2x1x2x3xi16>
  %ub = tensor.cast %b : tensor<2x1x2x3xi16> to tensor<*xi16>
  call @printMemrefI16(%ub) : (tensor<*xi16>) -> ()
  %c = arith.constant dense<[-9223372036854775808]> : tensor<1xi64>
  %uc = tensor.cast %c : tensor<1xi64> to tensor<*xi64>
  call @printMemrefI64(%uc) : (tensor<*xi64>) -> ()
  %d = arith.constant dense<[[1, -1], [2, 3]]> : tensor<2x2xindex>
  %ud = tensor.cast %d : tensor<2x2xindex> to tensor<*xindex>
  call @printMemrefInd(%ud) : (tensor<*xindex>) -> ()
  return
}

// -----

func.func @main() {
  %true = arith.constant true
  vector.print %true : i1
  %index = arith.constant -1 : index
  vector.print %index : index
  %byte = arith.constant -1 : i8
  vector.print punctuation <open>
  vector.print %byte : i8 punctuation <comma>
  %half = arith.constant 0.1 : f16
  vector.print %half : f16 punctuation <close>
  vector.print str " and text\n"
  %matrix = arith.constant dense<[[1.0, 2.0], [3.0, 1.0e20]]> : vector<2x2xf32>
  %doubled = arith.addf %matrix, %matrix : vector<2x2xf32>
  vector.print %doubled : vector<2x2xf32>
  return
}
