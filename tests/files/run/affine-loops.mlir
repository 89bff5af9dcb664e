// RUN: stepdown-opt --run
// RUN: stepdown-opt --canonicalize --lower-affine --run

func.func @main() {
  %m = memref.alloc() : memref<10xi32>
  %zero = arith.constant 0 : i32
  // In tiles of 4, the last of which is short, each element gets its index.
  affine.for %t = 0 to 10 step 4 {
    affine.for %i = affine_map<(d0) -> (d0)>(%t) to min affine_map<(d0) -> (d0 + 4, 10)>(%t) {
      %v = arith.index_cast %i : index to i32
      affine.store %v, %m[%i] : memref<10xi32>
    }
  }
  // 9 + 7 + 5: from the end, while the counter is even and at most 4.
  %sum = affine.for %i = 0 to 10 iter_args(%acc = %zero) -> i32 {
    %term = affine.if affine_set<(d0) : (d0 mod 2 == 0, 4 - d0 >= 0)>(%i) -> i32 {
      %v = affine.load %m[9 - %i] : memref<10xi32>
      affine.yield %v : i32
    } else {
      affine.yield %zero : i32
    }
    %next = arith.addi %acc, %term : i32
    affine.yield %next : i32
  }
  vector.print %sum : i32
  // The product and the least of 2, 3, 6 and 7.
  %product, %least = affine.parallel (%i, %j) = (2, 0) to (7, 2) step (4, 1) reduce ("muli", "minimumf") -> (i32, f32) {
    %v = affine.load %m[%i + %j] : memref<10xi32>
    %f = arith.sitofp %v : i32 to f32
    affine.yield %v, %f : i32, f32
  }
  vector.print %product : i32
  vector.print %least : f32
  memref.dealloc %m : memref<10xi32>
  return
}
