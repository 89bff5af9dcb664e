// RUN: stepdown-opt --split-input-file

func.func @empty_without_size() {
  %0 = tensor.empty() : tensor<?xf32>
  return
}

// -----

func.func @splat_with_spare_size(%x: f32, %n: index) {
  %0 = tensor.splat %x[%n] : tensor<2xf32>
  return
}

// -----

func.func @too_few_elements(%x: f32) {
  %0 = tensor.from_elements %x, %x : tensor<3xf32>
  return
}

// -----

func.func @generate_without_indices(%x: f32) {
  %0 = tensor.generate {
    tensor.yield %x : f32
  } : tensor<2xf32>
  return
}

// -----

func.func @generate_of_other_type(%x: f32) {
  %0 = tensor.generate {
    tensor.yield %x : f32
  } : tensor<f16>
  return
}

// -----

func.func @generate_without_yield() {
  %0 = tensor.generate {
    %1 = tensor.empty() : tensor<f32>
  } : tensor<f32>
  return
}

// -----

func.func @stray_yield(%x: f32) {
  tensor.yield %x : f32
}

// -----

func.func @extract_with_one_index(%t: tensor<2x2xf32>, %i: index) {
  %0 = tensor.extract %t[%i] : tensor<2x2xf32>
  return
}

// -----

func.func @insert_with_spare_index(%t: tensor<f32>, %x: f32, %i: index) {
  %0 = tensor.insert %x into %t[%i] : tensor<f32>
  return
}

// -----

func.func @bitcast_to_fewer_bits(%t: tensor<2xf32>) {
  %0 = tensor.bitcast %t : tensor<2xf32> to tensor<2xi16>
  return
}

// -----

func.func @cast_to_other_rank(%t: tensor<2xf32>) {
  %0 = tensor.cast %t : tensor<2xf32> to tensor<?x?xf32>
  return
}

// -----

func.func @cast_to_other_element(%t: tensor<2xf32>) {
  %0 = tensor.cast %t : tensor<2xf32> to tensor<2xi32>
  return
}

// -----

func.func @reshape_with_short_shape(%t: tensor<6xf32>, %s: tensor<1xindex>) {
  %0 = tensor.reshape %t(%s) : (tensor<6xf32>, tensor<1xindex>) -> tensor<2x3xf32>
  return
}

// -----

func.func @reshape_that_grows(%t: tensor<6xf32>, %s: tensor<2xindex>) {
  %0 = tensor.reshape %t(%s) : (tensor<6xf32>, tensor<2xindex>) -> tensor<3x3xf32>
  return
}

// -----

func.func @too_few_groups(%t: tensor<2x3xf32>) {
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xf32> into tensor<6x1xf32>
  return
}

// -----

func.func @groups_out_of_order(%t: tensor<2x3xf32>) {
  %0 = tensor.collapse_shape %t [[1, 0]] : tensor<2x3xf32> into tensor<6xf32>
  return
}

// -----

func.func @empty_group(%t: tensor<2x3xf32>) {
  %0 = tensor.collapse_shape %t [[], [0, 1]] : tensor<2x3xf32> into tensor<1x6xf32>
  return
}

// -----

func.func @wrong_product(%t: tensor<7xf32>) {
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [2, 3] : tensor<7xf32> into tensor<2x3xf32>
  return
}

// -----

func.func @short_output_shape(%t: tensor<6xf32>) {
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [6] : tensor<6xf32> into tensor<2x3xf32>
  return
}

// -----

func.func @window_of_other_rank(%t: tensor<4x4xf32>) {
  %0 = tensor.extract_slice %t[0] [2] [1] : tensor<4x4xf32> to tensor<2xf32>
  return
}

// -----

func.func @negative_offset(%t: tensor<4xf32>) {
  %0 = tensor.extract_slice %t[-1] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return
}

// -----

func.func @slice_drops_long_axis(%t: tensor<4x4xf32>) {
  %0 = tensor.extract_slice %t[0, 0] [2, 3] [1, 1] : tensor<4x4xf32> to tensor<3xf32>
  return
}

// -----

func.func @slice_starts_outside(%t: tensor<4xf32>) {
  %0 = tensor.extract_slice %t[5] [1] [1] : tensor<4xf32> to tensor<1xf32>
  return
}

// -----

func.func @insert_ends_outside(%t: tensor<4xf32>, %p: tensor<2xf32>) {
  %0 = tensor.insert_slice %p into %t[1] [2] [3] : tensor<2xf32> into tensor<4xf32>
  return
}

// -----

func.func @concat_of_nothing() {
  %0 = tensor.concat dim(0) : () -> tensor<0xf32>
  return
}

// -----

func.func @concat_past_rank(%t: tensor<2xf32>) {
  %0 = tensor.concat dim(3) %t, %t : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @concat_that_is_ragged(%a: tensor<1x2xf32>, %b: tensor<1x3xf32>) {
  %0 = tensor.concat dim(0) %a, %b : (tensor<1x2xf32>, tensor<1x3xf32>) -> tensor<2x?xf32>
  return
}

// -----

func.func @concat_with_wrong_sum(%t: tensor<2xf32>) {
  %0 = tensor.concat dim(0) %t, %t : (tensor<2xf32>, tensor<2xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @pad_with_wrong_sum(%t: tensor<2xf32>, %x: f32) {
  %0 = tensor.pad %t low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<4xf32>
  return
}

// -----

func.func @pad_to_other_rank(%t: tensor<2xf32>, %x: f32) {
  %0 = tensor.pad %t low[0] high[0] {
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<f32>
  return
}
