// RUN: stepdown-opt --split-input-file

func.func @no_iterators(%a: tensor<2xf32>, %out: tensor<2xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>]} ins(%a : tensor<2xf32>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<2xf32>
  return
}

// -----

func.func @unknown_iterator(%a: tensor<2xf32>, %out: tensor<2xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["window"]} ins(%a : tensor<2xf32>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<2xf32>
  return
}

// -----

func.func @result_missing(%a: tensor<2xf32>, %out: tensor<2xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<2xf32>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @result_unlike_init(%a: tensor<2xf32>, %out: tensor<2xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<2xf32>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<?xf32>
  return
}

// -----

func.func @tensor_and_memref(%a: tensor<2xf32>, %out: memref<2xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<2xf32>) outs(%out : memref<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @too_few_maps(%a: tensor<2xf32>, %out: tensor<2xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<2xf32>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<2xf32>
  return
}

// -----

func.func @map_with_symbol(%a: tensor<2xf32>, %out: tensor<2xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i)[s] -> (i)>, affine_map<(i)[s] -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<2xf32>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<2xf32>
  return
}

// -----

func.func @too_few_loops(%a: tensor<2xf32>, %out: tensor<2xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (j)>], iterator_types = ["parallel"]} ins(%a : tensor<2xf32>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<2xf32>
  return
}

// -----

func.func @map_of_other_rank(%a: tensor<2x2xf32>, %out: tensor<2xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<2x2xf32>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<2xf32>
  return
}

// -----

func.func @loop_without_range(%a: tensor<2xf32>, %out: tensor<2xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "parallel"]} ins(%a : tensor<2xf32>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<2xf32>
  return
}

// -----

func.func @sizes_disagree(%a: tensor<2xf32>, %out: tensor<3xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<2xf32>) outs(%out : tensor<3xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<3xf32>
  return
}

// -----

func.func @past_the_end(%a: tensor<2xf32>, %out: tensor<2xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<2xf32>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<2xf32>
  return
}

// -----

func.func @before_the_start(%a: tensor<2xf32>, %out: tensor<2xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i - 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<2xf32>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<2xf32>
  return
}

// -----

func.func @no_body(%a: tensor<2xf32>, %out: tensor<2xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<2xf32>) outs(%out : tensor<2xf32>) {
  } -> tensor<2xf32>
  return
}

// -----

func.func @too_few_arguments(%a: tensor<2xf32>, %out: tensor<2xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<2xf32>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  } -> tensor<2xf32>
  return
}

// -----

func.func @argument_type(%a: tensor<2xf32>, %out: tensor<2xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<2xf32>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: f32, %y: f16):
    linalg.yield %x : f32
  } -> tensor<2xf32>
  return
}

// -----

func.func @yields_nothing(%a: tensor<2xf32>, %out: tensor<2xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<2xf32>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield
  } -> tensor<2xf32>
  return
}

// -----

func.func @yields_other_type(%a: tensor<2xi8>, %out: tensor<2xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<2xi8>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: i8, %y: f32):
    linalg.yield %x : i8
  } -> tensor<2xf32>
  return
}

// -----

func.func @index_past_loops(%a: tensor<2xf32>, %out: tensor<2xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<2xf32>) outs(%out : tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    %i = linalg.index 1 : index
    linalg.yield %x : f32
  } -> tensor<2xf32>
  return
}

// -----

func.func @index_outside() {
  %i = linalg.index 0 : index
  return
}

// -----

