// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic --mlir-print-local-scope

func.func @row_sums(%a: tensor<2x?xf32>, %out: tensor<2xf32>) {
  %0 = linalg.generic {doc = "sums", library_call = "sum", indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} ins(%a : tensor<2x?xf32>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    %sum = arith.addf %x, %y : f32
    linalg.yield %sum : f32
  } -> tensor<2xf32>
  return
}

// -----

func.func @scalar_input_and_index(%a: f32, %out: memref<2xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> ()>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : f32) outs(%out : memref<2xf32>) attrs = {tag = 1} {
  ^bb0(%x: f32, %y: f32):
    %i = linalg.index 0 : index
    linalg.yield %x : f32
  }
  return
}

// -----

// MLIR 22: crashes
func.func @iterators_as_attributes(%a: tensor<2xf32>, %out: tensor<2xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = [#linalg.iterator_type<parallel>]} ins(%a : tensor<2xf32>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<2xf32>
  return
}

// -----

func.func @short_map(%in0: tensor<2xi32>, %in1: tensor<2xi32>, %out0: tensor<2xi32>) {
  %0 = linalg.map { arith.addi } ins(%in0, %in1 : tensor<2xi32>, tensor<2xi32>) outs(%out0 : tensor<2xi32>)
  return
}

// -----

func.func @long_map(%in0: tensor<2xf32>, %in1: tensor<2xf32>, %out0: tensor<2xf32>) {
  %0 = linalg.map ins(%in0, %in1 : tensor<2xf32>, tensor<2xf32>) outs(%out0 : tensor<2xf32>) (%x: f32, %y: f32, %z: f32) {
    %d = arith.subf %y, %x : f32
    linalg.yield %d : f32
  }
  return
}

// -----

func.func @short_reduce(%in0: tensor<2x3xf32>, %out0: tensor<2xf32>) {
  %0 = linalg.reduce { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%in0 : tensor<2x3xf32>) outs(%out0 : tensor<2xf32>) dimensions = [1]
  return
}

// -----

func.func @two_reductions(%in0: tensor<2x3xf32>, %in1: tensor<2x3xf32>, %out0: tensor<f32>, %out1: tensor<f32>) {
  %0:2 = linalg.reduce ins(%in0, %in1 : tensor<2x3xf32>, tensor<2x3xf32>) outs(%out0, %out1 : tensor<f32>, tensor<f32>) dimensions = [0, 1] (%a: f32, %b: f32, %x: f32, %y: f32) {
    linalg.yield %b, %a : f32, f32
  }
  return
}

// -----

func.func @transpose(%in0: tensor<2x3x?xf32>, %out0: tensor<3x?x2xf32>) {
  %0 = linalg.transpose ins(%in0 : tensor<2x3x?xf32>) outs(%out0 : tensor<3x?x2xf32>) permutation = [1, 2, 0] {tag}
  return
}

// -----

func.func @broadcast(%in0: memref<3xf32>, %out0: memref<2x3x4xf32>) {
  linalg.broadcast ins(%in0 : memref<3xf32>) outs(%out0 : memref<2x3x4xf32>) dimensions = [0, 2]
  return
}
