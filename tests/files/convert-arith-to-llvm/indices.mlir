// RUN: stepdown-opt --split-input-file --convert-arith-to-llvm
// RUN: stepdown-opt --split-input-file --convert-arith-to-llvm=index-bitwidth=32

func.func @indices(%n: index, %i: i32, %m: memref<4x?xf32>) -> (i64, index, index) {
  %c0 = arith.constant 0 : index
  %four = memref.dim %m, %c0 : memref<4x?xf32>
  %sum = arith.addi %n, %four : index
  %wide = arith.index_cast %sum : index to i64
  %unsigned = arith.index_castui %i : i32 to index
  return %wide, %unsigned, %sum : i64, index, index
}
