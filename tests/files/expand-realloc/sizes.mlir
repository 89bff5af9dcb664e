// RUN: stepdown-opt --split-input-file --expand-realloc
// RUN: stepdown-opt --split-input-file --expand-realloc=emit-deallocs=false

func.func @sizes(%x: memref<?xf32>, %n: index) -> memref<?xf32> {
  %fixed = memref.realloc %x {alignment = 16} : memref<?xf32> to memref<8xf32>
  %open = memref.realloc %fixed(%n) : memref<8xf32> to memref<?xf32>
  return %open : memref<?xf32>
}

// -----

func.func @size_missing(%x: memref<4xf32>) {
  %open = memref.realloc %x : memref<4xf32> to memref<?xf32>
  return
}
