// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic

func.func @forms(%x: memref<4xf32>, %y: memref<*xi8>, %p: i1) {
  %copy = bufferization.clone %x {my.note} : memref<4xf32> to memref<?xf32>
  bufferization.dealloc
  bufferization.dealloc (%x, %y : memref<4xf32>, memref<*xi8>) if (%p, %p) {my.note}
  %alone = bufferization.dealloc retain (%x : memref<4xf32>)
  %own:2 = bufferization.dealloc (%x : memref<4xf32>) if (%p) retain (%y, %copy : memref<*xi8>, memref<?xf32>)
  return
}

// -----

func.func @conditions(%x: memref<4xf32>, %p: i1) {
  bufferization.dealloc (%x : memref<4xf32>) if (%p, %p)
  return
}

// -----

func.func @results(%x: memref<4xf32>) {
  "bufferization.dealloc"(%x) <{operandSegmentSizes = array<i32: 0, 0, 1>}> : (memref<4xf32>) -> ()
  return
}
