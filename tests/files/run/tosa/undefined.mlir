// RUN: stepdown-opt --split-input-file --run

func.func @main() -> tensor<2xi32> {
  %x = "tosa.const"() <{values = dense<[2147483647, 1]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = tosa.add %x, %x : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// -----

func.func @main() -> tensor<1xi32> {
  %x = "tosa.const"() <{values = dense<[2147483647, 1]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = tosa.reduce_sum %x {axis = 0 : i32} : (tensor<2xi32>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}

// -----

func.func @main() -> tensor<2xi32> {
  %x = "tosa.const"() <{values = dense<[2147483647, 1]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %shift = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.mul %x, %x, %shift : (tensor<2xi32>, tensor<2xi32>, tensor<1xi8>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// -----

func.func @main() -> tensor<1xi32> {
  %x = "tosa.const"() <{values = dense<-2147483648> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = tosa.abs %x : (tensor<1xi32>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}

// -----

func.func @main() -> tensor<1xi32> {
  %x = "tosa.const"() <{values = dense<-2147483648> : tensor<1xi32>}> : () -> tensor<1xi32>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = tosa.negate %x, %zero, %zero : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}

// -----

func.func @main() -> tensor<1xi32> {
  %x = "tosa.const"() <{values = dense<-2147483648> : tensor<1xi32>}> : () -> tensor<1xi32>
  %y = "tosa.const"() <{values = dense<-1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = tosa.intdiv %x, %y : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}

// -----

func.func @main() -> tensor<2xi32> {
  %x = "tosa.const"() <{values = dense<[2147483647, 1]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %zero = tosa.sub %x, %x : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %0 = tosa.intdiv %x, %zero : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// -----

func.func @main() -> tensor<1xi8> {
  %x = "tosa.const"() <{values = dense<8> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.logical_left_shift %x, %x : (tensor<1xi8>, tensor<1xi8>) -> tensor<1xi8>
  return %0 : tensor<1xi8>
}

// -----

func.func @main() -> tensor<1xi32> {
  %x = "tosa.const"() <{values = dense<0x7FC00000> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.cast %x : (tensor<1xf32>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}

// -----

func.func @main() -> tensor<1x1x1xi32> {
  %a = "tosa.const"() <{values = dense<-128> : tensor<1x1x131072xi8>}> : () -> tensor<1x1x131072xi8>
  %b = "tosa.const"() <{values = dense<-128> : tensor<1x131072x1xi8>}> : () -> tensor<1x131072x1xi8>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.matmul %a, %b, %zero, %zero : (tensor<1x1x131072xi8>, tensor<1x131072x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1xi32>
  return %0 : tensor<1x1x1xi32>
}

// -----

func.func @main() -> tensor<1xi32> {
  %x = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %multiplier = "tosa.const"() <{values = dense<-1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shift = "tosa.const"() <{values = dense<30> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = tosa.rescale %x, %multiplier, %shift, %zero, %zero {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<1xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}

// -----

func.func @main() -> tensor<1xi32> {
  %x = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %multiplier = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shift = "tosa.const"() <{values = dense<63> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = tosa.rescale %x, %multiplier, %shift, %zero, %zero {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<1xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}

// -----

func.func @main() -> tensor<1xi32> {
  %x = "tosa.const"() <{values = dense<8> : tensor<1xi32>}> : () -> tensor<1xi32>
  %multiplier = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shift = "tosa.const"() <{values = dense<4> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = tosa.rescale %x, %multiplier, %shift, %zero, %zero {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<1xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}

// -----

func.func @main() -> tensor<1x2x1xf32> {
  %x = "tosa.const"() <{values = dense<1.0> : tensor<1x3x1xf32>}> : () -> tensor<1x3x1xf32>
  %indices = "tosa.const"() <{values = dense<[[0, 3]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
  %0 = tosa.gather %x, %indices : (tensor<1x3x1xf32>, tensor<1x2xi32>) -> tensor<1x2x1xf32>
  return %0 : tensor<1x2x1xf32>
}

// -----

func.func @main() -> tensor<1x2x1xf32> {
  %x = "tosa.const"() <{values = dense<1.0> : tensor<1x2x1xf32>}> : () -> tensor<1x2x1xf32>
  %indices = "tosa.const"() <{values = dense<[[1, 1]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
  %0 = tosa.scatter %x, %indices, %x : (tensor<1x2x1xf32>, tensor<1x2xi32>, tensor<1x2x1xf32>) -> tensor<1x2x1xf32>
  return %0 : tensor<1x2x1xf32>
}

// -----

func.func @main() -> tensor<3xi32> {
  %a = "tosa.const"() <{values = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
  %b = "tosa.const"() <{values = dense<1> : tensor<3xi32>}> : () -> tensor<3xi32>
  %open = tensor.cast %a : tensor<2xi32> to tensor<?xi32>
  %0 = tosa.add %open, %b : (tensor<?xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// -----

func.func @main() -> tensor<2xi32> {
  %x = "tosa.const"() <{values = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
  %open = tensor.cast %x : tensor<2xi32> to tensor<?xi32>
  %two = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %0 = tosa.slice %open, %two, %two : (tensor<?xi32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// -----

func.func @main() -> tensor<2x?xi32> {
  %x = "tosa.const"() <{values = dense<1> : tensor<3xi32>}> : () -> tensor<3xi32>
  %open = tensor.cast %x : tensor<3xi32> to tensor<?xi32>
  %sizes = tosa.const_shape {values = dense<[2, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.reshape %open, %sizes : (tensor<?xi32>, !tosa.shape<2>) -> tensor<2x?xi32>
  return %0 : tensor<2x?xi32>
}

// -----

func.func @main() -> tensor<?xi32> {
  %x = "tosa.const"() <{values = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
  %times = tosa.const_shape {values = dense<[1000000000]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %0 = tosa.tile %x, %times : (tensor<2xi32>, !tosa.shape<1>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// -----

func.func @main() -> tensor<1x?x?x1xf32> {
  %x = "tosa.const"() <{values = dense<1.0> : tensor<1x3x3x1xf32>}> : () -> tensor<1x3x3x1xf32>
  %open = tensor.cast %x : tensor<1x3x3x1xf32> to tensor<1x?x?x1xf32>
  %0 = tosa.max_pool2d %open {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>} : (tensor<1x?x?x1xf32>) -> tensor<1x?x?x1xf32>
  return %0 : tensor<1x?x?x1xf32>
}

// -----

func.func @main() -> !tosa.shape<1> {
  %a = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %zero = tosa.const_shape {values = dense<[0]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %0 = tosa.mod_shape %a, %zero : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  return %0 : !tosa.shape<1>
}

// -----

func.func @main() -> tensor<1xi32> {
  %x = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = tosa.exp %x : (tensor<1xi32>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}

// -----

func.func @main() -> tensor<1xi32> {
  %x = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = tosa.custom %x {operator_name = "blur", domain_name = "example", implementation_attrs = ""} : (tensor<1xi32>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}

// -----

func.func @main() -> (tensor<1x32xf8E4M3FN>, tensor<1x1xf8E8M0FNU>) {
  %x = "tosa.const"() <{values = dense<1.0> : tensor<1x32xf32>}> : () -> tensor<1x32xf32>
  %0, %1 = tosa.cast_to_block_scaled %x {block_size = BLOCK_SIZE_32} : (tensor<1x32xf32>) -> (tensor<1x32xf8E4M3FN>, tensor<1x1xf8E8M0FNU>)
  return %0, %1 : tensor<1x32xf8E4M3FN>, tensor<1x1xf8E8M0FNU>
}

// -----

tosa.variable @total : tensor<2xf32>
func.func @main() -> tensor<2xf32> {
  %0 = tosa.variable_read @total : tensor<2xf32>
  return %0 : tensor<2xf32>
}
