// RUN: stepdown-opt --split-input-file --run
// RUN: stepdown-opt --split-input-file --expand-strided-metadata --lower-affine --run
// RUN: stepdown-opt --split-input-file --fold-memref-alias-ops --canonicalize --lower-affine --run

// Every run gives 20, the second element of column 1, and 21, the last of row 1. MLIR 22's passes get one wrong each.
memref.global constant @table : memref<2x3xi32> = dense<[[10, 11, 12], [19, 20, 21]]>

func.func @pick(%m: memref<?x?xi32, strided<[?, ?], offset: ?>>, %one: index) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %column = memref.subview %m[0, 1] [2, %one] [1, 1]
      : memref<?x?xi32, strided<[?, ?], offset: ?>> to memref<2x?xi32, strided<[?, ?], offset: ?>>
  %flat = memref.collapse_shape %column [[0, 1]]
      : memref<2x?xi32, strided<[?, ?], offset: ?>> into memref<?xi32, strided<[?], offset: ?>>
  %a = memref.load %flat[%one] : memref<?xi32, strided<[?], offset: ?>>
  %deep = memref.expand_shape %m [[0], [1, 2]] output_shape [%c2, %c3, 1]
      : memref<?x?xi32, strided<[?, ?], offset: ?>> into memref<?x?x1xi32, strided<[?, ?, ?], offset: ?>>
  %row = memref.subview %deep[1, 0, 0] [1, 3, 1] [1, 1, 1]
      : memref<?x?x1xi32, strided<[?, ?, ?], offset: ?>> to memref<1x3xi32, strided<[?, ?], offset: ?>>
  %b = memref.load %row[%c0, %c2] : memref<1x3xi32, strided<[?, ?], offset: ?>>
  return %a, %b : i32, i32
}

func.func @main() -> (i32, i32) {
  %c1 = arith.constant 1 : index
  %table = memref.get_global @table : memref<2x3xi32>
  %m = memref.cast %table : memref<2x3xi32> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  %0:2 = func.call @pick(%m, %c1) : (memref<?x?xi32, strided<[?, ?], offset: ?>>, index) -> (i32, i32)
  return %0#0, %0#1 : i32, i32
}

// -----

// Every run gives 1, -2, -1, then the digits -2, 0, 1, and -7 again.
func.func @divide(%i: index) -> (index, index, index, index, index, index, index) {
  %0 = affine.apply affine_map<(d0) -> (d0 mod 4)>(%i)
  %1 = affine.apply affine_map<(d0) -> (d0 floordiv 4)>(%i)
  %2 = affine.max affine_map<(d0) -> (d0 ceildiv 4, d0)>(%i)
  %3:3 = affine.delinearize_index %i into (2, 2) : index, index, index
  %4 = affine.linearize_index [%3#0, %3#1, %3#2] by (2, 2) : index
  return %0, %1, %2, %3#0, %3#1, %3#2, %4 : index, index, index, index, index, index, index
}

func.func @main() -> (index, index, index, index, index, index, index) {
  %i = arith.constant -7 : index
  %0:7 = func.call @divide(%i) : (index) -> (index, index, index, index, index, index, index)
  return %0#0, %0#1, %0#2, %0#3, %0#4, %0#5, %0#6 : index, index, index, index, index, index, index
}
