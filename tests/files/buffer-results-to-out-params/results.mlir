// RUN: stepdown-opt --split-input-file --buffer-results-to-out-params
// RUN: stepdown-opt --split-input-file --buffer-results-to-out-params="hoist-static-allocs hoist-dynamic-allocs add-result-attr modify-public-functions"

func.func private @declared(f32) -> memref<2xf32>
func.func private @mixed(%x: f32 {my.x}, %any: memref<*xf32>) -> (memref<2xf32> {my.a}, f32 {my.b}, memref<*xf32>) {
  %new = memref.alloc() {alignment = 64} : memref<2xf32>
  linalg.fill ins(%x : f32) outs(%new : memref<2xf32>)
  return %new, %x, %any : memref<2xf32>, f32, memref<*xf32>
}
func.func private @open_layout(%m: memref<2xf32, strided<[?], offset: ?>>) -> memref<2xf32, strided<[?], offset: ?>> {
  return %m : memref<2xf32, strided<[?], offset: ?>>
}
func.func @main(%x: f32, %any: memref<*xf32>, %m: memref<2xf32, strided<[?], offset: ?>>) -> (memref<2xf32>, f32) {
  %a = call @declared(%x) : (f32) -> memref<2xf32>
  %b:3 = call @mixed(%x, %any) : (f32, memref<*xf32>) -> (memref<2xf32>, f32, memref<*xf32>)
  %c = call @open_layout(%m) : (memref<2xf32, strided<[?], offset: ?>>) -> memref<2xf32, strided<[?], offset: ?>>
  return %b#0, %b#1 : memref<2xf32>, f32
}

// -----

func.func private @sized(%m: index, %n: index) -> memref<?x?xf32> {
  %new = memref.alloc(%n, %m) : memref<?x?xf32>
  return %new : memref<?x?xf32>
}
func.func @main(%m: index, %n: index) {
  %new = call @sized(%m, %n) : (index, index) -> memref<?x?xf32>
  return
}

// -----

func.func private @computes_its_size(%n: index) -> memref<?xf32> {
  %twice = arith.addi %n, %n : index
  %new = memref.alloc(%twice) : memref<?xf32>
  return %new : memref<?xf32>
}
func.func @main(%n: index) {
  %new = call @computes_its_size(%n) : (index) -> memref<?xf32>
  return
}

// -----

func.func private @gaps(%m: memref<2xf32, strided<[2]>>) -> memref<2xf32, strided<[2]>> {
  return %m : memref<2xf32, strided<[2]>>
}

// -----

// MLIR 22: crashes when it hoists the buffer a second time.
func.func private @twice() -> (memref<2xf32>, memref<2xf32>) {
  %new = memref.alloc() : memref<2xf32>
  return %new, %new : memref<2xf32>, memref<2xf32>
}

// -----

func.func private @both_alive(%c: i1, %x: f32, %y: f32) -> memref<f32> {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  memref.store %x, %a[] : memref<f32>
  memref.store %y, %b[] : memref<f32>
  cf.cond_br %c, ^first, ^second
^first:
  return %a : memref<f32>
^second:
  return %b : memref<f32>
}

// -----

func.func private @cloned(%m: memref<2xf32>) -> memref<2xf32> {
  %copy = bufferization.clone %m : memref<2xf32> to memref<2xf32>
  return %copy : memref<2xf32>
}
