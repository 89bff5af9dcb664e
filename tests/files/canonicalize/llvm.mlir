// RUN: stepdown-opt --split-input-file --canonicalize
// RUN: stepdown-opt --split-input-file --cse

!inner = !llvm.struct<(i32, array<2 x i32>)>
!outer = !llvm.struct<(i32, !inner)>
llvm.func @sink(i32, ...)
llvm.func @parts(%a: i32, %b: i32, %whole: !outer, %part: !inner) {
  %one = llvm.insertvalue %a, %whole[0] : !outer
  %two = llvm.insertvalue %b, %one[1, 1, 0] : !outer
  %written = llvm.extractvalue %two[0] : !outer
  %untouched = llvm.extractvalue %two[1, 0] : !outer
  %overlapping = llvm.extractvalue %two[1] : !outer
  %through = llvm.extractvalue %overlapping[1, 0] : !inner
  %small = llvm.insertvalue %b, %part[0] : !inner
  %three = llvm.insertvalue %small, %one[1] : !outer
  %within = llvm.extractvalue %three[1, 0] : !outer
  %beside = llvm.extractvalue %three[1, 1, 1] : !outer
  llvm.call @sink(%written, %untouched, %overlapping, %through, %within, %beside) vararg(!llvm.func<void (i32, ...)>)
      : (i32, i32, !inner, i32, i32, i32) -> ()
  llvm.return
}

// -----

!pair = !llvm.struct<(i32, f32)>
llvm.func @sink(...)
llvm.func @parts_of_constants(%a: i32) {
  %zero = llvm.mlir.zero : !pair
  %0 = llvm.extractvalue %zero[0] : !pair
  %undef = llvm.mlir.undef : !pair
  %1 = llvm.extractvalue %undef[1] : !pair
  %poison = llvm.mlir.poison : !pair
  %half = llvm.insertvalue %a, %poison[0] : !pair
  %2 = llvm.extractvalue %half[1] : !pair
  %listed = llvm.mlir.constant([3 : i32, 0.5 : f32]) : !pair
  %3 = llvm.extractvalue %listed[1] : !pair
  %row = llvm.mlir.constant(dense<[4, 5]> : tensor<2xi32>) : !llvm.array<2 x i32>
  %4 = llvm.extractvalue %row[1] : !llvm.array<2 x i32>
  %grid = llvm.mlir.constant(dense<[[1, 2], [6, 7]]> : tensor<2x2xi32>) : !llvm.array<2 x array<2 x i32>>
  %5 = llvm.extractvalue %grid[1, 0] : !llvm.array<2 x array<2 x i32>>
  %splat = llvm.mlir.constant(dense<9> : tensor<2x2xi32>) : !llvm.array<2 x array<2 x i32>>
  %6 = llvm.extractvalue %splat[1, 0] : !llvm.array<2 x array<2 x i32>>
  llvm.call @sink(%0, %1, %2, %3, %4, %5, %6) vararg(!llvm.func<void (...)>) : (i32, f32, f32, f32, i32, i32, i32) -> ()
  llvm.return
}

// -----

