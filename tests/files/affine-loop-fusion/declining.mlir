// RUN: stepdown-opt --split-input-file --affine-loop-fusion

// Each turn would compute three elements, which only a higher tolerance allows.
func.func @stencil(%a: memref<10xi32>, %out: memref<8xi32>) {
  %t = memref.alloc() : memref<10xi32>
  affine.for %i = 0 to 10 {
    %x = affine.load %a[%i] : memref<10xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %t[%i] : memref<10xi32>
  }
  affine.for %i = 0 to 8 {
    %x = affine.load %t[%i] : memref<10xi32>
    %y = affine.load %t[%i + 2] : memref<10xi32>
    %z = arith.addi %x, %y : i32
    affine.store %z, %out[%i] : memref<8xi32>
  }
  return
}

// -----

// Each turn of the consumer reads what the one before wrote.
func.func @recurrence(%a: memref<8xi32>, %t: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<8xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %t[%i] : memref<8xi32>
  }
  affine.for %i = 1 to 8 {
    %x = affine.load %t[%i] : memref<8xi32>
    %y = affine.load %t[%i - 1] : memref<8xi32>
    %z = arith.addi %x, %y : i32
    affine.store %z, %t[%i] : memref<8xi32>
  }
  return
}

// -----

// The copy needs the first nest, and the second needs the copy.
func.func @in_between(%a: memref<8xi32>, %t: memref<8xi32>, %u: memref<8xi32>, %out: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<8xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %t[%i] : memref<8xi32>
  }
  memref.copy %t, %u : memref<8xi32> to memref<8xi32>
  affine.for %i = 0 to 8 {
    %x = affine.load %t[%i] : memref<8xi32>
    %y = affine.load %u[%i] : memref<8xi32>
    %z = arith.addi %x, %y : i32
    affine.store %z, %out[%i] : memref<8xi32>
  }
  return
}

// -----

// The consumer reads more than the producer writes.
func.func @too_short(%a: memref<8xi32>, %t: memref<8xi32>, %out: memref<8xi32>) {
  affine.for %i = 0 to 4 {
    %x = affine.load %a[%i] : memref<8xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %t[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %x = affine.load %t[%i] : memref<8xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %out[%i] : memref<8xi32>
  }
  return
}

// -----

// Without the number of turns there is no cost.
func.func @dynamic(%a: memref<?xi32>, %t: memref<?xi32>, %out: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %t[%i] : memref<?xi32>
  }
  affine.for %i = 0 to %n {
    %x = affine.load %t[%i] : memref<?xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %out[%i] : memref<?xi32>
  }
  return
}

// -----

// A quotient is beyond the pass, which says so. MLIR declines too, since the producer is too short.
func.func @quotient(%a: memref<8xi32>, %t: memref<8xi32>, %out: memref<8xi32>) {
  affine.for %i = 0 to 2 {
    %x = affine.load %a[%i] : memref<8xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %t[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %x = affine.load %t[%i floordiv 2] : memref<8xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %out[%i] : memref<8xi32>
  }
  return
}
