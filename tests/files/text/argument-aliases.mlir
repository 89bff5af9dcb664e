// RUN: stepdown-opt

// The attribute of a body's argument brings about no alias, but uses one that is there.
func.func @defined(%a: index {own.alone = affine_map<(d0) -> (d0 + 1)>, own.shared = affine_map<(d0) -> (d0 + 2)>}) {
  %b = affine.apply affine_map<(d0) -> (d0 + 3)>(%a)
  %c = affine.apply affine_map<(d0) -> (d0 + 2)>(%a)
  return
}
func.func private @declared(index {own.map = affine_map<(d0) -> (d0 + 4)>})
