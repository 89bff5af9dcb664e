// RUN: stepdown-opt
// RUN: stepdown-opt --mlir-print-op-generic

func.func @create(%n: index, %x: f32) {
  %0 = tensor.empty(%n) : tensor<2x?xf32>
  %1 = tensor.splat %x : tensor<4xf32>
  %2 = tensor.splat %x[%n] : tensor<?xf32>
  %3 = tensor.from_elements %x, %x : tensor<2x1xf32>
  %4 = tensor.from_elements : tensor<0xf32>
  %5 = tensor.generate %n {
  ^bb0(%i: index):
    tensor.yield %i : index
  } {my.note} : tensor<?xindex>
  %6 = tensor.generate {
    tensor.yield %x : f32
  } : tensor<f32>
  return
}

func.func @elements(%t: tensor<2x?xf32>, %i: index) {
  %0 = tensor.extract %t[%i, %i] : tensor<2x?xf32>
  %1 = tensor.insert %0 into %t[%i, %i] : tensor<2x?xf32>
  %2 = tensor.bitcast %t : tensor<2x?xf32> to tensor<2x?xui32>
  return
}

func.func @parts(%t: tensor<4x?xf32>, %i: index, %x: f32) {
  %0 = tensor.extract_slice %t[1, %i] [1, %i] [1, 2] : tensor<4x?xf32> to tensor<?xf32>
  %1 = tensor.insert_slice %0 into %t[%i, 0] [1, %i] [1, %i] : tensor<?xf32> into tensor<4x?xf32>
  %2 = tensor.concat dim(0) %t, %1 : (tensor<4x?xf32>, tensor<4x?xf32>) -> tensor<8x?xf32>
  %3 = tensor.pad %t nofold low[1, %i] high[2, 0] {
  ^bb0(%row: index, %column: index):
    tensor.yield %x : f32
  } : tensor<4x?xf32> to tensor<7x?xf32>
  return
}

func.func @shape(%t: tensor<4x?xf32>, %one: tensor<1x1xf32>, %sizes: tensor<3xi32>, %i: index) {
  %0 = tensor.dim {my.note} %t, %i : tensor<4x?xf32>
  %1 = tensor.rank %t : tensor<4x?xf32>
  %2 = tensor.cast %t : tensor<4x?xf32> to tensor<*xf32>
  %3 = tensor.reshape %2(%sizes) : (tensor<*xf32>, tensor<3xi32>) -> tensor<?x?x2xf32>
  %4 = tensor.collapse_shape %one [] : tensor<1x1xf32> into tensor<f32>
  %5 = tensor.expand_shape %t [[0, 1], [2]] output_shape [2, 2, %i] : tensor<4x?xf32> into tensor<2x2x?xf32>
  return
}
