// RUN: stepdown-opt --split-input-file

func.func @llvm_24(%x: tensor<1x4x4x1xf32>, %m: tensor<2x3xf32>) -> (tensor<1x2x2x1xf32>, tensor<3x1xf32>) {
  %zero = tosa.const values(dense<0.0> : tensor<1xf32>) : () -> tensor<1xf32>
  %0 = tosa.avg_pool2d %x, %zero, %zero kernel([2, 2]) stride([2, 2]) pad([0, 0, 0, 0]) acc_type(f32) : (tensor<1x4x4x1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2x1xf32>
  %1 = tosa.transpose %m perms([1, 0]) : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %2 = tosa.reduce_max %1 axis(1) nan_mode<IGNORE> {layer = "last"} : (tensor<3x2xf32>) -> tensor<3x1xf32>
  %3 = tosa.clamp %2 min_val(0.0 : f32) max_val(6.0 : f32) : (tensor<3x1xf32>) -> tensor<3x1xf32>
  return %0, %3 : tensor<1x2x2x1xf32>, tensor<3x1xf32>
}

// -----
func.func @misspelled_case(%x: tensor<2xf32>) {
  %0 = tosa.maximum %x, %x nan_mode<IGNORED> : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----
func.func @no_version_has_this(%x: tensor<2xf32>) {
  %0 = tosa.abs %x axis(0) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----
func.func @long_spellings_are_mlir_22s(%x: tensor<2xf32>, %shape: !tosa<shape<2>>) {
  %0 = "tosa.maximum"(%x, %x) <{nan_mode = #tosa<nan_mode<IGNORE>>}> : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----
func.func @what_mlir_22_drops_harmlessly(%x: tensor<2xf32>) {
  %0 = tosa.maximum %x, %x {nan_mode = "PROPAGATE"} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %1 = "tosa.reverse"(%x) <{axis = 0 : i32, shift = 1 : i8}> : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----
func.func @what_mlir_22_drops_with_its_meaning(%x: tensor<2xf32>) {
  %0 = tosa.maximum %x, %x {nan_mode = "IGNORE"} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----
func.func @branches(%c: tensor<1xi1>, %x: tensor<f32>) -> tensor<f32> {
  %0 = tosa.cond_if %c -> (tensor<f32>) {
    tosa.cond_if %c {
    } else {
    }
    tosa.yield %x : tensor<f32>
  } else {
    %1 = tosa.negate %x : (tensor<f32>) -> tensor<f32>
    tosa.yield %1 : tensor<f32>
  }
  return %0 : tensor<f32>
}

// -----
func.func @mistake_within_an_old_branch(%c: tensor<i1>) {
  tosa.cond_if %c {
    tosa.oops
  } else {
  }
  return
}

// -----
func.func @counter(%step: tensor<2xi32>) {
  tosa.variable @total = dense<0> : tensor<2xi32>
  "tosa.variable"() <{name = "spare", type = tensor<3x?xf32>}> : () -> ()
  %0 = tosa.variable.read @total : tensor<2xi32>
  tosa.variable.write @total, %step : tensor<2xi32>
  return
}

// -----
func.func @lowered_by_llvm_16(%x: tensor<?xf32>, %s: f32, %buffer: memref<4xf32>) {
  %0 = tensor.expand_shape %x [[0, 1]] : tensor<?xf32> into tensor<?x4xf32>
  %1 = "linalg.fill"(%s, %x) ({
  ^bb0(%in: f32, %out: f32):
    "linalg.yield"(%in) : (f32) -> ()
  }) {operand_segment_sizes = array<i32: 1, 1>} : (f32, tensor<?xf32>) -> tensor<?xf32>
  %2 = linalg.map ins(%x : tensor<?xf32>) outs(%1 : tensor<?xf32>) (%in: f32) {
    %larger = arith.maxf %in, %s : f32
    %smaller = arith.minf %larger, %in : f32
    linalg.yield %smaller : f32
  }
  %3 = bufferization.to_tensor %buffer : memref<4xf32>
  %4 = bufferization.to_memref %3 : memref<4xf32>
  return
}

// -----
func.func @lowered_dense_layer(%a: tensor<2x3xi8>, %b: tensor<3x4xi8>, %zero: i32, %out: tensor<2x4xi32>) {
  %0 = linalg.quantized_matmul ins(%a, %b, %zero, %zero : tensor<2x3xi8>, tensor<3x4xi8>, i32, i32) outs(%out : tensor<2x4xi32>) -> tensor<2x4xi32>
  return
}
