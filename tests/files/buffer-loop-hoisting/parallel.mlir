// RUN: stepdown-opt --buffer-loop-hoisting

func.func @each_turn_keeps_its_buffer(%n: index, %x: f32, %k: i32) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    %t = memref.alloc() : memref<f32>
    memref.store %x, %t[] : memref<f32>
  }
  affine.parallel (%i) = (0) to (4) {
    %t = memref.alloc() : memref<f32>
    memref.store %x, %t[] : memref<f32>
  }
  return
}
