// RUN: stepdown-opt --split-input-file --run

// Memory that is named twice is freed once, and a retained view keeps its memory: true, false, false, and 5.
func.func @main() -> (i1, i1, i1, i32) {
  %true = arith.constant true
  %false = arith.constant false
  %five = arith.constant 5 : i32
  %a = memref.alloc() : memref<i32>
  memref.store %five, %a[] : memref<i32>
  %b = bufferization.clone %a : memref<i32> to memref<i32>
  %c = bufferization.clone %a : memref<i32> to memref<i32>
  %d = memref.alloca() : memref<i32>
  %view = memref.cast %b : memref<i32> to memref<*xi32>
  %own:3 = bufferization.dealloc (%a, %a, %b, %c : memref<i32>, memref<i32>, memref<i32>, memref<i32>)
    if (%true, %true, %true, %false) retain (%view, %c, %d : memref<*xi32>, memref<i32>, memref<i32>)
  %kept = memref.load %b[] : memref<i32>
  return %own#0, %own#1, %own#2, %kept : i1, i1, i1, i32
}

// -----

func.func @main() -> i32 {
  %true = arith.constant true
  %a = memref.alloc() : memref<i32>
  bufferization.dealloc (%a : memref<i32>) if (%true)
  %gone = memref.load %a[] : memref<i32>
  return %gone : i32
}

// -----

// The first element outlasts growing and shrinking.
func.func @main() -> memref<1xi32> {
  %c0 = arith.constant 0 : index
  %five = arith.constant 5 : i32
  %a = memref.alloc() : memref<2xi32>
  memref.store %five, %a[%c0] : memref<2xi32>
  %more = memref.realloc %a : memref<2xi32> to memref<4xi32>
  %less = memref.realloc %more : memref<4xi32> to memref<1xi32>
  return %less : memref<1xi32>
}
