// RUN: stepdown-opt --split-input-file --pass-pipeline='builtin.module(func.func(tosa-to-linalg))'

func.func @nearest_integers(%a: tensor<?x3x4x2xi8>) -> tensor<?x5x10x2xi8> {
  %b = tosa.const_shape {values = dense<[2, 1, 3, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c = tosa.const_shape {values = dense<[-1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %d = tosa.const_shape {values = dense<[-1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %a, %b, %c, %d {mode = NEAREST_NEIGHBOR} : (tensor<?x3x4x2xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<?x5x10x2xi8>
  return %r : tensor<?x5x10x2xi8>
}

// -----

func.func @nearest_floats(%a: tensor<1x1x4x2xf16>) -> tensor<1x1x10x2xf16> {
  %b = tosa.const_shape {values = dense<[2, 1, 3, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %d = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %a, %b, %c, %d {mode = NEAREST_NEIGHBOR} : (tensor<1x1x4x2xf16>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x10x2xf16>
  return %r : tensor<1x1x10x2xf16>
}

// -----

func.func @bilinear_floats(%a: tensor<1x3x4x2xf32>) -> tensor<1x5x10x2xf32> {
  %b = tosa.const_shape {values = dense<[2, 1, 3, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %d = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %a, %b, %c, %d {mode = BILINEAR} : (tensor<1x3x4x2xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x5x10x2xf32>
  return %r : tensor<1x5x10x2xf32>
}

// -----

func.func @bilinear_integers(%a: tensor<1x3x4x2xi16>) -> tensor<1x5x10x2xi48> {
  %b = tosa.const_shape {values = dense<[2, 1, 3, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %d = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %a, %b, %c, %d {mode = BILINEAR} : (tensor<1x3x4x2xi16>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x5x10x2xi48>
  return %r : tensor<1x5x10x2xi48>
}

// -----

func.func @bilinear_integers_before_the_edge(%a: tensor<1x3x4x2xi8>) -> tensor<1x5x10x2xi32> {
  %b = tosa.const_shape {values = dense<[2, 1, 3, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c = tosa.const_shape {values = dense<[-1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %d = tosa.const_shape {values = dense<[-1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %a, %b, %c, %d {mode = BILINEAR} : (tensor<1x3x4x2xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x5x10x2xi32>
  return %r : tensor<1x5x10x2xi32>
}

// -----

func.func @one_column(%a: tensor<?x3x1x2xi8>) -> tensor<?x5x3x2xi32> {
  %b = tosa.const_shape {values = dense<[2, 1, 3, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %d = tosa.const_shape {values = dense<[0, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %a, %b, %c, %d {mode = BILINEAR} : (tensor<?x3x1x2xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<?x5x3x2xi32>
  return %r : tensor<?x5x3x2xi32>
}

// -----

func.func @one_pixel_scaled(%a: tensor<?x1x1x?xi8>) -> tensor<?x1x1x?xi32> {
  %b = tosa.const_shape {values = dense<[2, 1, 3, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %d = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %a, %b, %c, %d {mode = BILINEAR} : (tensor<?x1x1x?xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<?x1x1x?xi32>
  return %r : tensor<?x1x1x?xi32>
}

// -----

func.func @one_pixel_repeated(%a: tensor<?x1x1x?xf32>) -> tensor<?x3x3x?xf32> {
  %b = tosa.const_shape {values = dense<[2, 1, 3, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %d = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %a, %b, %c, %d {mode = BILINEAR} : (tensor<?x1x1x?xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<?x3x3x?xf32>
  return %r : tensor<?x3x3x?xf32>
}

// -----

func.func @bilinear_floats_before_the_edge(%a: tensor<1x3x4x2xf32>) -> tensor<1x5x10x2xf32> {
  %b = tosa.const_shape {values = dense<[2, 1, 3, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %c = tosa.const_shape {values = dense<[-1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %a, %b, %c, %c {mode = BILINEAR} : (tensor<1x3x4x2xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x5x10x2xf32>
  return %r : tensor<1x5x10x2xf32>
}
