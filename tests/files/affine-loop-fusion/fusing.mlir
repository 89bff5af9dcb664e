// RUN: stepdown-opt --split-input-file --affine-loop-fusion

// The buffer between the two shrinks to one element.
func.func @chain(%a: memref<8xi32>, %out: memref<8xi32>) {
  %t = memref.alloc() : memref<8xi32>
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<8xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %t[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %x = affine.load %t[%i] : memref<8xi32>
    %z = arith.muli %x, %x : i32
    affine.store %z, %out[%i] : memref<8xi32>
  }
  return
}

// -----

// A buffer that leaves the function stays whole.
func.func @returned(%a: memref<8xi32>, %out: memref<8xi32>) -> memref<8xi32> {
  %t = memref.alloc() : memref<8xi32>
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<8xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %t[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %x = affine.load %t[%i] : memref<8xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %out[%i] : memref<8xi32>
  }
  return %t : memref<8xi32>
}

// -----

// The summing loop sinks, and the fill goes in above it.
func.func @column_sums(%a: memref<4x8xi32>, %out: memref<8xi32>) {
  affine.for %j = 0 to 8 {
    %z = arith.constant 7 : i32
    affine.store %z, %out[%j] : memref<8xi32>
  }
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 8 {
      %x = affine.load %out[%j] : memref<8xi32>
      %y = affine.load %a[%i, %j] : memref<4x8xi32>
      %z = arith.addi %x, %y : i32
      affine.store %z, %out[%j] : memref<8xi32>
    }
  }
  return
}

// -----

// The slice follows the subscripts, and a loop of one turn leaves a constant.
func.func @transposed(%a: memref<1x4x8xi32>, %out: memref<8x4xi32>) {
  %t = memref.alloc() : memref<1x4x8xi32>
  affine.for %n = 0 to 1 {
    affine.for %i = 0 to 4 {
      affine.for %j = 0 to 8 {
        %x = affine.load %a[%n, %i, %j] : memref<1x4x8xi32>
        %z = arith.addi %x, %x : i32
        affine.store %z, %t[%n, %i, %j] : memref<1x4x8xi32>
      }
    }
  }
  affine.for %j = 0 to 8 {
    affine.for %i = 0 to 4 {
      %x = affine.load %t[0, %i, %j] : memref<1x4x8xi32>
      %z = arith.addi %x, %x : i32
      affine.store %z, %out[%j, %i] : memref<8x4xi32>
    }
  }
  return
}

// -----

// Any deeper, a row would be computed again for each column.
func.func @broadcast(%a: memref<4xi32>, %out: memref<4x8xi32>) {
  %t = memref.alloc() : memref<4xi32>
  affine.for %i = 0 to 4 {
    %x = affine.load %a[%i] : memref<4xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %t[%i] : memref<4xi32>
  }
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 8 {
      %x = affine.load %t[%i] : memref<4xi32>
      %z = arith.addi %x, %x : i32
      affine.store %z, %out[%i, %j] : memref<4x8xi32>
    }
  }
  return
}

// -----

// A slice of two iterations stays a loop.
func.func @pairs(%a: memref<16xi32>, %out: memref<8xi32>) {
  %t = memref.alloc() : memref<16xi32>
  affine.for %i = 0 to 16 {
    %x = affine.load %a[%i] : memref<16xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %t[%i] : memref<16xi32>
  }
  affine.for %i = 0 to 8 {
    %x = affine.load %t[%i * 2] : memref<16xi32>
    %y = affine.load %t[%i * 2 + 1] : memref<16xi32>
    %z = arith.addi %x, %y : i32
    affine.store %z, %out[%i] : memref<8xi32>
  }
  return
}

// -----

// The fused nest goes above the copy, which needs what the producer wrote.
func.func @moves_up(%a: memref<8xi32>, %out: memref<8xi32>, %kept: memref<8xi32>) {
  %t = memref.alloc() : memref<8xi32>
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<8xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %t[%i] : memref<8xi32>
  }
  memref.copy %t, %kept : memref<8xi32> to memref<8xi32>
  affine.for %i = 0 to 8 {
    %x = affine.load %t[%i] : memref<8xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %out[%i] : memref<8xi32>
  }
  return
}

// -----

// Both read the argument.
func.func @siblings(%a: memref<8xi32>, %p: memref<8xi32>, %q: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<8xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %p[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<8xi32>
    %z = arith.muli %x, %x : i32
    affine.store %z, %q[%i] : memref<8xi32>
  }
  return
}
