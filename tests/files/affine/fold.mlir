// RUN: stepdown-opt --split-input-file --tosa-optional-decompositions

func.func @apply(%i: index) -> (index, index, index) {
  %n = arith.constant -7 : index
  %0 = affine.apply affine_map<(d0)[s0] -> (s0)>(%n)[%i]
  %1 = affine.apply affine_map<(d0)[s0] -> (d0 floordiv 2)>(%n)[%i]
  %2 = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%n)[%i]
  return %0, %1, %2 : index, index, index
}
