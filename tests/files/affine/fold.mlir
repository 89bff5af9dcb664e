// RUN: stepdown-opt --split-input-file --tosa-optional-decompositions

func.func @apply(%i: index) -> (index, index, index) {
  %n = arith.constant -7 : index
  %0 = affine.apply affine_map<(d0)[s0] -> (s0)>(%n)[%i]
  %1 = affine.apply affine_map<(d0)[s0] -> (d0 floordiv 2)>(%n)[%i]
  %2 = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%n)[%i]
  return %0, %1, %2 : index, index, index
}

// -----

func.func @extremes(%i: index) -> (index, index, index) {
  %c3 = arith.constant 3 : index
  %0 = affine.min affine_map<(d0) -> (d0 * 2, 7)>(%c3)
  %1 = affine.max affine_map<(d0, d1) -> (d0 + 1, d1)>(%c3, %i)
  %2 = affine.min affine_map<(d0)[s0] -> (d0)>(%i)[%c3]
  return %0, %1, %2 : index, index, index
}

// -----

func.func @bases(%i: index) -> (index, index, index, index, index, index) {
  %c3 = arith.constant 3 : index
  %minus7 = arith.constant -7 : index
  %0:2 = affine.delinearize_index %minus7 into (%c3) : index, index
  %1 = affine.delinearize_index %i into (8) : index
  %2 = affine.linearize_index [%c3, %c3] by (5, 4) : index
  %3 = affine.linearize_index [%i, %i] by (%i, %c3) : index
  %4 = affine.linearize_index [%i] by (8) : index
  return %0#0, %0#1, %1, %2, %3, %4 : index, index, index, index, index, index
}
