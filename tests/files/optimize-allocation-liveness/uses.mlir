// RUN: stepdown-opt --split-input-file --optimize-allocation-liveness

// A use through a view, within a conditional, counts for that conditional.
func.func @last_uses(%x: memref<4xf32>, %c: i1) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %unused = memref.alloc() : memref<4xf32>
  %view = memref.cast %b : memref<4xf32> to memref<?xf32>
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  scf.if %c {
    memref.copy %view, %x : memref<?xf32> to memref<4xf32>
  }
  %late = memref.alloc() : memref<4xf32>
  memref.copy %x, %late : memref<4xf32> to memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  memref.dealloc %b : memref<4xf32>
  memref.dealloc %unused : memref<4xf32>
  scf.if %c {
    memref.dealloc %late : memref<4xf32>
  }
  return
}

// -----

func.func @stored(%holder: memref<memref<f32>>, %x: f32) -> f32 {
  %a = memref.alloc() : memref<f32>
  memref.store %x, %a[] : memref<f32>
  memref.store %a, %holder[] : memref<memref<f32>>
  %same = memref.load %holder[] : memref<memref<f32>>
  %y = memref.load %same[] : memref<f32>
  memref.dealloc %a : memref<f32>
  return %y : f32
}
