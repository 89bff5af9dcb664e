// RUN: stepdown-opt --split-input-file --canonicalize

func.func @composed(%i: index, %n: index) -> (index, index, index, index) {
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 * 6 + s0 * 4 + 2)>(%i)[%n]
  %1 = affine.apply affine_map<(d0) -> (d0 floordiv 8)>(%0)
  %2 = affine.apply affine_map<(d0, d1) -> (d0 mod 8 + d1 * 8)>(%0, %1)
  %3 = affine.apply affine_map<(d0)[s0] -> ((d0 * s0 + s0) floordiv s0)>(%i)[%n]
  %4 = affine.apply affine_map<()[s0, s1] -> (s1 + s0 * s1 + 3 + s0 mod 4)>()[%i, %n]
  return %1, %2, %3, %4 : index, index, index, index
}

// -----

func.func @remainders(%i: index, %n: index) -> (index, index, index) {
  %0 = affine.apply affine_map<()[s0, s1] -> (s0 * 64 + s1 mod 6)>()[%i, %n]
  %1 = affine.apply affine_map<(d0) -> ((d0 mod 4) floordiv 6)>(%i)
  %2 = affine.apply affine_map<(d0) -> ((d0 mod 3) mod 8)>(%i)
  return %0, %1, %2 : index, index, index
}

// -----

func.func @extremes(%i: index, %n: index) -> (index, index, index) {
  %c5 = arith.constant 5 : index
  %0 = affine.min affine_map<(d0) -> (d0 + 1, 16, d0 + 1)>(%i)
  %1 = affine.min affine_map<(d0)[s0, s1] -> (s0 * 2, d0, s1)>(%0)[%n, %c5]
  %2 = affine.max affine_map<(d0, d1) -> (d0 * 2, d1 * 2)>(%i, %i)
  %3 = affine.max affine_map<(d0, d1) -> (d0 floordiv 2, d1, 0)>(%2, %0)
  return %1, %2, %3 : index, index, index
}

// -----

func.func @ones(%p: index, %a: index, %b: index) -> (index, index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %0:3 = affine.delinearize_index %p into (4, 1, 6) : index, index, index
  %1 = affine.linearize_index disjoint [%a, %p, %b] by (4, 1, 6) : index
  %2 = affine.linearize_index [%a, %p, %c0, %b] by (1, 1, 6) : index
  %3 = affine.linearize_index [%c0, %a, %b] by (2, 3, 4) : index
  return %0#0, %0#1, %0#2, %1, %2, %3 : index, index, index, index, index, index
}

// -----

func.func @split_of_joined(%a: index, %b: index, %c: index, %n: index) -> (index, index, index, index, index, index, index) {
  %p = affine.linearize_index disjoint [%a, %b, %c] by (4, 6, %n) : index
  %0:3 = affine.delinearize_index %p into (8, 3, %n) : index, index, index
  %q = affine.linearize_index disjoint [%a, %b, %c] by (5, 3, 8) : index
  %1:4 = affine.delinearize_index %q into (3, 5, 2, 4) : index, index, index, index
  return %0#0, %0#1, %0#2, %1#0, %1#1, %1#2, %1#3 : index, index, index, index, index, index, index
}

// -----

func.func @join_of_split(%p: index, %q: index, %a: index, %n: index) -> (index, index, index) {
  %0:3 = affine.delinearize_index %p into (4, %n, 6) : index, index, index
  %whole = affine.linearize_index [%0#0, %0#1, %0#2] by (%n, 6) : index
  %1:4 = affine.delinearize_index %q into (2, 3, %n, 5) : index, index, index, index
  %part = affine.linearize_index disjoint [%a, %1#1, %1#2, %a] by (7, 3, %n, 9) : index
  return %whole, %part, %1#2 : index, index, index
}
