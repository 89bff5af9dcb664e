// RUN: stepdown-opt --split-input-file --finalize-memref-to-llvm

func.func @nested(%x: f32) -> f32 {
  %r = memref.alloca_scope -> f32 {
    %cell = memref.alloca() : memref<f32>
    memref.alloca_scope {
      memref.store %x, %cell[] : memref<f32>
    }
    %y = memref.load %cell[] : memref<f32>
    memref.alloca_scope.return %y : f32
  }
  return %r : f32
}

// -----

// MLIR 22: branches with an index, which is no type of LLVM.
func.func @gives_an_index(%m: memref<?xf32>) -> index {
  %r = memref.alloca_scope -> index {
    %first = arith.constant 0 : index
    %size = memref.dim %m, %first : memref<?xf32>
    memref.alloca_scope.return %size : index
  }
  return %r : index
}

// -----

// MLIR 22: gives the loop several blocks.
func.func @in_a_loop(%n: index) {
  scf.for %i = %n to %n step %n {
    memref.alloca_scope {
      %cell = memref.alloca() : memref<f32>
    }
  }
  return
}
