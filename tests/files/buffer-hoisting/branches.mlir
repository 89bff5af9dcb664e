// RUN: stepdown-opt --split-input-file --buffer-hoisting

func.func @conditional(%c: i1, %n: index, %m: memref<?xf32>) -> memref<?xf32> {
  %r = scf.if %c -> memref<?xf32> {
    %stays_inside = memref.alloc() : memref<2xf32>
    %handed_on = memref.alloc(%n) : memref<?xf32>
    scf.yield %handed_on : memref<?xf32>
  } else {
    %twice = arith.addi %n, %n : index
    %inner = scf.if %c -> memref<?xf32> {
      %needs_its_size = memref.alloc(%twice) : memref<?xf32>
      scf.yield %needs_its_size : memref<?xf32>
    } else {
      %on_the_stack = memref.alloca(%n) : memref<?xf32>
      scf.yield %on_the_stack : memref<?xf32>
    }
    scf.yield %inner : memref<?xf32>
  }
  return %r : memref<?xf32>
}

func.func @blocks(%c: i1, %m: memref<2xf32>) -> memref<2xf32> {
  cf.cond_br %c, ^new, ^join(%m : memref<2xf32>)
^new:
  %new = memref.alloc() : memref<2xf32>
  cf.br ^join(%new : memref<2xf32>)
^join(%r: memref<2xf32>):
  return %r : memref<2xf32>
}

func.func @stays_in_its_loop(%c: i1, %n: index, %m: memref<2xf32>) -> memref<2xf32> {
  %r = scf.for %i = %n to %n step %n iter_args(%last = %m) -> memref<2xf32> {
    %next = scf.if %c -> memref<2xf32> {
      %new = memref.alloc() : memref<2xf32>
      scf.yield %new : memref<2xf32>
    } else {
      scf.yield %last : memref<2xf32>
    }
    scf.yield %next : memref<2xf32>
  }
  return %r : memref<2xf32>
}

// -----

func.func @loop_of_branches(%c: i1, %d: i1, %m: memref<2xf32>) -> memref<2xf32> {
  cf.cond_br %c, ^round(%m : memref<2xf32>), ^end(%m : memref<2xf32>)
^round(%last: memref<2xf32>):
  %new = memref.alloc() : memref<2xf32>
  memref.copy %last, %new : memref<2xf32> to memref<2xf32>
  cf.cond_br %d, ^round(%new : memref<2xf32>), ^end(%new : memref<2xf32>)
^end(%r: memref<2xf32>):
  return %r : memref<2xf32>
}

// -----

// MLIR 22: crashes on the block that control never reaches.
func.func @unreached(%m: memref<2xf32>) -> memref<2xf32> {
  cf.br ^join(%m : memref<2xf32>)
^never:
  %unreached = memref.alloc() : memref<2xf32>
  cf.br ^join(%unreached : memref<2xf32>)
^join(%r: memref<2xf32>):
  return %r : memref<2xf32>
}
