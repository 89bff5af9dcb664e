// RUN: stepdown-opt --split-input-file --convert-func-to-llvm='use-bare-ptr-memref-call-conv index-bitwidth=32'

func.func private @known(memref<2xf32, strided<[4], offset: 1>>) -> (memref<f32>, index)
func.func private @unknown(memref<?xf32>)

func.func @caller(%buffer: memref<2xf32, strided<[4], offset: 1>>) -> memref<f32> {
  %0:2 = call @known(%buffer) : (memref<2xf32, strided<[4], offset: 1>>) -> (memref<f32>, index)
  return %0#0 : memref<f32>
}

// -----

func.func @aligned() -> memref<4xf32> {
  %0 = memref.alloc() {alignment = 64} : memref<4xf32>
  return %0 : memref<4xf32>
}

// -----

memref.global "private" constant @weights : memref<2xf32> = dense<[1.0, 2.0]>

func.func @global_or_argument(%which: i1, %given: memref<2xf32>) -> memref<2xf32> {
  %0 = memref.get_global @weights : memref<2xf32>
  %1 = arith.select %which, %0, %given : memref<2xf32>
  return %1 : memref<2xf32>
}

// -----

func.func @aligned_view_by_a_branch() -> memref<2x2xf32> {
  %0 = memref.alloc() {alignment = 64} : memref<4xf32>
  %1 = memref.expand_shape %0 [[0, 1]] output_shape [2, 2] : memref<4xf32> into memref<2x2xf32>
  cf.br ^end(%1 : memref<2x2xf32>)
^end(%2: memref<2x2xf32>):
  return %2 : memref<2x2xf32>
}
