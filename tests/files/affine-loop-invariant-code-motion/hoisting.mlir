// RUN: stepdown-opt --split-input-file --affine-loop-invariant-code-motion

func.func @loads_stores_and_loops(%a: memref<8xf32>, %b: memref<8x8xf32>, %c: memref<8xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %square = arith.mulf %x, %x : f32
      %row = affine.load %a[%i] : memref<8xf32>
      %sum = arith.addf %row, %square : f32
      affine.store %sum, %b[%i, %j] : memref<8x8xf32>
      affine.store %x, %c[%j] : memref<8xf32>
    }
  }
  return
}

// -----

func.func @only_the_source_of_a_copy(%a: memref<8xf32>, %b: memref<8xf32>, %c: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %x = affine.load %a[0] : memref<8xf32>
    %y = affine.load %b[0] : memref<8xf32>
    %z = affine.load %c[0] : memref<8xf32>
    memref.copy %a, %b : memref<8xf32> to memref<8xf32>
    linalg.abs ins(%a : memref<8xf32>) outs(%c : memref<8xf32>)
  }
  return
}

// -----

func.func @a_tile_has_a_turn(%a: memref<?xf32>, %b: memref<?xf32>, %n: index) {
  affine.for %i = 0 to %n step 4 {
    affine.for %j = affine_map<(d0) -> (d0)>(%i) to min affine_map<(d0)[s0] -> (d0 + 4, s0)>(%i)[%n] {
      %first = affine.load %a[%i] : memref<?xf32>
      affine.store %first, %b[%j] : memref<?xf32>
    }
  }
  return
}

// -----

func.func @may_have_no_turn(%a: memref<?xi32>, %n: index, %x: i32) {
  affine.for %i = 0 to %n {
    %sum = arith.addi %x, %x : i32
    %quotient = arith.divsi %sum, %x : i32
    affine.store %sum, %a[0] : memref<?xi32>
  }
  return
}

// -----

// The view never reaches the first element, and does reach the second.
func.func @written_through_a_view(%a: memref<8xf32>) {
  %view = memref.subview %a[1] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 1>>
  affine.for %i = 0 to 4 {
    %first = affine.load %a[0] : memref<8xf32>
    %second = affine.load %a[1] : memref<8xf32>
    %sum = arith.addf %first, %second : f32
    affine.store %sum, %view[%i] : memref<4xf32, strided<[1], offset: 1>>
  }
  return
}

// -----

func.func private @change(memref<8xf32>)

func.func @written_by_a_call(%a: memref<8xf32>, %b: memref<8xf32>) {
  affine.for %i = 0 to 4 {
    %x = affine.load %a[0] : memref<8xf32>
    %y = affine.load %b[0] : memref<8xf32>
    func.call @change(%a) : (memref<8xf32>) -> ()
  }
  return
}

// -----

// MLIR 22: moves the scf.if away from the counter that it uses.
func.func @region_uses_the_counter(%c: i1, %x: index) {
  affine.for %i = 0 to 4 {
    %chosen = scf.if %c -> index {
      scf.yield %i : index
    } else {
      scf.yield %x : index
    }
  }
  return
}
