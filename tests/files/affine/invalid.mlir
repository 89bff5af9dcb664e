// RUN: stepdown-opt --split-input-file

func.func @missing_dimension(%i: index) {
  %0 = affine.apply affine_map<(d0, d1) -> (d0)>(%i)
  return
}

// -----

func.func @missing_symbol(%i: index) {
  %0 = affine.apply affine_map<(d0)[s0] -> (d0)>(%i)
  return
}

// -----

func.func @two_results(%i: index) {
  %0 = "affine.apply"(%i) <{map = affine_map<(d0) -> (d0, d0)>}> : (index) -> index
  return
}

// -----

func.func @minimum_lacks_operand(%i: index) {
  %0 = affine.min affine_map<(d0)[s0] -> (d0, s0)>(%i)
  return
}

// -----

func.func @maximum_of_nothing(%i: index) {
  %0 = affine.max affine_map<(d0) -> ()>(%i)
  return
}

// -----

func.func @too_many_places(%i: index) {
  %0:3 = affine.delinearize_index %i into (4) : index, index, index
  return
}

// -----

func.func @empty_place(%i: index) {
  %0:2 = affine.delinearize_index %i into (4, 0) : index, index
  return
}

// -----

func.func @too_few_digits(%i: index) {
  %0 = affine.linearize_index [%i] by (4, 5) : index
  return
}
