// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic

func.func @ops(%i: index, %n: ui8) {
  %0 = index.constant -4
  %1 = index.add %i, %0
  %2 = index.sub %i, %0
  %3 = index.mul %i, %0
  %4 = index.remu %i, %0
  %5 = index.casts %i : index to i32
  %6 = index.castu %n : ui8 to index
  return
}
