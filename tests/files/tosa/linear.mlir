// RUN: stepdown-opt --split-input-file

func.func @one_quantized(%a: tensor<*x!quant.uniform<i8:f32, 0.5>>, %b: tensor<*xi8>, %c: tensor<1xi8>, %d: tensor<1xi8>) {
  %0 = tosa.matmul %a, %b, %c, %d
    : (tensor<*x!quant.uniform<i8:f32, 0.5>>, tensor<*xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<*xi32>
  return
}

// -----

func.func @other_widths(%a: tensor<*x!quant.uniform<i8:f32, 0.5>>, %b: tensor<*x!quant.uniform<i16:f32, 0.5>>, %c: tensor<1xi8>, %d: tensor<1xi16>) {
  %0 = tosa.matmul %a, %b, %c, %d
    : (tensor<*x!quant.uniform<i8:f32, 0.5>>, tensor<*x!quant.uniform<i16:f32, 0.5>>, tensor<1xi8>, tensor<1xi16>) -> tensor<*xi32>
  return
}

// -----

func.func @rank_2(%a: tensor<2x3xf32>, %b: tensor<3x4xf32>, %c: tensor<1xf32>, %d: tensor<1xf32>) {
  %0 = tosa.matmul %a, %b, %c, %d
    : (tensor<2x3xf32>, tensor<3x4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @other_depths(%a: tensor<1x2x32xf8E5M2>, %b: tensor<*xf8E8M0FNU>, %c: tensor<1x2x64xf8E5M2>, %d: tensor<*xf8E8M0FNU>) {
  %0 = tosa.matmul_t_block_scaled %a, %b, %c, %d {block_size = BLOCK_SIZE_32}
    : (tensor<1x2x32xf8E5M2>, tensor<*xf8E8M0FNU>, tensor<1x2x64xf8E5M2>, tensor<*xf8E8M0FNU>) -> tensor<*xf32>
  return
}

// -----

func.func @other_batches(%a: tensor<3x2x32xf8E5M2>, %b: tensor<*xf8E8M0FNU>, %c: tensor<2x2x32xf8E5M2>, %d: tensor<*xf8E8M0FNU>) {
  %0 = tosa.matmul_t_block_scaled %a, %b, %c, %d {block_size = BLOCK_SIZE_32}
    : (tensor<3x2x32xf8E5M2>, tensor<*xf8E8M0FNU>, tensor<2x2x32xf8E5M2>, tensor<*xf8E8M0FNU>) -> tensor<*xf32>
  return
}

// -----

func.func @wrong_product(%a: tensor<1x2x32xf8E5M2>, %b: tensor<*xf8E8M0FNU>, %c: tensor<1x4x32xf8E5M2>, %d: tensor<*xf8E8M0FNU>) {
  %0 = tosa.matmul_t_block_scaled %a, %b, %c, %d {block_size = BLOCK_SIZE_32}
    : (tensor<1x2x32xf8E5M2>, tensor<*xf8E8M0FNU>, tensor<1x4x32xf8E5M2>, tensor<*xf8E8M0FNU>) -> tensor<1x4x2xf32>
  return
}

// -----

func.func @odd_width(%a: tensor<1x2x6xf32>, %b: tensor<1x2x6xf32>) {
  %0:2 = tosa.fft2d %a, %b {inverse = false}
    : (tensor<1x2x6xf32>, tensor<1x2x6xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return
}

// -----

func.func @parts_differ(%a: tensor<1x2x4xf32>, %b: tensor<1x4x4xf32>) {
  %0:2 = tosa.fft2d %a, %b {inverse = false}
    : (tensor<1x2x4xf32>, tensor<1x4x4xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return
}

// -----

func.func @integers(%a: tensor<*xi32>) {
  %0:2 = tosa.rfft2d %a : (tensor<*xi32>) -> (tensor<*xi32>, tensor<*xi32>)
  return
}

// -----

func.func @all_columns(%a: tensor<1x2x8xf32>) {
  %0:2 = tosa.rfft2d %a : (tensor<1x2x8xf32>) -> (tensor<1x2x8xf32>, tensor<1x2x8xf32>)
  return
}
