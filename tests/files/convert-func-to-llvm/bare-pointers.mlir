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
