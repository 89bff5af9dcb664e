// RUN: stepdown-opt --split-input-file --affine-loop-fusion
// RUN: stepdown-opt --split-input-file --affine-loop-fusion --as-mlir-22

// MLIR fuses the fill past the copy, so that the window sees only padding.
func.func @padded(%a: memref<6xi32>, %out: memref<6xi32>) {
  %t = memref.alloc() : memref<8xi32>
  affine.for %i = 0 to 8 {
    %z = arith.constant 7 : i32
    affine.store %z, %t[%i] : memref<8xi32>
  }
  %inner = memref.subview %t[1] [6] [1] : memref<8xi32> to memref<6xi32, strided<[1], offset: 1>>
  memref.copy %a, %inner : memref<6xi32> to memref<6xi32, strided<[1], offset: 1>>
  affine.for %i = 0 to 6 {
    %x = affine.load %t[%i + 1] : memref<8xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %out[%i] : memref<6xi32>
  }
  return
}

// -----

// The consumer overwrites what later turns of the producer read.
func.func @overwrites_input(%a: memref<8xi32>) {
  %t = memref.alloc() : memref<8xi32>
  affine.for %i = 0 to 8 {
    %x = affine.load %a[7 - %i] : memref<8xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %t[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 8 {
    %x = affine.load %t[%i] : memref<8xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %a[%i] : memref<8xi32>
  }
  return
}

// -----

// The producer stays, since the consumer needs only a part, and so that part is doubled twice.
func.func @doubles_twice(%a: memref<8xi32>, %out: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<8xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %a[%i] : memref<8xi32>
  }
  affine.for %i = 0 to 7 {
    %x = affine.load %a[%i] : memref<8xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %out[%i] : memref<8xi32>
  }
  return
}

// -----

// MLIR takes the diagonal for the whole, and erases the producer.
func.func @diagonal(%a: memref<4x4xi32>, %t: memref<4x4xi32>, %out: memref<4xi32>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %x = affine.load %a[%i, %j] : memref<4x4xi32>
      %z = arith.addi %x, %x : i32
      affine.store %z, %t[%i, %j] : memref<4x4xi32>
    }
  }
  affine.for %i = 0 to 4 {
    %x = affine.load %t[%i, %i] : memref<4x4xi32>
    %z = arith.addi %x, %x : i32
    affine.store %z, %out[%i] : memref<4xi32>
  }
  return
}

// -----

// Through the view, (i, j) reads what (i - 1, j + 1) wrote.
func.func @interchanged(%a: memref<8x8xi32>, %sums: memref<8xi32>, %other: memref<8xi32>) {
  %view = memref.cast %a : memref<8x8xi32> to memref<?x?xi32>
  affine.for %i = 0 to 8 {
    %z = arith.constant 7 : i32
    affine.store %z, %other[%i] : memref<8xi32>
  }
  affine.for %i = 1 to 8 {
    affine.for %j = 0 to 7 {
      %x = affine.load %view[%i - 1, %j + 1] : memref<?x?xi32>
      affine.store %x, %a[%i, %j] : memref<8x8xi32>
      affine.store %x, %sums[%j] : memref<8xi32>
    }
  }
  return
}
