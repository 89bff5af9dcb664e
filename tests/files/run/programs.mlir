// RUN: stepdown-opt --split-input-file --run

// Integers wrap, and each op reads the sign in its own way.
func.func @main() {
  %a = arith.constant -100 : i8
  %b = arith.constant 7 : i8
  %0 = arith.muli %a, %b : i8
  %1 = arith.floordivsi %a, %b : i8
  %2 = arith.divui %a, %b : i8
  %3 = arith.shrui %a, %b : i8
  %4:2 = arith.mulsi_extended %a, %b : i8
  %5 = math.ctlz %b : i8
  %6 = arith.cmpi ult, %b, %a : i8
  %7 = arith.extsi %6 : i1 to i8
  %8 = arith.uitofp %a : i8 to f32
  %9 = arith.bitcast %8 : f32 to i32
  vector.print %0 : i8
  vector.print %1 : i8
  vector.print %2 : i8
  vector.print %3 : i8
  vector.print %4#1 : i8
  vector.print %5 : i8
  vector.print %7 : i8
  vector.print %9 : i32
  return
}

// -----

// Loops, branches, recursion and a global.
memref.global "private" @calls : memref<i32> = dense<0>
func.func private @fibonacci(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %counter = memref.get_global @calls : memref<i32>
  %calls = memref.load %counter[] : memref<i32>
  %more = arith.addi %calls, %one : i32
  memref.store %more, %counter[] : memref<i32>
  %small = arith.cmpi sle, %n, %one : i32
  cf.cond_br %small, ^done(%n : i32), ^recur
^recur:
  %n1 = arith.subi %n, %one : i32
  %n2 = arith.subi %n1, %one : i32
  %f1 = call @fibonacci(%n1) : (i32) -> i32
  %f2 = call @fibonacci(%n2) : (i32) -> i32
  %sum = arith.addi %f1, %f2 : i32
  cf.br ^done(%sum : i32)
^done(%result: i32):
  return %result : i32
}
func.func @main() {
  %c0 = arith.constant 0 : i32
  %c3 = arith.constant 3 : i32
  %c10 = arith.constant 10 : i32
  %total = scf.for %i = %c0 to %c10 step %c3 iter_args(%sum = %c0) -> i32 : i32 {
    %f = func.call @fibonacci(%i) : (i32) -> i32
    %next = arith.addi %sum, %f : i32
    scf.yield %next : i32
  }
  %last = scf.while (%x = %total) : (i32) -> i32 {
    %large = arith.cmpi sgt, %x, %c3 : i32
    scf.if %large {
      vector.print %x : i32
    }
    scf.condition(%large) %x : i32
  } do {
  ^bb0(%x: i32):
    %third = arith.divsi %x, %c3 : i32
    scf.yield %third : i32
  }
  vector.print %last : i32
  %counter = memref.get_global @calls : memref<i32>
  %calls = memref.load %counter[] : memref<i32>
  vector.print %calls : i32
  return
}

// -----

// Views share their buffer, and a loop sees what its earlier turns wrote.
memref.global "private" constant @table : memref<2x4xi32> = dense<[[1, 2, 3, 4], [5, 6, 7, 8]]>
func.func private @printMemrefI32(memref<*xi32>)
func.func @main() {
  %table = memref.get_global @table : memref<2x4xi32>
  %buffer = memref.alloc() : memref<2x4xi32>
  memref.copy %table, %buffer : memref<2x4xi32> to memref<2x4xi32>
  %flat = memref.collapse_shape %buffer [[0, 1]] : memref<2x4xi32> into memref<8xi32>
  %front = memref.subview %flat[0] [7] [1] : memref<8xi32> to memref<7xi32, strided<[1]>>
  %back = memref.subview %flat[1] [7] [1] : memref<8xi32> to memref<7xi32, strided<[1], offset: 1>>
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%front : memref<7xi32, strided<[1]>>) outs(%back : memref<7xi32, strided<[1], offset: 1>>) {
  ^bb0(%before: i32, %here: i32):
    %sum = arith.addi %before, %here : i32
    linalg.yield %sum : i32
  }
  %cube = memref.expand_shape %flat [[0, 1, 2]] output_shape [2, 2, 2] : memref<8xi32> into memref<2x2x2xi32>
  %face = memref.subview %cube[0, 0, 1] [2, 2, 1] [1, 1, 1] : memref<2x2x2xi32> to memref<2x2xi32, strided<[4, 2], offset: 1>>
  %any = memref.cast %face : memref<2x2xi32, strided<[4, 2], offset: 1>> to memref<*xi32>
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()
  memref.dealloc %buffer : memref<2x4xi32>
  return
}

// -----

// A map that is not linear, a body with a region, and a loop longer than a row of registers.
func.func private @printMemrefI64(tensor<*xi64>)
func.func @main() {
  %long = tensor.generate {
  ^bb0(%i: index):
    %square = affine.apply affine_map<(i)[s] -> (i * s)>(%i)[%i]
    %x = index.casts %square : index to i64
    tensor.yield %x : i64
  } : tensor<300xi64>
  %empty = tensor.empty() : tensor<300xi64>
  %mixed = linalg.generic {indexing_maps = [affine_map<(i) -> (299 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%long : tensor<300xi64>) outs(%empty : tensor<300xi64>) {
  ^bb0(%x: i64, %out: i64):
    %i = linalg.index 0 : index
    %y = tensor.extract %long[%i] : tensor<300xi64>
    %z = arith.subi %x, %y : i64
    linalg.yield %z : i64
  } -> tensor<300xi64>
  %zeros = arith.constant dense<0> : tensor<3xi64>
  %sums = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i mod 3)>], iterator_types = ["reduction"]}
      ins(%mixed : tensor<300xi64>) outs(%zeros : tensor<3xi64>) {
  ^bb0(%x: i64, %sum: i64):
    %i = linalg.index 0 : index
    %limit = arith.constant 200 : index
    %early = arith.cmpi ult, %i, %limit : index
    %next = scf.if %early -> i64 {
      %more = arith.addi %sum, %x : i64
      scf.yield %more : i64
    } else {
      scf.yield %sum : i64
    }
    linalg.yield %next : i64
  } -> tensor<3xi64>
  %any = tensor.cast %sums : tensor<3xi64> to tensor<*xi64>
  call @printMemrefI64(%any) : (tensor<*xi64>) -> ()
  return
}
