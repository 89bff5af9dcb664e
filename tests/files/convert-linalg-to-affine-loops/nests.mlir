// RUN: stepdown-opt --split-input-file --convert-linalg-to-affine-loops

func.func @product(%a: memref<?x4xf32>, %b: memref<4x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul ins(%a, %b : memref<?x4xf32>, memref<4x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

// -----

func.func @window(%in: memref<9xi32>, %row: memref<1x4xi32>, %out: memref<4xi32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i * 2 + 1)>, affine_map<(i) -> (0, i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%in, %row : memref<9xi32>, memref<1x4xi32>) outs(%out : memref<4xi32>) {
  ^bb0(%x: i32, %y: i32, %old: i32):
    %i = linalg.index 0 : index
    %at = arith.index_cast %i : index to i32
    %sum = arith.addi %x, %y : i32
    %new = arith.muli %sum, %at : i32
    linalg.yield %new : i32
  }
  return
}

// -----

memref.global "private" constant @half : memref<4xf32> = dense<0.5>
memref.global "private" constant @one : memref<i32> = dense<1>

// A load within a loop folds a round later than one without, which decides the order of the two constants.
func.func @from_constants(%floats: memref<4xf32>, %int: memref<i32>) {
  %half = memref.get_global @half : memref<4xf32>
  %one = memref.get_global @one : memref<i32>
  linalg.copy ins(%half : memref<4xf32>) outs(%floats : memref<4xf32>)
  linalg.copy ins(%one : memref<i32>) outs(%int : memref<i32>)
  return
}

// -----

// MLIR 22: builds an affine.for whose bound is no symbol, which is invalid.
func.func @growing_buffer(%n: index, %x: f32) {
  %c1 = arith.constant 1 : index
  scf.for %size = %c1 to %n step %c1 {
    %m = memref.alloc(%size) : memref<?xf32>
    linalg.fill ins(%x : f32) outs(%m : memref<?xf32>)
  }
  return
}
