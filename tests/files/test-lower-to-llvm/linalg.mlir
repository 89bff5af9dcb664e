// RUN: stepdown-opt --test-lower-to-llvm

func.func @clear_half(%buffer: memref<8xf32>) {
  %zero = arith.constant 0.0 : f32
  %half = memref.subview %buffer[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  linalg.fill ins(%zero : f32) outs(%half : memref<4xf32, strided<[1], offset: 4>>)
  return
}
