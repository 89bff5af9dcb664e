// RUN: stepdown-opt --split-input-file --run

// The offset is 5 and the strides are 0 and 3, so both rows are one: the last number is 9.
func.func @main() -> (index, index, index, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %seven = arith.constant 7 : i32
  %nine = arith.constant 9 : i32
  %m = memref.alloc()[%c5, %c0] : memref<2x2xi32, strided<[?, 3], offset: ?>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
    : memref<2x2xi32, strided<[?, 3], offset: ?>> -> memref<i32>, index, index, index, index, index
  memref.store %seven, %m[%c0, %c1] : memref<2x2xi32, strided<[?, 3], offset: ?>>
  memref.store %nine, %m[%c1, %c1] : memref<2x2xi32, strided<[?, 3], offset: ?>>
  %first = memref.load %m[%c0, %c1] : memref<2x2xi32, strided<[?, 3], offset: ?>>
  return %offset, %strides#0, %strides#1, %first : index, index, index, i32
}

// -----

// A map gives the offset 1, and the strides 1 and 4.
func.func @main() -> (index, index, index) {
  %c4 = arith.constant 4 : index
  %m = memref.alloca()[%c4] : memref<2x2xi32, affine_map<(i, j)[s] -> (i + j * s + 1)>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
    : memref<2x2xi32, affine_map<(i, j)[s] -> (i + j * s + 1)>> -> memref<i32>, index, index, index, index, index
  return %offset, %strides#0, %strides#1 : index, index, index
}

// -----

// A global, its clone and a tensor's buffer all lie column by column: each view holds 1 and 3.
!pair = memref<2xi32, strided<[1], offset: 1>>
memref.global "private" constant @g : memref<2x2xi32, strided<[1, 4], offset: 1>> = dense<[[1, 2], [3, 4]]>
func.func private @start(%m: memref<2x2xi32, strided<[1, 4], offset: 1>>) -> !pair {
  %view = memref.reinterpret_cast %m to offset: [1], sizes: [2], strides: [1]
    : memref<2x2xi32, strided<[1, 4], offset: 1>> to !pair
  return %view : !pair
}
func.func @main() -> (!pair, !pair, !pair) {
  %global = memref.get_global @g : memref<2x2xi32, strided<[1, 4], offset: 1>>
  %clone = bufferization.clone %global : memref<2x2xi32, strided<[1, 4], offset: 1>> to memref<2x2xi32, strided<[1, 4], offset: 1>>
  %tensor = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %buffer = bufferization.to_buffer %tensor : tensor<2x2xi32> to memref<2x2xi32, strided<[1, 4], offset: 1>>
  %a = call @start(%global) : (memref<2x2xi32, strided<[1, 4], offset: 1>>) -> !pair
  %b = call @start(%clone) : (memref<2x2xi32, strided<[1, 4], offset: 1>>) -> !pair
  %c = call @start(%buffer) : (memref<2x2xi32, strided<[1, 4], offset: 1>>) -> !pair
  return %a, %b, %c : !pair, !pair, !pair
}

// -----

// Nothing has written what lies between the elements.
func.func @main(%x: memref<2xi32>) -> memref<3xi32> {
  %m = memref.alloc() : memref<2xi32, strided<[2]>>
  memref.copy %x, %m : memref<2xi32> to memref<2xi32, strided<[2]>>
  %all = memref.reinterpret_cast %m to offset: [0], sizes: [3], strides: [1] : memref<2xi32, strided<[2]>> to memref<3xi32>
  return %all : memref<3xi32>
}

// -----

func.func @main() {
  %m = memref.alloc() : memref<2xi32, strided<[-1]>>
  return
}

// -----

func.func @main() {
  %tiled = memref.alloc() : memref<4xi32, affine_map<(i) -> (i floordiv 2, i mod 2)>>
  %folded = memref.alloc() : memref<4xi32, affine_map<(i) -> (i mod 2)>>
  return
}

// -----

func.func @main(%x: memref<2xi32, strided<[2]>>) {
  %open = memref.cast %x : memref<2xi32, strided<[2]>> to memref<2xi32, strided<[?]>>
  %packed = memref.cast %open : memref<2xi32, strided<[?]>> to memref<2xi32>
  return
}
