// RUN: stepdown-opt --split-input-file --convert-index-to-llvm
// RUN: stepdown-opt --split-input-file --convert-index-to-llvm=index-bitwidth=32

func.func @indices(%a: index, %b: index, %i: i32, %u: ui8) -> (index, i64) {
  %large = index.constant 4294967299
  %0 = index.add %a, %large
  %1 = index.sub %0, %b
  %2 = index.casts %i : i32 to index
  %3 = index.mul %1, %2
  %4 = index.castu %u : ui8 to index
  %5 = index.remu %3, %4
  %6 = index.castu %5 : index to i64
  return %5, %6 : index, i64
}
