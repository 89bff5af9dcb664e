// RUN: stepdown-opt --split-input-file

func.func @missing_argument() {
  cf.br ^next
^next(%i: i32):
  return
}

// -----

func.func @wrong_type(%c: i1) {
  cf.cond_br %c, ^next(%c : i1), ^next(%c : i1)
^next(%i: i32):
  return
}

// -----

func.func @one_weight(%c: i1) {
  cf.cond_br %c weights([1]), ^next, ^next
^next:
  return
}

// -----

func.func @no_weight(%c: i1) {
  cf.cond_br %c weights([0, 0]), ^next, ^next
^next:
  return
}
