// RUN: stepdown-opt --split-input-file --convert-bufferization-to-memref

!any = memref<?x3xf32, strided<[?, ?], offset: ?>>
func.func @clones(%x: memref<4xf32>, %y: !any, %z: memref<*xi8>, %p: i1) -> (memref<?xf32>, !any, memref<*xi8>) {
  %cast = memref.cast %x : memref<4xf32> to memref<?xf32>
  %a = bufferization.clone %cast : memref<?xf32> to memref<?xf32>
  %b = bufferization.clone %y : !any to !any
  %c = bufferization.clone %z : memref<*xi8> to memref<*xi8>
  bufferization.dealloc (%x : memref<4xf32>) if (%p)
  return %a, %b, %c : memref<?xf32>, !any, memref<*xi8>
}

// -----

!odd = memref<4xf32, strided<[2], offset: 1>>
func.func @layout_of_no_allocation(%x: !odd) -> !odd {
  %copy = bufferization.clone %x : !odd to !odd
  return %copy : !odd
}

// -----

func.func @tensors_left(%x: memref<4xf32>) -> tensor<4xf32> {
  %t = bufferization.to_tensor %x : memref<4xf32> to tensor<4xf32>
  return %t : tensor<4xf32>
}
