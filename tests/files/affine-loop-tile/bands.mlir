// RUN: stepdown-opt --split-input-file --affine-loop-tile=tile-size=4

func.func @cut_short_whole_and_small(%a: memref<10x8x3xf32>, %x: f32) {
  affine.for %i = 0 to 10 {
    affine.for %j = 0 to 8 {
      affine.for %k = 0 to 3 {
        affine.store %x, %a[%i, %j, %k] : memref<10x8x3xf32>
      }
    }
  }
  return
}

// -----

func.func @symbols_and_steps(%a: memref<?x?xf32>, %x: f32, %m: index, %n: index) {
  affine.for %i = %m to %n step 2 {
    affine.for %j = 0 to min affine_map<(d0)[s0] -> (d0, s0 + 5)>(%n)[%m] {
      affine.store %x, %a[%i, %j] : memref<?x?xf32>
    }
  }
  return
}

// -----

func.func @triangle(%a: memref<8x8xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to affine_map<(d0) -> (d0)>(%i) {
      affine.store %x, %a[%i, %j] : memref<8x8xf32>
    }
  }
  return
}

// -----

func.func @diagonal(%a: memref<9x9xf32>) {
  affine.for %i = 1 to 9 {
    affine.for %j = 0 to 8 {
      %x = affine.load %a[%i - 1, %j + 1] : memref<9x9xf32>
      affine.store %x, %a[%i, %j] : memref<9x9xf32>
    }
  }
  return
}

// -----

func.func @from_further_along_the_row_above(%a: memref<9x16xf32>) {
  affine.for %i = 1 to 9 {
    affine.for %j = 0 to 8 {
      %x = affine.load %a[%i - 1, %j * 2 + 1] : memref<9x16xf32>
      affine.store %x, %a[%i, %j] : memref<9x16xf32>
    }
  }
  return
}

// -----

func.func @sum_of_all(%a: memref<8x8xf32>, %sum: memref<f32>) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %x = affine.load %a[%i, %j] : memref<8x8xf32>
      %old = affine.load %sum[] : memref<f32>
      %new = arith.addf %old, %x : f32
      affine.store %new, %sum[] : memref<f32>
    }
  }
  return
}

// -----

func.func private @visit(index, index)

func.func @calls(%n: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      func.call @visit(%i, %j) : (index, index) -> ()
    }
  }
  affine.for %i = 0 to %n {
    func.call @visit(%i, %i) : (index, index) -> ()
  }
  return
}

// -----

func.func @scratch(%a: memref<8x8xf32>, %row: memref<1x2xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      affine.for %k = 0 to 2 {
        affine.store %x, %row[0, %k] : memref<1x2xf32>
      }
      %y = affine.load %row[0, 1] : memref<1x2xf32>
      affine.store %y, %a[%i, %j] : memref<8x8xf32>
    }
  }
  return
}

// -----

func.func @read_before_it_is_filled(%a: memref<8x8xf32>, %row: memref<1x2xf32>) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %x = affine.load %a[%i, %j] : memref<8x8xf32>
      affine.for %k = 0 to 2 {
        affine.store %x, %row[0, %k] : memref<1x2xf32>
        %y = affine.load %row[0, 1 - %k] : memref<1x2xf32>
        affine.store %y, %a[%i, %j] : memref<8x8xf32>
      }
    }
  }
  return
}
