// RUN: stepdown-opt --split-input-file --canonicalize
// RUN: stepdown-opt --split-input-file --canonicalize --as-mlir-22

// An index of 300 comes back from i8 as 44, and an i128 does not fit in an index. The other casts lose nothing.
func.func @there_and_back(%i: index, %byte: i8, %huge: i128) -> (index, index, i128, index, i8) {
  %0 = arith.index_cast %i : index to i8
  %1 = arith.index_cast %0 : i8 to index
  %2 = arith.index_castui %i : index to i32
  %3 = arith.index_castui %2 : i32 to index
  %4 = arith.index_cast %huge : i128 to index
  %5 = arith.index_cast %4 : index to i128
  %6 = arith.index_cast %i : index to i64
  %7 = arith.index_cast %6 : i64 to index
  %8 = arith.index_cast %byte : i8 to index
  %9 = arith.index_cast %8 : index to i8
  return %1, %3, %5, %7, %9 : index, index, i128, index, i8
}

// -----

// 2^24 + 2^16 + 1 becomes 2^24 by way of f32, but 2^24 + 2^17 directly. Every i16 is exact in f32.
func.func @rounded_twice(%wide: i32, %narrow: i16) -> (bf16, bf16) {
  %0 = arith.sitofp %wide : i32 to f32
  %1 = arith.truncf %0 : f32 to bf16
  %2 = arith.uitofp %narrow : i16 to f32
  %3 = arith.truncf %2 : f32 to bf16
  return %1, %3 : bf16, bf16
}

// -----

// -100 + 100 + 100 never overflows, but -100 + -56 does. Nor does -1 * 64 * 2, but -1 * -128 does.
func.func @joined_constants(%x: i8) -> (i8, i8, i8, i8) {
  %c2 = arith.constant 2 : i8
  %c64 = arith.constant 64 : i8
  %c100 = arith.constant 100 : i8
  %0 = arith.addi %x, %c100 overflow<nsw> : i8
  %1 = arith.addi %0, %c100 overflow<nsw> : i8
  %2 = arith.muli %x, %c64 overflow<nsw> : i8
  %3 = arith.muli %2, %c2 overflow<nsw> : i8
  %4 = arith.subi %x, %c100 overflow<nuw> : i8
  %5 = arith.addi %4, %c2 overflow<nuw> : i8
  %6 = arith.addi %x, %c2 overflow<nsw, nuw> : i8
  %7 = arith.addi %6, %c64 overflow<nsw, nuw> : i8
  return %1, %3, %5, %7 : i8, i8, i8, i8
}
