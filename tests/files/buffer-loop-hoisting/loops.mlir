// RUN: stepdown-opt --split-input-file --buffer-loop-hoisting

func.func @nest(%c: i1, %n: index, %m: memref<2xf32>) {
  scf.for %i = %n to %n step %n {
    %r = scf.for %j = %n to %n step %n iter_args(%last = %m) -> memref<2xf32> {
      %leaves_both = memref.alloc(%n) : memref<?xf32>
      %leaves_one = memref.alloc(%i) : memref<?xf32>
      %leaves_none = memref.alloc(%j) : memref<?xf32>
      %on_the_stack = memref.alloca() : memref<3xf32>
      %handed_on = memref.alloc() : memref<2xf32>
      scf.if %c {
        %conditional = memref.alloc() : memref<4xf32>
      }
      scf.yield %handed_on : memref<2xf32>
    }
  }
  scf.while : () -> () {
    %before = memref.alloc() : memref<5xf32>
    scf.condition(%c)
  } do {
    %after = memref.alloc() : memref<6xf32>
    scf.yield
  }
  return
}

// -----

func.func @freed_in_each_round(%n: index) {
  scf.for %i = %n to %n step %n {
    %new = memref.alloc() : memref<2xf32>
    memref.dealloc %new : memref<2xf32>
  }
  return
}