llvm.mlir.global private @cell(0 : i32) : i32
llvm.func @sink(...)
llvm.func @pointers(%p: !llvm.ptr, %far: !llvm.ptr<1>, %i: i64) {
  %zero = llvm.mlir.constant(0 : index) : i64
  %same = llvm.getelementptr %p[%zero] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %three = llvm.mlir.constant(3 : index) : i64
  %mixed = llvm.getelementptr inbounds|nuw %p[%i, %three] : (!llvm.ptr, i64, i64) -> !llvm.ptr, !llvm.array<4 x f32>
  %huge = llvm.mlir.constant(268435456 : i64) : i64
  %kept = llvm.getelementptr %p[%huge] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %true = llvm.mlir.constant(true) : i1
  %back = llvm.getelementptr %p[%true] : (!llvm.ptr, i1) -> !llvm.ptr, i8
  %slot = llvm.alloca %three x i8 : (i64) -> !llvm.ptr
  %unused = llvm.alloca %three x i8 : (i64) -> !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %is_null = llvm.icmp "eq" %null, %slot : !llvm.ptr
  %differs = llvm.icmp "ne" %p, %p : !llvm.ptr
  %at_most = llvm.icmp "sle" %i, %i : i64
  %near = llvm.addrspacecast %far : !llvm.ptr<1> to !llvm.ptr
  %again = llvm.addrspacecast %near : !llvm.ptr to !llvm.ptr<1>
  %cell = llvm.mlir.addressof @cell : !llvm.ptr
  %cell_too = llvm.mlir.addressof @cell : !llvm.ptr
  llvm.call @sink(%same, %mixed, %kept, %back, %is_null, %differs, %at_most, %again, %cell, %cell_too)
      vararg(!llvm.func<void (...)>)
      : (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, i1, i1, i1, !llvm.ptr<1>, !llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

// -----

llvm.func @sink(...)
llvm.func @integers(%a: i8, %x: f32) {
  %minus = llvm.mlir.constant(-3 : i8) : i8
  %two = llvm.mlir.constant(2 : i8) : i8
  %eight = llvm.mlir.constant(8 : i8) : i8
  %0 = llvm.zext %minus : i8 to i32
  %1 = llvm.shl %minus, %two : i8
  %2 = llvm.shl %minus, %eight : i8
  %3 = llvm.or %two, %eight : i8
  %4 = llvm.add %two, %a : i8
  %undef = llvm.mlir.undef : i8
  %5 = llvm.mul %undef, %a : i8
  %6 = llvm.and %two, %a : i8
  %bits = llvm.bitcast %x : f32 to i32
  %7 = llvm.bitcast %bits : i32 to f32
  %8 = llvm.bitcast %bits : i32 to vector<2xi16>
  %9 = llvm.add %a, %two : i8
  llvm.call @sink(%0, %1, %2, %3, %4, %5, %6, %7, %8, %9) vararg(!llvm.func<void (...)>)
      : (i32, i8, i8, i8, i8, i8, i8, f32, vector<2xi16>, i8) -> ()
  llvm.return
}

// -----

llvm.func @loads(%p: !llvm.ptr) -> i32 {
  %unused = llvm.load %p : !llvm.ptr -> i32
  %watched = llvm.load volatile %p : !llvm.ptr -> i32
  %first = llvm.load %p : !llvm.ptr -> i32
  %second = llvm.load %p : !llvm.ptr -> i32
  llvm.store %second, %p : i32, !llvm.ptr
  %third = llvm.load %p : !llvm.ptr -> i32
  %sum = llvm.add %first, %third : i32
  llvm.return %sum : i32
}

// -----

llvm.func @branches(%c: i1, %a: i32) -> i32 {
  %true = llvm.mlir.constant(true) : i1
  llvm.cond_br %true, ^left(%a, %a : i32, i32), ^right
^left(%used: i32, %unused: i32):
  llvm.br ^end(%used : i32)
^right:
  %poison = llvm.mlir.poison : i32
  llvm.cond_br %c, ^end(%poison : i32), ^never
^never:
  llvm.unreachable
^lost:
  llvm.br ^end(%a : i32)
^end(%result: i32):
  llvm.return %result : i32
}

// -----

func.func @poison(%a: i32, %c: i1, %x: f32) -> (i32, i32, i64, i1, i32, i32, i32, f32, f32, i1, index) {
  %0 = arith.addi %a, %a : i32
  %poison = ub.poison : i32
  %1 = arith.muli %poison, %0 : i32
  %2 = arith.extsi %poison : i32 to i64
  %3 = arith.cmpi slt, %poison, %a : i32
  %4 = arith.select %c, %poison, %a : i32
  %5 = arith.select %c, %a, %poison : i32
  %unknown = ub.poison : i1
  %6 = arith.select %unknown, %a, %0 : i32
  %float = ub.poison : f32
  %7 = arith.addf %x, %float : f32
  %8 = math.sqrt %float : f32
  %9 = arith.cmpf olt, %x, %float : f32
  %index = ub.poison : index
  %10 = index.sub %index, %index
  return %poison, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10 : i32, i32, i64, i1, i32, i32, i32, f32, f32, i1, index
}
