// RUN: stepdown-opt --split-input-file --canonicalize

func.func @deallocs(%x: memref<4xf32>, %y: memref<4xf32>, %p: i1, %q: i1) -> (i1, i1, i1) {
  %false = arith.constant false
  %twice:2 = bufferization.dealloc (%x, %x, %x : memref<4xf32>, memref<4xf32>, memref<4xf32>) if (%p, %p, %q)
    retain (%y, %y : memref<4xf32>, memref<4xf32>)
  %never = bufferization.dealloc (%x : memref<4xf32>) if (%false) retain (%y : memref<4xf32>)
  %idle = memref.alloc() : memref<4xf32>
  %used = memref.alloc() : memref<4xf32>
  memref.copy %used, %x : memref<4xf32> to memref<4xf32>
  %base:4 = memref.extract_strided_metadata %used : memref<4xf32> -> memref<f32>, index, index, index
  bufferization.dealloc (%idle, %base#0 : memref<4xf32>, memref<f32>) if (%p, %q)
  return %twice#0, %twice#1, %never : i1, i1, i1
}

// -----

func.func @clone_is_freed(%x: memref<4xf32>, %y: memref<?xf32>) {
  %unused = bufferization.clone %x : memref<4xf32> to memref<4xf32>
  %copy = bufferization.clone %x : memref<4xf32> to memref<?xf32>
  memref.copy %copy, %y : memref<?xf32> to memref<?xf32>
  memref.dealloc %copy : memref<?xf32>
  return
}
func.func @source_is_freed(%x: memref<4xf32>) -> memref<4xf32> {
  %copy = bufferization.clone %x : memref<4xf32> to memref<4xf32>
  memref.dealloc %x : memref<4xf32>
  return %copy : memref<4xf32>
}
func.func @another_is_freed_first(%x: memref<4xf32>, %y: memref<4xf32>, %z: memref<4xf32>) {
  %copy = bufferization.clone %x : memref<4xf32> to memref<4xf32>
  memref.dealloc %y : memref<4xf32>
  memref.copy %copy, %z : memref<4xf32> to memref<4xf32>
  memref.dealloc %copy : memref<4xf32>
  return
}

// -----

// The source is gone while the clone is still read.
func.func @source_is_let_go_first(%x: memref<4xf32>, %z: memref<4xf32>, %p: i1) {
  %copy = bufferization.clone %x : memref<4xf32> to memref<4xf32>
  scf.if %p {
    memref.dealloc %x : memref<4xf32>
  }
  memref.copy %copy, %z : memref<4xf32> to memref<4xf32>
  memref.dealloc %copy : memref<4xf32>
  return
}
