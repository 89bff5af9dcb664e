// RUN: stepdown-opt --split-input-file --allow-unregistered-dialect --ownership-based-buffer-deallocation=private-function-dynamic-ownership

// Only a private function with a body says who owns its results.
func.func private @outside(memref<*xf32>) -> memref<*xf32>
func.func private @inside(%x: memref<*xf32>, %n: index) -> (memref<*xf32>, index) {
  return %x, %n : memref<*xf32>, index
}
func.func @caller(%x: memref<*xf32>, %n: index) {
  %a = call @outside(%x) : (memref<*xf32>) -> memref<*xf32>
  %b:2 = call @inside(%a, %n) : (memref<*xf32>, index) -> (memref<*xf32>, index)
  return
}

// -----

// MLIR 22: leaves the function fewer attributes of results than results.
func.func private @with_attributes(%x: memref<2xf32>) -> (memref<2xf32> {my.name = "y"}) {
  return %x : memref<2xf32>
}

// -----

func.func @by_hand() {
  %own = memref.alloc() {bufferization.manual_deallocation} : memref<2xf32>
  memref.dealloc %own {bufferization.manual_deallocation} : memref<2xf32>
  return
}

// -----

// The view has two sources, of which one is owned.
func.func @ambiguous(%x: memref<4xf32>) -> memref<?x?xf32> {
  %sizes = memref.alloc() : memref<2xindex>
  %view = memref.reshape %x(%sizes) : (memref<4xf32>, memref<2xindex>) -> memref<?x?xf32>
  return %view : memref<?x?xf32>
}

// -----

func.func @freed_already() {
  %own = memref.alloc() : memref<2xf32>
  memref.dealloc %own : memref<2xf32>
  return
}

// -----

func.func @run_twice(%x: memref<2xf32>, %c: i1) {
  bufferization.dealloc (%x : memref<2xf32>) if (%c)
  return
}

// -----

func.func @resized(%x: memref<2xf32>) {
  %more = memref.realloc %x : memref<2xf32> to memref<4xf32>
  return
}

// -----

func.func @unknown() {
  "my.op"() : () -> ()
  return
}

// -----

func.func @loop_of_branches(%c: i1) {
  cf.br ^again
^again:
  cf.cond_br %c, ^again, ^end
^end:
  return
}

// -----

// MLIR 22: gives the block an argument that the branch lacks.
func.func @unreached(%x: memref<2xf32>) {
  cf.br ^end(%x : memref<2xf32>)
^never:
  cf.br ^end(%x : memref<2xf32>)
^end(%y: memref<2xf32>):
  return
}
