// RUN: stepdown-opt --split-input-file --tosa-optional-decompositions

func.func @ops(%i: index) -> (index, index, index, index, index, i32) {
  %one = index.constant 1
  %seven = index.constant 7
  %past_32_bits = index.constant 4294967297
  %byte = arith.constant -1 : i8
  %0 = index.sub %one, %seven
  %1 = index.mul %one, %i
  %2 = index.remu %0, %one
  %3 = index.remu %past_32_bits, %seven
  %4 = index.castu %byte : i8 to index
  %5 = index.casts %seven : index to i32
  return %0, %1, %2, %3, %4, %5 : index, index, index, index, index, i32
}
