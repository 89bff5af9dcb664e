// RUN: stepdown-opt --split-input-file --buffer-deallocation-simplification

// Allocations are apart from each other and from arguments, but two arguments may be one.
func.func @apart(%x: memref<4xf32>, %y: memref<4xf32>, %p: i1, %q: i1) -> (i1, i1) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  %view = memref.cast %b : memref<4xf32> to memref<?xf32>
  %own:2 = bufferization.dealloc (%x, %a, %y, %b : memref<4xf32>, memref<4xf32>, memref<4xf32>, memref<4xf32>)
    if (%p, %q, %q, %p) retain (%view, %x : memref<?xf32>, memref<4xf32>)
  return %own#0, %own#1 : i1, i1
}

// -----

// Nothing is known of a global or of what a call gives.
memref.global @state : memref<4xf32>
func.func private @make(memref<4xf32>) -> memref<4xf32>
func.func @unknown(%p: i1) -> i1 {
  %a = memref.alloc() : memref<4xf32>
  %made = call @make(%a) : (memref<4xf32>) -> memref<4xf32>
  %state = memref.get_global @state : memref<4xf32>
  %own = bufferization.dealloc (%a, %made : memref<4xf32>, memref<4xf32>) if (%p, %p) retain (%state : memref<4xf32>)
  return %own : i1
}

// -----

func.func @always_owned(%x: memref<4xf32>, %y: memref<4xf32>, %z: memref<4xf32>, %p: i1) -> (i1, i1, i1, i1) {
  %true = arith.constant true
  %all:2 = bufferization.dealloc (%x, %y, %z : memref<4xf32>, memref<4xf32>, memref<4xf32>) if (%true, %true, %p)
    retain (%x, %y : memref<4xf32>, memref<4xf32>)
  %some:2 = bufferization.dealloc (%x : memref<4xf32>) if (%true) retain (%x, %y : memref<4xf32>, memref<4xf32>)
  return %all#0, %all#1, %some#0, %some#1 : i1, i1, i1, i1
}

// -----

// What a round allocates is not what it was handed, although the next round is handed that.
func.func @rounds(%x: memref<4xf32>, %n: index, %p: i1) {
  %last:2 = scf.for %i = %n to %n step %n iter_args(%old = %x, %owned = %p) -> (memref<4xf32>, i1) {
    %new = memref.alloc() : memref<4xf32>
    %own = bufferization.dealloc (%old, %new : memref<4xf32>, memref<4xf32>) if (%owned, %p) retain (%new : memref<4xf32>)
    scf.yield %new, %own : memref<4xf32>, i1
  }
  return
}
