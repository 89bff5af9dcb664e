// RUN: stepdown-opt --split-input-file --tosa-validate
// RUN: stepdown-opt --split-input-file --tosa-attach-target=level=none --tosa-validate

func.func @rank(%v0: tensor<1x1x1x1x1x1x1xf32>) {
  %0 = tosa.abs %v0 : (tensor<1x1x1x1x1x1x1xf32>) -> tensor<1x1x1x1x1x1x1xf32>
  return
}

// -----

func.func @unranked(%v0: tensor<*xf32>) {
  %0 = tosa.abs %v0 : (tensor<*xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @dynamic(%v0: tensor<4x?xf32>) {
  %0 = tosa.abs %v0 : (tensor<4x?xf32>) -> tensor<4x?xf32>
  return
}

// -----

func.func @largest(%v0: tensor<536870911xf32>) {
  %0 = tosa.abs %v0 : (tensor<536870911xf32>) -> tensor<536870911xf32>
  return
}

// -----

func.func @too_large(%v0: tensor<536870912xf32>) {
  %0 = tosa.abs %v0 : (tensor<536870912xf32>) -> tensor<536870912xf32>
  return
}

// -----

func.func @stride(%v0: tensor<1x1x1x1xf32>) {
  %0 = tosa.max_pool2d %v0 {kernel = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 8193>} : (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>
  return
}

// -----

func.func @dilated_kernel(%v0: tensor<1x1x4098x1xf32>, %v1: tensor<1x1x2x1xf32>, %v2: tensor<1xf32>) {
  %v3 = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %v4 = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %0 = tosa.conv2d %v0, %v1, %v2, %v3, %v4 {acc_type = f32, dilation = array<i64: 1, 4097>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x1x4098x1xf32>, tensor<1x1x2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>
  return
}

// -----

func.func @transposed_kernel(%v0: tensor<1x1x1x1xf32>, %v1: tensor<1x8193x1x1xf32>, %v2: tensor<1xf32>) {
  %v3 = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %v4 = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %0 = tosa.transpose_conv2d %v0, %v1, %v2, %v3, %v4 {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x1x1x1xf32>, tensor<1x8193x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x8193x1x1xf32>
  return
}

// -----

func.func @spectrum(%v0: tensor<1x16384x2xf32>) {
  %0:2 = tosa.rfft2d %v0 : (tensor<1x16384x2xf32>) -> (tensor<1x16384x2xf32>, tensor<1x16384x2xf32>)
  return
}

// -----

func.func @scale(%v0: tensor<1x2x2x1xf32>) {
  %v1 = tosa.const_shape {values = dense<[257, 1, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %v2 = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %v3 = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.resize %v0, %v1, %v2, %v3 {mode = BILINEAR} : (tensor<1x2x2x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x258x2x1xf32>
  return
}

// -----

func.func @long_shape() {
  %v0 = tosa.const_shape {values = dense<[1, 1, 1, 1, 1, 1, 1]> : tensor<7xindex>} : () -> !tosa.shape<7>
  %0 = tosa.exp2_shape %v0 : (!tosa.shape<7>) -> !tosa.shape<7>
  return
}

// -----

func.func @long_list() {
  %0:65 = tosa.custom {operator_name = "split", domain_name = "test", implementation_attrs = ""} : () -> (
    tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>,
    tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>,
    tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>,
    tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>,
    tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>, tensor<i8>)
  return
}

// -----

func.func @nesting(%c: tensor<i1>) {
  "tosa.cond_if"(%c, %c) ({
  ^bb0(%c1: tensor<i1>):
    "tosa.cond_if"(%c1, %c1) ({
    ^bb0(%c2: tensor<i1>):
      "tosa.cond_if"(%c2, %c2) ({
      ^bb0(%c3: tensor<i1>):
        "tosa.cond_if"(%c3, %c3) ({
        ^bb0(%c4: tensor<i1>):
          "tosa.cond_if"(%c4, %c4) ({
          ^bb0(%c5: tensor<i1>):
            "tosa.cond_if"(%c5, %c5) ({
            ^bb0(%c6: tensor<i1>):
              "tosa.yield"() : () -> ()
            }, {
            ^bb0(%unused: tensor<i1>):
              "tosa.yield"() : () -> ()
            }) : (tensor<i1>, tensor<i1>) -> ()
            "tosa.yield"() : () -> ()
          }, {
          ^bb0(%unused: tensor<i1>):
            "tosa.yield"() : () -> ()
          }) : (tensor<i1>, tensor<i1>) -> ()
          "tosa.yield"() : () -> ()
        }, {
        ^bb0(%unused: tensor<i1>):
          "tosa.yield"() : () -> ()
        }) : (tensor<i1>, tensor<i1>) -> ()
        "tosa.yield"() : () -> ()
      }, {
      ^bb0(%unused: tensor<i1>):
        "tosa.yield"() : () -> ()
      }) : (tensor<i1>, tensor<i1>) -> ()
      "tosa.yield"() : () -> ()
    }, {
    ^bb0(%unused: tensor<i1>):
      "tosa.yield"() : () -> ()
    }) : (tensor<i1>, tensor<i1>) -> ()
    "tosa.yield"() : () -> ()
  }, {
  ^bb0(%unused: tensor<i1>):
    "tosa.yield"() : () -> ()
  }) : (tensor<i1>, tensor<i1>) -> ()
  return
}

// -----

tosa.variable @state : tensor<1x1x1x1x1x1x1xf32>

// -----

// Its padding has 8 entries, which MLIR 22 takes for a rank.
func.func @pad_of_rank_4(%x: tensor<1x4x4x3xf32>) -> tensor<1x6x6x3xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %by = tosa.const_shape {values = dense<[0, 0, 1, 1, 1, 1, 0, 0]> : tensor<8xindex>} : () -> !tosa.shape<8>
  %r = tosa.pad %x, %by, %zero : (tensor<1x4x4x3xf32>, !tosa.shape<8>, tensor<1xf32>) -> tensor<1x6x6x3xf32>
  return %r : tensor<1x6x6x3xf32>
}
