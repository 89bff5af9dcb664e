// RUN: stepdown-opt --expand-realloc

// MLIR 22: builds a copy of four elements into one, which is invalid.
func.func @shrinking(%x: memref<4xi32>) -> memref<1xi32> {
  %first = memref.realloc %x : memref<4xi32> to memref<1xi32>
  return %first : memref<1xi32>
}
