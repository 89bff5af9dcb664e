// RUN: stepdown-opt --split-input-file --run

// A result that nothing has written.
func.func @main() -> tensor<2xf32> {
  %empty = tensor.empty() : tensor<2xf32>
  return %empty : tensor<2xf32>
}

// -----

// A sum that lacks its fill.
func.func @main(%x: tensor<2x3xi32>) -> tensor<2xi32> {
  %empty = tensor.empty() : tensor<2xi32>
  %sum = linalg.reduce { arith.addi } ins(%x : tensor<2x3xi32>) outs(%empty : tensor<2xi32>) dimensions = [1]
  return %sum : tensor<2xi32>
}

// -----

// A loop that stops one short.
func.func @main() -> memref<10xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %buffer = memref.alloc() : memref<10xindex>
  scf.for %i = %c0 to %c9 step %c1 {
    memref.store %i, %buffer[%i] : memref<10xindex>
  }
  return %buffer : memref<10xindex>
}

// -----

// Copying what is undefined is harmless, and so is reading the part that was written through a view.
func.func @main() -> i8 {
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i8
  %buffer = memref.alloc() : memref<4xi8>
  %copy = memref.alloc() : memref<4xi8>
  %view = memref.subview %buffer[1] [2] [1] : memref<4xi8> to memref<2xi8, strided<[1], offset: 1>>
  linalg.fill ins(%seven : i8) outs(%view : memref<2xi8, strided<[1], offset: 1>>)
  memref.copy %buffer, %copy : memref<4xi8> to memref<4xi8>
  %element = memref.load %copy[%c1] : memref<4xi8>
  return %element : i8
}

// -----

func.func @main() {
  %buffer = memref.alloc() : memref<4xi8>
  memref.dealloc %buffer : memref<4xi8>
  memref.dealloc %buffer : memref<4xi8>
  return
}

// -----

// One tensor of as many elements as are allowed, with a mark for each that says it is unwritten.
func.func @main() {
  %empty = tensor.empty() : tensor<134217728xf64>
  return
}
