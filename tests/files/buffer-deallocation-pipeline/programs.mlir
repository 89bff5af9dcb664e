// RUN: stepdown-opt --split-input-file --buffer-deallocation-pipeline
// RUN: stepdown-opt --split-input-file --buffer-deallocation-pipeline=private-function-dynamic-ownership

// An allocation that is returned through a view, one that is not, an argument and a global.
memref.global "private" constant @table : memref<4xf32> = dense<1.0>
func.func @results(%x: memref<4xf32>) -> (memref<2x2xf32>, memref<4xf32>, memref<4xf32>) {
  %scratch = memref.alloc() : memref<4xf32>
  %kept = memref.alloc() : memref<4xf32>
  memref.copy %x, %scratch : memref<4xf32> to memref<4xf32>
  memref.copy %scratch, %kept : memref<4xf32> to memref<4xf32>
  %square = memref.expand_shape %kept [[0, 1]] output_shape [2, 2] : memref<4xf32> into memref<2x2xf32>
  %table = memref.get_global @table : memref<4xf32>
  return %square, %x, %table : memref<2x2xf32>, memref<4xf32>, memref<4xf32>
}

// -----

// Only a run tells whose the chosen buffer is.
func.func @choices(%c: i1, %x: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>) {
  %outer = memref.alloc() : memref<4xf32>
  memref.copy %x, %outer : memref<4xf32> to memref<4xf32>
  %chosen = scf.if %c -> memref<4xf32> {
    %inner = memref.alloc() : memref<4xf32>
    memref.copy %outer, %inner : memref<4xf32> to memref<4xf32>
    scf.yield %inner : memref<4xf32>
  } else {
    scf.yield %outer : memref<4xf32>
  }
  %stack = memref.alloca() : memref<4xf32>
  memref.copy %x, %stack : memref<4xf32> to memref<4xf32>
  %selected = arith.select %c, %outer, %stack : memref<4xf32>
  return %chosen, %selected : memref<4xf32>, memref<4xf32>
}

// -----

// Each round frees the buffer of the round before, but not the first.
func.func @loops(%x: memref<4xf32>) -> memref<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %counted:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %x, %older = %x) -> (memref<4xf32>, memref<4xf32>) {
    %new = memref.alloc() : memref<4xf32>
    memref.copy %older, %new : memref<4xf32> to memref<4xf32>
    scf.yield %new, %old : memref<4xf32>, memref<4xf32>
  }
  %tested:2 = scf.while (%i = %c0, %old = %counted#1) : (index, memref<4xf32>) -> (index, memref<4xf32>) {
    %more = arith.cmpi slt, %i, %c3 : index
    scf.condition(%more) %i, %old : index, memref<4xf32>
  } do {
  ^bb0(%i: index, %old: memref<4xf32>):
    %new = memref.alloc() : memref<4xf32>
    memref.copy %old, %new : memref<4xf32> to memref<4xf32>
    %next = arith.addi %i, %c1 : index
    scf.yield %next, %new : index, memref<4xf32>
  }
  return %tested#1 : memref<4xf32>
}

// -----

func.func @branches(%c: i1, %x: memref<4xf32>) -> memref<4xf32> {
  %both = memref.alloc() : memref<4xf32>
  %one = memref.alloc() : memref<4xf32>
  memref.copy %x, %one : memref<4xf32> to memref<4xf32>
  cf.cond_br %c, ^copy, ^end(%one : memref<4xf32>)
^copy:
  memref.copy %x, %both : memref<4xf32> to memref<4xf32>
  %new = memref.alloc() : memref<4xf32>
  %late = memref.alloc() : memref<4xf32>
  memref.copy %x, %new : memref<4xf32> to memref<4xf32>
  cf.br ^more
^more:
  memref.copy %new, %late : memref<4xf32> to memref<4xf32>
  memref.copy %late, %both : memref<4xf32> to memref<4xf32>
  cf.br ^end(%late : memref<4xf32>)
^end(%result: memref<4xf32>):
  memref.copy %result, %both : memref<4xf32> to memref<4xf32>
  return %result : memref<4xf32>
}

// -----

func.func private @same(%x: memref<4xf32>) -> memref<4xf32> {
  return %x : memref<4xf32>
}
func.func @calls(%x: memref<4xf32>) -> memref<4xf32> {
  %own = memref.alloc() : memref<4xf32>
  memref.copy %x, %own : memref<4xf32> to memref<4xf32>
  %once = call @same(%own) : (memref<4xf32>) -> memref<4xf32>
  %twice = call @same(%once) : (memref<4xf32>) -> memref<4xf32>
  return %twice : memref<4xf32>
}

// -----

// A buffer is handed on, and also used by its own name.
func.func @retained_twice(%c: i1, %x: memref<4xf32>) -> memref<4xf32> {
  %own = memref.alloc() : memref<4xf32>
  cf.cond_br %c, ^use(%own : memref<4xf32>), ^end
^use(%same: memref<4xf32>):
  memref.copy %x, %own : memref<4xf32> to memref<4xf32>
  return %same : memref<4xf32>
^end:
  return %x : memref<4xf32>
}