func.func @operand_missing(%a: tensor<2x2xf32>, %out: tensor<2x2xf32>) {
  %0 = linalg.matmul ins(%a : tensor<2x2xf32>) outs(%out : tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @product_of_indices(%a: tensor<2x2xindex>, %b: tensor<2x2xindex>, %out: tensor<2x2xindex>) {
  %0 = linalg.matmul ins(%a, %b : tensor<2x2xindex>, tensor<2x2xindex>) outs(%out : tensor<2x2xindex>) -> tensor<2x2xindex>
  return
}

// -----

func.func @unsigned_floats(%a: tensor<1x4x4x2xf32>, %b: tensor<2x2xf32>, %out: tensor<1x3x3x2xf32>) {
  %0 = linalg.pooling_nhwc_max_unsigned ins(%a, %b : tensor<1x4x4x2xf32>, tensor<2x2xf32>) outs(%out : tensor<1x3x3x2xf32>) -> tensor<1x3x3x2xf32>
  return
}

// -----

func.func @fill_with_other_type(%a: f16, %out: tensor<2x2xf32>) {
  %0 = linalg.fill ins(%a : f16) outs(%out : tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @zero_stride(%a: tensor<1x4x4x2xf32>, %b: tensor<2x2xf32>, %out: tensor<1x3x3x2xf32>) {
  %0 = linalg.pooling_nhwc_sum {strides = dense<0> : tensor<2xi64>} ins(%a, %b : tensor<1x4x4x2xf32>, tensor<2x2xf32>) outs(%out : tensor<1x3x3x2xf32>) -> tensor<1x3x3x2xf32>
  return
}

// -----

func.func @three_strides(%a: tensor<1x4x4x2xf32>, %b: tensor<2x2xf32>, %out: tensor<1x3x3x2xf32>) {
  %0 = linalg.pooling_nhwc_sum {strides = dense<1> : tensor<3xi64>} ins(%a, %b : tensor<1x4x4x2xf32>, tensor<2x2xf32>) outs(%out : tensor<1x3x3x2xf32>) -> tensor<1x3x3x2xf32>
  return
}

// -----

// MLIR 22: trusts the cache
func.func @stale_cache(%a: tensor<1x4x4x2xf32>, %b: tensor<2x2xf32>, %out: tensor<1x3x3x2xf32>) {
  %0 = linalg.pooling_nhwc_sum {linalg.memoized_indexing_maps = [affine_map<(i) -> (i)>]} ins(%a, %b : tensor<1x4x4x2xf32>, tensor<2x2xf32>) outs(%out : tensor<1x3x3x2xf32>) -> tensor<1x3x3x2xf32>
  return
}

// -----

func.func @input_with_foreign_loop(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>, %out: tensor<2x2xf32>) {
  %0 = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, n)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%a, %b : tensor<2x2xf32>, tensor<2x2xf32>) outs(%out : tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @broadcast_without_reduction(%a: tensor<2xf32>, %b: tensor<2x2xf32>, %out: tensor<2x2xf32>) {
  %0 = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%a, %b : tensor<2xf32>, tensor<2x2xf32>) outs(%out : tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @batch_not_first(%a: tensor<2x2x2xf32>, %b: tensor<2x2x2xf32>, %out: tensor<2x2x2xf32>) {
  %0 = linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (m, b, k)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (b, m, n)>] ins(%a, %b : tensor<2x2x2xf32>, tensor<2x2x2xf32>) outs(%out : tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  return
}

// -----

func.func @output_transposed(%a: tensor<2x2x2xf32>, %b: tensor<2x2x2xf32>, %out: tensor<2x2x2xf32>) {
  %0 = linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (b, n, m)>] ins(%a, %b : tensor<2x2x2xf32>, tensor<2x2x2xf32>) outs(%out : tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  return
}

// -----

func.func @two_maps(%a: tensor<2x2x2xf32>, %b: tensor<2x2x2xf32>, %out: tensor<2x2x2xf32>) {
  %0 = linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>, affine_map<(b, m, n, k) -> (b, k, n)>] ins(%a, %b : tensor<2x2x2xf32>, tensor<2x2x2xf32>) outs(%out : tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  return
}

// -----

func.func @body_is_no_product(%a: tensor<2x2xf32>) {
  %0 = "linalg.matmul"(%a, %a, %a) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %z: f32):
    %r = arith.addf %x, %z : f32
    linalg.yield %r : f32
  }) : (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @map_shapes_differ(%in0: tensor<2xf32>, %out0: tensor<?xf32>) {
  %0 = linalg.map { math.exp } ins(%in0 : tensor<2xf32>) outs(%out0 : tensor<?xf32>)
  return
}

// -----

func.func @unsorted_dimensions(%in0: tensor<2x2xf32>, %out0: tensor<f32>) {
  %0 = linalg.reduce { arith.addf } ins(%in0 : tensor<2x2xf32>) outs(%out0 : tensor<f32>) dimensions = [1, 0]
  return
}

// -----

func.func @dimension_past_rank(%in0: tensor<2x2xf32>, %out0: tensor<2xf32>) {
  %0 = linalg.reduce { arith.addf } ins(%in0 : tensor<2x2xf32>) outs(%out0 : tensor<2xf32>) dimensions = [2]
  return
}

// -----

func.func @init_keeps_wrong_axis(%in0: tensor<2x3xf32>, %out0: tensor<3xf32>) {
  %0 = linalg.reduce { arith.addf } ins(%in0 : tensor<2x3xf32>) outs(%out0 : tensor<3xf32>) dimensions = [1]
  return
}

// -----

func.func @init_missing(%in0: tensor<2x2xf32>, %in1: tensor<2x2xf32>, %out0: tensor<2xf32>) {
  %0 = linalg.reduce { arith.addf } ins(%in0, %in1 : tensor<2x2xf32>, tensor<2x2xf32>) outs(%out0 : tensor<2xf32>) dimensions = [1]
  return
}

// -----

func.func @no_permutation(%in0: tensor<2x2xf32>, %out0: tensor<2x2xf32>) {
  %0 = linalg.transpose ins(%in0 : tensor<2x2xf32>) outs(%out0 : tensor<2x2xf32>) permutation = [1, 1]
  return
}

// -----

func.func @init_not_permuted(%in0: tensor<2x3xf32>, %out0: tensor<2x3xf32>) {
  %0 = linalg.transpose ins(%in0 : tensor<2x3xf32>) outs(%out0 : tensor<2x3xf32>) permutation = [1, 0]
  return
}

// -----

func.func @broadcast_stretches(%in0: tensor<1xf32>, %out0: tensor<4x2xf32>) {
  %0 = linalg.broadcast ins(%in0 : tensor<1xf32>) outs(%out0 : tensor<4x2xf32>) dimensions = [1]
  return
}

// -----

// MLIR 22: accepts it, and prints what it cannot read back.
func.func @body_for_a_type_that_has_none(%m: memref<2xi8>) {
  "linalg.powf"(%m, %m, %m) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%a: i8, %b: i8, %c: i8):
    linalg.yield %a : i8
  }) : (memref<2xi8>, memref<2xi8>, memref<2xi8>) -> ()
  return
}
