// RUN: stepdown-opt --split-input-file --bufferization-lower-deallocations
// RUN: stepdown-opt --split-input-file --pass-pipeline='builtin.module(func.func(bufferization-lower-deallocations))'

func.func @at_most_one(%x: memref<4xf32>, %y: memref<*xf32>, %p: i1) -> (i1, i1, i1) {
  %none = bufferization.dealloc retain (%x : memref<4xf32>)
  bufferization.dealloc (%y : memref<*xf32>) if (%p)
  %own:2 = bufferization.dealloc (%x : memref<4xf32>) if (%p) retain (%y, %x : memref<*xf32>, memref<4xf32>)
  return %none, %own#0, %own#1 : i1, i1, i1
}

// -----

// The two share one function, whose usual name is taken.
func.func private @dealloc_helper()
func.func @several(%x: memref<4xf32>, %y: memref<2xi8>, %p: i1, %q: i1) -> i1 {
  bufferization.dealloc (%x, %y : memref<4xf32>, memref<2xi8>) if (%p, %q)
  %own = bufferization.dealloc (%y, %x : memref<2xi8>, memref<4xf32>) if (%p, %q) retain (%x : memref<4xf32>)
  return %own : i1
}
