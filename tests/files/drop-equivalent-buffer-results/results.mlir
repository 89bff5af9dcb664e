// RUN: stepdown-opt --drop-equivalent-buffer-results

func.func private @inner(%x: f32, %m: memref<2xf32>, %c: i1) -> (f32 {my.a}, memref<?xf32>, memref<2xf32>, i1 {my.b}) {
  %open = memref.cast %m : memref<2xf32> to memref<?xf32>
  %true = arith.constant true
  cf.cond_br %c, ^first, ^second
^first:
  return %x, %open, %m, %c : f32, memref<?xf32>, memref<2xf32>, i1
^second:
  return %x, %open, %m, %true : f32, memref<?xf32>, memref<2xf32>, i1
}
func.func private @outer(%x: f32, %m: memref<2xf32>, %c: i1) -> memref<2xf32> {
  %r:4 = call @inner(%x, %m, %c) : (f32, memref<2xf32>, i1) -> (f32, memref<?xf32>, memref<2xf32>, i1)
  return %r#2 : memref<2xf32>
}
func.func @public_stays(%x: f32, %m: memref<2xf32>, %c: i1) -> memref<2xf32> {
  %r = call @outer(%x, %m, %c) : (f32, memref<2xf32>, i1) -> memref<2xf32>
  return %r : memref<2xf32>
}
