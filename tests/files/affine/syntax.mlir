// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic

func.func @apply(%i: index) {
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 * 2 + s0)>(%i)[%i] {tag}
  %1 = affine.apply affine_map<() -> (3)>()
  return
}

// -----

func.func @indices(%i: index, %n: index) -> (index, index, index, index) {
  %least = affine.min affine_map<(d0)[s0] -> (8, s0 - d0)>(%i)[%n] {note}
  %most = affine.max affine_map<() -> (3, 4)>()
  %with:2 = affine.delinearize_index %i into (4, %n) : index, index
  %without:3 = affine.delinearize_index %i into (4, %n) {note} : index, index, index
  %0 = affine.linearize_index disjoint [%with#0, %with#1] by (4, %n) : index
  %1 = affine.linearize_index [%without#0, %without#1] by (4) : index
  return %least, %most, %0, %1 : index, index, index, index
}
