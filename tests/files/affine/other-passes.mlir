// RUN: stepdown-opt --split-input-file --inline --convert-arith-to-llvm

func.func private @read(%m: memref<8xf32>, %at: index) -> f32 {
  %v = affine.load %m[symbol(%at)] : memref<8xf32>
  return %v : f32
}

// The last call stays, since no affine op goes into an scf.if. The counter becomes a dimension.
func.func @calls(%m: memref<8xf32>, %n: index, %b: i1) {
  %0 = func.call @read(%m, %n) : (memref<8xf32>, index) -> f32
  vector.print %0 : f32
  affine.for %i = 0 to 8 {
    %1 = func.call @read(%m, %n) : (memref<8xf32>, index) -> f32
    %2 = func.call @read(%m, %i) : (memref<8xf32>, index) -> f32
    vector.print %1 : f32
    vector.print %2 : f32
  }
  scf.if %b {
    %3 = func.call @read(%m, %n) : (memref<8xf32>, index) -> f32
  }
  return
}

// -----

// MLIR 22: leaves an affine.store whose index is no symbol, which is invalid.
func.func @lowered_too_early(%m: memref<8xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to 8 {
    %square = arith.muli %n, %n : index
    affine.store %x, %m[%i + symbol(%square)] : memref<8xf32>
  }
  return
}
