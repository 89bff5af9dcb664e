// RUN: stepdown-opt --split-input-file --run

func.func @division_by_zero() {
  %x = arith.constant dense<[6, 7]> : tensor<2xi32>
  %y = arith.constant dense<[3, 0]> : tensor<2xi32>
  %unused = arith.divsi %x, %y : tensor<2xi32>
  return
}

// -----

func.func @returned_poison() -> tensor<2xi8> {
  %x = arith.constant dense<[1.0, 300.0]> : tensor<2xf32>
  %empty = tensor.empty() : tensor<2xi8>
  %y = linalg.map ins(%x : tensor<2xf32>) outs(%empty : tensor<2xi8>) (%in: f32, %init: i8) {
    %int = arith.fptosi %in : f32 to i8
    %twice = arith.addi %int, %int : i8
    linalg.yield %twice : i8
  }
  return %y : tensor<2xi8>
}

// -----

func.func @index_out_of_range() -> tensor<2xi8> {
  %table = arith.constant dense<[1, 2]> : tensor<2xi8>
  %indices = arith.constant dense<[1, 2]> : tensor<2xindex>
  %y = linalg.map ins(%indices : tensor<2xindex>) outs(%table : tensor<2xi8>) (%index: index, %init: i8) {
    %entry = tensor.extract %table[%index] : tensor<2xi8>
    linalg.yield %entry : i8
  }
  return %y : tensor<2xi8>
}

// -----

func.func @slice_out_of_range() {
  %x = tensor.empty() : tensor<4xi8>
  %c3 = arith.constant 3 : index
  %y = tensor.extract_slice %x[%c3] [2] [1] : tensor<4xi8> to tensor<2xi8>
  return
}

// -----

func.func @failed_assertion() {
  %false = arith.constant false
  cf.assert %false, "sizes must match"
  return
}

// -----

func.func @contradicted_type() {
  %c3 = arith.constant 3 : index
  %x = tensor.empty(%c3) : tensor<?xi8>
  %y = tensor.cast %x : tensor<?xi8> to tensor<4xi8>
  return
}

// -----

func.func @loops_disagree() {
  %c3 = arith.constant 3 : index
  %x = tensor.empty(%c3) : tensor<?xi8>
  %y = tensor.empty() : tensor<4xi8>
  %z = linalg.copy ins(%x : tensor<?xi8>) outs(%y : tensor<4xi8>) -> tensor<4xi8>
  return
}

// -----

func.func @window_leaves_input() {
  %c2 = arith.constant 2 : index
  %x = tensor.empty(%c2) : tensor<1x?x1x1xf32>
  %window = tensor.empty() : tensor<2x1xf32>
  %y = tensor.empty() : tensor<1x2x1x1xf32>
  %z = linalg.pooling_nhwc_sum ins(%x, %window : tensor<1x?x1x1xf32>, tensor<2x1xf32>) outs(%y : tensor<1x2x1x1xf32>) -> tensor<1x2x1x1xf32>
  return
}

// -----

func.func @negative_size() {
  %size = arith.constant -1 : index
  %x = tensor.empty(%size) : tensor<?xi8>
  return
}

// -----

func.func @use_after_free() -> i8 {
  %x = memref.alloc() : memref<i8>
  memref.dealloc %x : memref<i8>
  %y = memref.load %x[] : memref<i8>
  return %y : i8
}

// -----

memref.global constant @fixed : memref<i8> = dense<1>
func.func @constant_global() {
  %x = memref.get_global @fixed : memref<i8>
  %y = arith.constant 2 : i8
  memref.store %y, %x[] : memref<i8>
  return
}

// -----

ml_program.global private mutable @state : tensor<i8>
func.func @never_stored() {
  %x = ml_program.global_load @state : tensor<i8>
  return
}

// -----

func.func @huge_splat() {
  %x = arith.constant dense<1> : tensor<100000x100000xi8>
  return
}

// -----

func.func @huge_empty() {
  %x = tensor.empty() : tensor<4611686018427387904x4xi8>
  return
}

// -----

func.func @too_many_steps() {
  %x = tensor.empty() : tensor<4000xi8>
  %y = linalg.generic {
      indexing_maps = [affine_map<(i, j, k) -> (i)>, affine_map<(i, j, k) -> (j)>, affine_map<(i, j, k) -> (k)>],
      iterator_types = ["reduction", "reduction", "parallel"]} ins(%x, %x : tensor<4000xi8>, tensor<4000xi8>) outs(%x : tensor<4000xi8>) {
  ^bb0(%a: i8, %b: i8, %c: i8):
    linalg.yield %a : i8
  } -> tensor<4000xi8>
  return
}

// -----

func.func @endless_recursion() {
  call @endless_recursion() : () -> ()
  return
}

// -----

func.func @too_wide() {
  %x = arith.constant 1 : i128
  return
}

// -----

func.func private @outside()
func.func @no_body() {
  call @outside() : () -> ()
  return
}

// -----

func.func @unknown_op() {
  "my.op"() : () -> ()
  return
}

// -----

func.func private @nothing_to_run()
