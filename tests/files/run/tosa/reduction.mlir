// RUN: stepdown-opt --split-input-file --run

func.func @main() -> (tensor<1x3xi32>, tensor<2x1xi32>, tensor<2x1xi32>, tensor<2x1xi32>) {
  %x = "tosa.const"() <{values = dense<[[1, 5, 5], [4, -2, 3]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %0 = tosa.reduce_sum %x {axis = 0 : i32} : (tensor<2x3xi32>) -> tensor<1x3xi32>
  %1 = tosa.reduce_sum %x {axis = 1 : i32} : (tensor<2x3xi32>) -> tensor<2x1xi32>
  %2 = tosa.reduce_max %x {axis = 1 : i32} : (tensor<2x3xi32>) -> tensor<2x1xi32>
  %3 = tosa.reduce_min %x {axis = 1 : i32} : (tensor<2x3xi32>) -> tensor<2x1xi32>
  return %0, %1, %2, %3 : tensor<1x3xi32>, tensor<2x1xi32>, tensor<2x1xi32>, tensor<2x1xi32>
}

// -----

// The first of equal elements wins.
func.func @main() -> (tensor<2xi32>, tensor<3xi32>) {
  %x = "tosa.const"() <{values = dense<[[1, 5, 5], [4, -2, 3]]> : tensor<2x3xi8>}> : () -> tensor<2x3xi8>
  %0 = tosa.argmax %x {axis = 1 : i32} : (tensor<2x3xi8>) -> tensor<2xi32>
  %1 = tosa.argmax %x {axis = 0 : i32} : (tensor<2x3xi8>) -> tensor<3xi32>
  return %0, %1 : tensor<2xi32>, tensor<3xi32>
}

// -----

func.func @main() -> (tensor<2x1xf32>, tensor<2x1xf32>) {
  %x = "tosa.const"() <{values = dense<[[1.5, 2.0], [3.0, -4.0]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %0 = tosa.reduce_sum %x {axis = 1 : i32} : (tensor<2x2xf32>) -> tensor<2x1xf32>
  %1 = tosa.reduce_product %x {axis = 1 : i32} : (tensor<2x2xf32>) -> tensor<2x1xf32>
  return %0, %1 : tensor<2x1xf32>, tensor<2x1xf32>
}

// -----

func.func @main() -> (tensor<3x1xi1>, tensor<3x1xi1>) {
  %x = "tosa.const"() <{values = dense<[[true, true], [true, false], [false, false]]> : tensor<3x2xi1>}> : () -> tensor<3x2xi1>
  %0 = tosa.reduce_all %x {axis = 1 : i32} : (tensor<3x2xi1>) -> tensor<3x1xi1>
  %1 = tosa.reduce_any %x {axis = 1 : i32} : (tensor<3x2xi1>) -> tensor<3x1xi1>
  return %0, %1 : tensor<3x1xi1>, tensor<3x1xi1>
}

// -----

// Only NaNs give NaN, and only infinities give infinity.
func.func @main() -> (tensor<5x1xf32>, tensor<5x1xf32>, tensor<5x1xf32>, tensor<5x1xf32>, tensor<5xi32>, tensor<5xi32>) {
  %x = "tosa.const"() <{values = dense<[[1.0, 0x7FC00000], [0x7FC00000, 0x7FC00000], [0xFF800000, 0xFF800000], [0x7F800000, 0x7F800000], [0x7FC00000, 0xFF800000]]> : tensor<5x2xf32>}> : () -> tensor<5x2xf32>
  %0 = tosa.reduce_max %x {axis = 1 : i32} : (tensor<5x2xf32>) -> tensor<5x1xf32>
  %1 = tosa.reduce_min %x {axis = 1 : i32} : (tensor<5x2xf32>) -> tensor<5x1xf32>
  %2 = tosa.reduce_max %x {axis = 1 : i32, nan_mode = IGNORE} : (tensor<5x2xf32>) -> tensor<5x1xf32>
  %3 = tosa.reduce_min %x {axis = 1 : i32, nan_mode = IGNORE} : (tensor<5x2xf32>) -> tensor<5x1xf32>
  %4 = tosa.argmax %x {axis = 1 : i32} : (tensor<5x2xf32>) -> tensor<5xi32>
  %5 = tosa.argmax %x {axis = 1 : i32, nan_mode = IGNORE} : (tensor<5x2xf32>) -> tensor<5xi32>
  return %0, %1, %2, %3, %4, %5 : tensor<5x1xf32>, tensor<5x1xf32>, tensor<5x1xf32>, tensor<5x1xf32>, tensor<5xi32>, tensor<5xi32>
}
