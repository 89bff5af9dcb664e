// RUN: stepdown-opt --split-input-file --affine-scalrep

func.func @buffer_goes(%a: memref<8xf32>) {
  %t = memref.alloc() : memref<9xf32>
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<8xf32>
    %next = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
    affine.store %x, %t[%next] : memref<9xf32>
    affine.store %x, %t[%i] : memref<9xf32>
    %y = affine.load %t[%i + 1] : memref<9xf32>
    %again = affine.load %a[%i] : memref<8xf32>
    %sum = arith.addf %y, %again : f32
    affine.store %y, %a[%i] : memref<8xf32>
    affine.store %sum, %a[%i] : memref<8xf32>
  }
  memref.dealloc %t : memref<9xf32>
  return
}

// -----

func.func @only_the_element_that_no_turn_writes(%a: memref<8xf32>, %x: f32) {
  affine.store %x, %a[0] : memref<8xf32>
  affine.store %x, %a[1] : memref<8xf32>
  affine.for %i = 1 to 8 {
    %first = affine.load %a[0] : memref<8xf32>
    %second = affine.load %a[1] : memref<8xf32>
    %sum = arith.addf %first, %second : f32
    affine.store %sum, %a[%i] : memref<8xf32>
  }
  return
}

// -----

func.func @arguments_may_be_one(%a: memref<f32>, %b: memref<f32>, %x: f32, %y: f32) -> f32 {
  affine.store %x, %a[] : memref<f32>
  affine.store %y, %b[] : memref<f32>
  %r = affine.load %a[] : memref<f32>
  return %r : f32
}

// -----

func.func @across_branches(%a: memref<2xf32>, %c: i1, %x: f32, %y: f32) -> f32 {
  affine.store %x, %a[0] : memref<2xf32>
  affine.store %x, %a[1] : memref<2xf32>
  cf.cond_br %c, ^side, ^end
^end:
  %r = affine.load %a[0] : memref<2xf32>
  affine.store %y, %a[1] : memref<2xf32>
  return %r : f32
^side:
  cf.br ^end
}

// -----

func.func @written_in_an_earlier_turn(%a: memref<f32>, %n: index, %step: index) {
  %first = affine.load %a[] : memref<f32>
  scf.for %i = %step to %n step %step {
    %x = affine.load %a[] : memref<f32>
    %sum = arith.addf %x, %first : f32
    affine.store %sum, %a[] : memref<f32>
  }
  return
}

// -----

func.func @written_before_a_branch_back(%a: memref<f32>, %x: f32) {
  %first = affine.load %a[] : memref<f32>
  cf.br ^again
^again:
  %old = affine.load %a[] : memref<f32>
  %new = arith.mulf %old, %x : f32
  affine.store %new, %a[] : memref<f32>
  %is_less = arith.cmpf olt, %new, %old : f32
  cf.cond_br %is_less, ^again, ^end
^end:
  return
}

// -----

func.func @written_in_another_block(%a: memref<f32>, %x: f32) -> (f32, f32) {
  %old = affine.load %a[] : memref<f32>
  affine.store %x, %a[] : memref<f32>
  cf.br ^next
^next:
  %new = affine.load %a[] : memref<f32>
  return %old, %new : f32, f32
}

// -----

func.func @written_in_an_else(%a: memref<4xf32>, %x: f32, %y: f32) -> f32 {
  affine.store %x, %a[0] : memref<4xf32>
  affine.for %i = 0 to 4 {
    affine.if affine_set<(d0) : (d0 - 2 >= 0)>(%i) {
    } else {
      affine.store %y, %a[%i] : memref<4xf32>
    }
  }
  %r = affine.load %a[0] : memref<4xf32>
  return %r : f32
}

// -----

func.func @buffer_is_stored(%holder: memref<memref<f32>>, %x: f32) -> f32 {
  %t = memref.alloc() : memref<f32>
  affine.store %x, %t[] : memref<f32>
  %r = affine.load %t[] : memref<f32>
  affine.store %t, %holder[] : memref<memref<f32>>
  return %r : f32
}

// -----

func.func @beyond_the_analysis(%a: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to 4 {
    affine.store %x, %a[%i * symbol(%n)] : memref<?xf32>
    %y = affine.load %a[%i * symbol(%n)] : memref<?xf32>
  }
  return
}
