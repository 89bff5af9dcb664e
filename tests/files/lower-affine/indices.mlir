// RUN: stepdown-opt --split-input-file --lower-affine

func.func @maps(%i: index, %n: index) -> (index, index, index, index, index, index) {
  %c9 = arith.constant 9 : index
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 * 3 - s0 + 1)>(%i)[%n]
  %1 = affine.apply affine_map<(d0) -> (d0 mod 5)>(%i)
  %2 = affine.apply affine_map<(d0)[s0] -> (d0 floordiv s0)>(%i)[%n]
  %3 = affine.apply affine_map<(d0) -> (d0 ceildiv 4)>(%i)
  %4 = affine.apply affine_map<(d0) -> (d0 * 2)>(%c9)
  %5 = affine.apply affine_map<(d0) -> (d0 + 1)>(%4)
  return %0, %1, %2, %3, %4, %5 : index, index, index, index, index, index
}

// -----

func.func @extremes(%i: index, %n: index) -> (index, index) {
  %c2 = arith.constant 2 : index
  %0 = affine.min affine_map<(d0)[s0] -> (16, s0 - d0, d0)>(%i)[%n]
  %1 = affine.max affine_map<(d0)[s0] -> (d0, s0 * 3)>(%i)[%c2]
  return %0, %1 : index, index
}

// -----

func.func @split(%p: index, %n: index, %m: index) -> (index, index, index, index, index, index) {
  %0:4 = affine.delinearize_index %p into (7, %n, 3, %m) : index, index, index, index
  %1:2 = affine.delinearize_index %p into (8) : index, index
  return %0#0, %0#1, %0#2, %0#3, %1#0, %1#1 : index, index, index, index, index, index
}

// -----

func.func @join(%m: memref<?xindex>, %k: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      %p = affine.linearize_index disjoint [%j, %i, %k] by (4, %n, 6) : index
      %q = affine.linearize_index [%k, %j, %i] by (%n, %n) : index
      memref.store %q, %m[%p] : memref<?xindex>
    }
  }
  return
}

// -----

// MLIR 22: prints an error, but leaves the op and goes on.
func.func @negative_divisor(%i: index) -> index {
  %0 = affine.apply affine_map<(d0) -> (d0 floordiv -2)>(%i)
  return %0 : index
}
