// RUN: stepdown-opt --split-input-file --run

// What MLIR allows beyond TOSA 1.0. Sizes come from the operands, and -1 stands for all that is left.
func.func @main() -> (tensor<*xi32>, tensor<?xi32>, tensor<?x?xi32>) {
  %x = "tosa.const"() <{values = dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %open = tensor.cast %x : tensor<2x3xi32> to tensor<*xi32>
  %flat = tosa.const_shape {values = dense<[-1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %start = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %rest = tosa.const_shape {values = dense<[-1, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.add %open, %open : (tensor<*xi32>, tensor<*xi32>) -> tensor<*xi32>
  %1 = tosa.reshape %open, %flat : (tensor<*xi32>, !tosa.shape<1>) -> tensor<?xi32>
  %2 = tosa.slice %open, %start, %rest : (tensor<*xi32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<?x?xi32>
  return %0, %1, %2 : tensor<*xi32>, tensor<?xi32>, tensor<?x?xi32>
}

// -----

func.func @main() -> (!tosa.shape<2>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<2>) {
  %a = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %b = tosa.const_shape {values = dense<[2, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.add_shape %a, %b : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %1 = tosa.sub_shape %a, %b : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %2 = tosa.mul_shape %a, %b : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %3 = tosa.div_ceil_shape %a, %b : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %4 = tosa.div_floor_shape %a, %b : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %5 = tosa.mod_shape %a, %b : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %6 = tosa.max_shape %a, %b : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %7 = tosa.min_shape %a, %b : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %8 = tosa.exp2_shape %a : (!tosa.shape<2>) -> !tosa.shape<2>
  %9 = tosa.log2_ceil_shape %a : (!tosa.shape<2>) -> !tosa.shape<2>
  %10 = tosa.log2_floor_shape %a : (!tosa.shape<2>) -> !tosa.shape<2>
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10 : !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<2>, !tosa.shape<2>
}

// -----

func.func @main() -> (!tosa.shape<1>, !tosa.shape<4>, !tosa.shape<1>) {
  %x = "tosa.const"() <{values = dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %a = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %one = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = tosa.dim %x {axis = 1 : i32} : (tensor<2x3xi32>) -> !tosa.shape<1>
  %1 = tosa.concat_shape %a, %a : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<4>
  %2 = tosa.slice_shape %a, %one, %one : (!tosa.shape<2>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<1>
  return %0, %1, %2 : !tosa.shape<1>, !tosa.shape<4>, !tosa.shape<1>
}

// -----

func.func @main() -> (tensor<2xi32>, tensor<1xf32>, tensor<2xi1>, tensor<2xui8>) {
  %x = "tosa.const"() <{values = dense<[200, 3]> : tensor<2xui8>}> : () -> tensor<2xui8>
  %big = "tosa.const"() <{values = dense<18446744073709551615> : tensor<1xui64>}> : () -> tensor<1xui64>
  %f = "tosa.const"() <{values = dense<[0.25, 0.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = tosa.cast %x : (tensor<2xui8>) -> tensor<2xi32>
  %1 = tosa.cast %big : (tensor<1xui64>) -> tensor<1xf32>
  %2 = tosa.cast %f : (tensor<2xf32>) -> tensor<2xi1>
  %3 = tosa.clamp %x {min_val = 5 : ui8, max_val = 150 : ui8} : (tensor<2xui8>) -> tensor<2xui8>
  return %0, %1, %2, %3 : tensor<2xi32>, tensor<1xf32>, tensor<2xi1>, tensor<2xui8>
}

// -----

// bf16 is summed in f32.
func.func @main() -> tensor<1xbf16> {
  %x = "tosa.const"() <{values = dense<[256.0, 1.0, 1.0]> : tensor<3xbf16>}> : () -> tensor<3xbf16>
  %0 = tosa.reduce_sum %x {axis = 0 : i32} : (tensor<3xbf16>) -> tensor<1xbf16>
  return %0 : tensor<1xbf16>
}
