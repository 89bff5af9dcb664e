// RUN: stepdown-opt --split-input-file --one-shot-bufferize="bufferize-function-boundaries allow-return-allocs-from-loops"

func.func @pad(%a: tensor<?x4xf32>, %f: f32, %i: index) -> (tensor<?x7xf32>,tensor<?x7xf32>) {
  %0 = tensor.pad %a low[1, 1] high[%i, 2] { ^bb0(%x: index, %y: index): tensor.yield %f : f32 } : tensor<?x4xf32> to tensor<?x7xf32>
  %1 = tensor.pad %a low[1, 1] high[3, 2] { ^bb0(%x: index, %y: index): %k = arith.index_cast %x : index to i32 %z = arith.sitofp %k : i32 to f32 tensor.yield %z : f32 } : tensor<?x4xf32> to tensor<?x7xf32>
  return %0, %1 : tensor<?x7xf32>,tensor<?x7xf32>
}
func.func @cat(%a: tensor<?x4xf32>, %b: tensor<2x?xf32>) -> (tensor<?x?xf32>, tensor<?x?xf32>) {
  %0 = tensor.concat dim(0) %a, %b, %a : (tensor<?x4xf32>, tensor<2x?xf32>, tensor<?x4xf32>) -> tensor<?x?xf32>
  %1 = tensor.concat dim(0) %b, %b : (tensor<2x?xf32>, tensor<2x?xf32>) -> tensor<?x?xf32>
  return %0, %1 : tensor<?x?xf32>, tensor<?x?xf32>
}
func.func @misc(%a: tensor<?x4xf32>, %f: f32, %i: index, %s: tensor<1xindex>) -> (tensor<?xf32>, tensor<2x1xf32>, tensor<?xf32>,tensor<?xf32>, tensor<?x2x2xf32>, tensor<?xf32>) {
  %0 = tensor.splat %f[%i] : tensor<?xf32>
  %1 = tensor.from_elements %f, %f : tensor<2x1xf32>
  %2 = tensor.reshape %a(%s) : (tensor<?x4xf32>, tensor<1xindex>) -> tensor<?xf32>
  %3 = tensor.collapse_shape %a [[0,1]] : tensor<?x4xf32> into tensor<?xf32>
  %4 = tensor.expand_shape %a [[0],[1,2]] output_shape [%i,2,2] : tensor<?x4xf32> into tensor<?x2x2xf32>
  %5 = tensor.insert %f into %3[%i] : tensor<?xf32>
  %6 = tensor.insert %f into %0[%i] : tensor<?xf32>
  return %0,%1,%2,%3,%4,%6 : tensor<?xf32>, tensor<2x1xf32>, tensor<?xf32>,tensor<?xf32>, tensor<?x2x2xf32>, tensor<?xf32>
}

// -----

// The first branch already counts on the layout of the pad in the second.
func.func @pad_in_a_later_branch(%c: i1, %a: tensor<2xf32>, %f: f32) -> tensor<4xf32> {
  %0 = scf.if %c -> tensor<4xf32> {
    %empty = tensor.empty() : tensor<4xf32>
    scf.yield %empty : tensor<4xf32>
  } else {
    %padded = tensor.pad %a low[1] high[1] { ^bb0(%i: index): tensor.yield %f : f32 } : tensor<2xf32> to tensor<4xf32>
    scf.yield %padded : tensor<4xf32>
  }
  return %0 : tensor<4xf32>
}
