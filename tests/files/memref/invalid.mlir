// RUN: stepdown-opt --split-input-file

memref.global @dynamic : memref<?xf32>

// -----

memref.global @too_few_elements : memref<3xi32> = dense<[1, 2]>

// -----

memref.global "hidden" @odd_visibility : memref<f32>

// -----

"memref.global"() <{sym_name = "other_element", type = memref<2xf32>, initial_value = dense<1> : tensor<2xi32>}> : () -> ()

// -----

func.func @global_in_function() {
  memref.global @inner : memref<f32>
  return
}

// -----

func.func @unknown_global() {
  %0 = memref.get_global @missing : memref<f32>
  return
}

// -----

func.func @function_as_global() {
  %0 = memref.get_global @function_as_global : memref<f32>
  return
}

// -----

memref.global @pair : memref<2xf32>
func.func @global_of_other_type() {
  %0 = memref.get_global @pair : memref<3xf32>
  return
}

// -----

func.func @alloc_without_size() {
  %0 = memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @alloc_without_offset() {
  %0 = memref.alloc() : memref<2xf32, strided<[1], offset: ?>>
  return
}

// -----

func.func @odd_alignment() {
  %0 = memref.alloc() {alignment = 24 : i64} : memref<2xf32>
  return
}

// -----

func.func @load_without_index(%b: memref<2xf32>) {
  %0 = memref.load %b[] : memref<2xf32>
  return
}

// -----

func.func @store_without_index(%b: memref<2xf32>, %x: f32) {
  memref.store %x, %b[] : memref<2xf32>
  return
}

// -----

func.func @copy_to_longer(%a: memref<2xf32>, %b: memref<3xf32>) {
  memref.copy %a, %b : memref<2xf32> to memref<3xf32>
  return
}

// -----

func.func @cast_between_unranked(%b: memref<*xf32>) {
  %0 = memref.cast %b : memref<*xf32> to memref<*xf32>
  return
}

// -----

func.func @cast_to_other_space(%b: memref<2xf32>) {
  %0 = memref.cast %b : memref<2xf32> to memref<2xf32, 1>
  return
}

// -----

func.func @cast_to_other_stride(%b: memref<2xf32>) {
  %0 = memref.cast %b : memref<2xf32> to memref<2xf32, strided<[2]>>
  return
}

// -----

func.func @reshape_with_gaps(%b: memref<2xf32, strided<[2]>>, %s: memref<1xindex>) {
  %0 = memref.reshape %b(%s) : (memref<2xf32, strided<[2]>>, memref<1xindex>) -> memref<?xf32>
  return
}

// -----

func.func @collapse_over_gaps(%b: memref<2x2xf32, strided<[5, 1]>>) {
  %0 = memref.collapse_shape %b [[0, 1]] : memref<2x2xf32, strided<[5, 1]>> into memref<4xf32, strided<[1]>>
  return
}

// -----

func.func @collapse_away_long_axis(%b: memref<2xf32>) {
  %0 = memref.collapse_shape %b [] : memref<2xf32> into memref<f32>
  return
}

// -----

func.func @expand_invents_layout(%b: memref<4xf32>) {
  %0 = memref.expand_shape %b [[0, 1]] output_shape [2, 2] : memref<4xf32> into memref<2x2xf32, strided<[4, 1]>>
  return
}

// -----

func.func @expand_loses_layout(%b: memref<4xf32, strided<[3]>>) {
  %0 = memref.expand_shape %b [[0, 1]] output_shape [2, 2] : memref<4xf32, strided<[3]>> into memref<2x2xf32>
  return
}

// -----

func.func @expand_to_other_sizes(%b: memref<4xf32>) {
  %0 = memref.expand_shape %b [[0, 1]] output_shape [1, 4] : memref<4xf32> into memref<2x2xf32>
  return
}

// -----

func.func @subview_loses_offset(%b: memref<4xf32>) {
  %0 = memref.subview %b[1] [2] [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @subview_of_other_size(%b: memref<4xf32>) {
  %0 = memref.subview %b[0] [2] [1] : memref<4xf32> to memref<3xf32>
  return
}

// -----

func.func @subview_of_tiles(%b: memref<4xf32, affine_map<(i) -> (i floordiv 2)>>) {
  %0 = memref.subview %b[0] [2] [1] : memref<4xf32, affine_map<(i) -> (i floordiv 2)>> to memref<2xf32>
  return
}

// -----

func.func @metadata_lacks_stride(%m: memref<8xf32>) {
  %0:3 = memref.extract_strided_metadata %m : memref<8xf32> -> memref<f32>, index, index
  return
}

// -----

func.func @other_offset(%m: memref<8xf32>) {
  %0 = memref.reinterpret_cast %m to offset: [1], sizes: [4], strides: [1] : memref<8xf32> to memref<4xf32>
  return
}

// -----

func.func @other_element(%m: memref<8xf32>) {
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : memref<8xf32> to memref<4xi32>
  return
}

// -----

func.func @stack_lacks_size(%m: memref<8xf32>) {
  %0 = memref.alloca() : memref<?xf32>
  return
}

// -----

func.func @scope_lacks_result(%m: memref<8xf32>) {
  %0 = memref.alloca_scope -> f32 {
    memref.alloca_scope.return
  }
  return
}
