// RUN: stepdown-opt --split-input-file --affine-parallelize

func.func @running_sums_of_rows(%a: memref<4x8xf32>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 1 to 8 {
      %left = affine.load %a[%i, %j - 1] : memref<4x8xf32>
      %own = affine.load %a[%i, %j] : memref<4x8xf32>
      %sum = arith.addf %left, %own : f32
      affine.store %sum, %a[%i, %j] : memref<4x8xf32>
    }
  }
  return
}

// -----

func.func @transpose_in_place(%a: memref<4x4xf32>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %x = affine.load %a[%j, %i] : memref<4x4xf32>
      affine.store %x, %a[%i, %j] : memref<4x4xf32>
    }
  }
  return
}

// -----

func.func @steps_and_bounds_keep_them_apart(%a: memref<?xf32>, %n: index) {
  affine.for %i = 0 to %n step 2 {
    %x = affine.load %a[%i + 1] : memref<?xf32>
    affine.store %x, %a[%i] : memref<?xf32>
  }
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i + 8] : memref<?xf32>
    affine.store %x, %a[%i] : memref<?xf32>
  }
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i + symbol(%n)] : memref<?xf32>
    affine.store %x, %a[%i] : memref<?xf32>
  }
  return
}

// -----

func.func @a_buffer_for_each_turn(%x: f32) {
  affine.for %i = 0 to 8 {
    %own = memref.alloca() : memref<f32>
    affine.store %x, %own[] : memref<f32>
  }
  return
}

// -----

func.func @views_that_do_not_overlap(%a: memref<2x8xf32>) {
  %flat = memref.collapse_shape %a [[0, 1]] : memref<2x8xf32> into memref<16xf32>
  %second = memref.subview %a[1, 0] [1, 8] [1, 1] : memref<2x8xf32> to memref<8xf32, strided<[1], offset: 8>>
  affine.for %i = 0 to 8 {
    %x = affine.load %flat[7 - %i] : memref<16xf32>
    affine.store %x, %second[%i] : memref<8xf32, strided<[1], offset: 8>>
  }
  return
}

// -----

func.func @views_that_overlap(%a: memref<9xf32>) {
  %rest = memref.subview %a[1] [8] [1] : memref<9xf32> to memref<8xf32, strided<[1], offset: 1>>
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<9xf32>
    affine.store %x, %rest[%i] : memref<8xf32, strided<[1], offset: 1>>
  }
  return
}

// -----

memref.global "private" @state : memref<9xf32> = dense<1.0>

func.func @one_global_by_two_names() {
  %a = memref.get_global @state : memref<9xf32>
  %b = memref.get_global @state : memref<9xf32>
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<9xf32>
    affine.store %x, %b[%i + 1] : memref<9xf32>
  }
  return
}

// -----

func.func @all_turns_but_the_first(%a: memref<f32>, %b: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    affine.if affine_set<(d0) : (-d0 >= 0)>(%i) {
    } else {
      %x = affine.load %b[%i] : memref<8xf32>
      affine.store %x, %a[] : memref<f32>
    }
  }
  return
}

// -----

func.func @beyond_the_analysis(%a: memref<9xf32>, %b: memref<9xf32>, %which: i1) {
  %either = arith.select %which, %a, %b : memref<9xf32>
  affine.for %i = 0 to 8 {
    %x = affine.load %a[%i] : memref<9xf32>
    affine.store %x, %either[%i + 1] : memref<9xf32>
  }
  return
}

// -----

func.func @no_affine_access(%a: memref<8xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    memref.store %x, %a[%i] : memref<8xf32>
  }
  return
}
