// RUN: stepdown-opt --split-input-file --finalize-memref-to-llvm
// RUN: stepdown-opt --split-input-file --finalize-memref-to-llvm="use-aligned-alloc use-generic-functions index-bitwidth=32"

func.func @heap(%n: index, %any: memref<*xf32>) {
  %dynamic = memref.alloc(%n) : memref<?x3x4xf32>
  %aligned = memref.alloc() {alignment = 64} : memref<3xi8>
  %elsewhere = memref.alloc() : memref<vector<5xf32>, 1>
  %stays = memref.alloc() : memref<2xf32, strided<[2]>>
  memref.dealloc %dynamic : memref<?x3x4xf32>
  memref.dealloc %any : memref<*xf32>
  return
}

func.func @stack(%n: index) {
  %new = memref.alloca(%n) {alignment = 8} : memref<?xi1, 3>
  return
}

// -----

// MLIR 22: passes free a pointer of the wrong address space.
func.func @free_elsewhere(%m: memref<f32, 1>) {
  memref.dealloc %m : memref<f32, 1>
  return
}

// -----

// MLIR 22: calls a new @malloc_0, which no library has.
func.func private @malloc(f32)
func.func @name_is_taken() {
  %new = memref.alloc() : memref<f32>
  return
}
