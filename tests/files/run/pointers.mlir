// RUN: stepdown-opt --split-input-file --run

// A struct goes through memory, and a float's bytes are read one by one.
llvm.func @main() -> !llvm.struct<(i8, f64, i16)> {
  %one = llvm.mlir.constant(1 : i64) : i64
  %byte = llvm.mlir.constant(-3 : i8) : i8
  %float = llvm.mlir.constant(1.5 : f64) : f64
  %none = llvm.mlir.poison : !llvm.struct<(i8, f64)>
  %half = llvm.insertvalue %byte, %none[0] : !llvm.struct<(i8, f64)>
  %pair = llvm.insertvalue %float, %half[1] : !llvm.struct<(i8, f64)>
  %p = llvm.alloca %one x !llvm.struct<(i8, f64)> : (i64) -> !llvm.ptr
  llvm.store %pair, %p : !llvm.struct<(i8, f64)>, !llvm.ptr
  %first = llvm.load %p : !llvm.ptr -> i8
  %field = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, f64)>
  %second = llvm.load %field : !llvm.ptr -> f64
  %top = llvm.getelementptr %field[3] : (!llvm.ptr) -> !llvm.ptr, i16
  %exponent = llvm.load %top : !llvm.ptr -> i16
  %0 = llvm.mlir.undef : !llvm.struct<(i8, f64, i16)>
  %1 = llvm.insertvalue %first, %0[0] : !llvm.struct<(i8, f64, i16)>
  %2 = llvm.insertvalue %second, %1[1] : !llvm.struct<(i8, f64, i16)>
  %3 = llvm.insertvalue %exponent, %2[2] : !llvm.struct<(i8, f64, i16)>
  llvm.return %3 : !llvm.struct<(i8, f64, i16)>
}

// -----

// A global is copied to the heap, and printed.
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @sqrtf(f32) -> f32
llvm.func @printF32(f32)
llvm.func @printString(!llvm.ptr)
llvm.mlir.global private constant @squares(dense<[[1.0, 4.0], [9.0, 16.0]]> : tensor<2x2xf32>) : !llvm.array<2 x array<2 x f32>>
llvm.mlir.global private constant @label("root: \00")
llvm.func @main() -> i64 {
  %null = llvm.mlir.zero : !llvm.ptr
  %end = llvm.getelementptr %null[4] : (!llvm.ptr) -> !llvm.ptr, f32
  %bytes = llvm.ptrtoint %end : !llvm.ptr to i64
  %copy = llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr
  %squares = llvm.mlir.addressof @squares : !llvm.ptr
  "llvm.intr.memcpy"(%copy, %squares, %bytes) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %third = llvm.getelementptr %copy[0, 1, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x array<2 x f32>>
  %nine = llvm.load %third : !llvm.ptr -> f32
  %three = llvm.call @sqrtf(%nine) : (f32) -> f32
  %label = llvm.mlir.addressof @label : !llvm.ptr
  llvm.call @printString(%label) : (!llvm.ptr) -> ()
  llvm.call @printF32(%three) : (f32) -> ()
  llvm.call @free(%copy) : (!llvm.ptr) -> ()
  llvm.return %bytes : i64
}

// -----

// The room that a lowered alloc takes for aligning is no part of its buffer.
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @main() -> f32 {
  %size = llvm.mlir.constant(16 : i64) : i64
  %alignment = llvm.mlir.constant(64 : i64) : i64
  %most = llvm.mlir.constant(63 : i64) : i64
  %bytes = llvm.add %size, %alignment : i64
  %p = llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr
  %address = llvm.ptrtoint %p : !llvm.ptr to i64
  %bumped = llvm.add %address, %most : i64
  %rest = llvm.urem %bumped, %alignment : i64
  %rounded = llvm.sub %bumped, %rest : i64
  %aligned = llvm.inttoptr %rounded : i64 to !llvm.ptr
  %past = llvm.getelementptr %aligned[4] : (!llvm.ptr) -> !llvm.ptr, f32
  %x = llvm.load %past : !llvm.ptr -> f32
  llvm.return %x : f32
}

// -----

// The last turn of a loop writes past the end.
llvm.func @main() {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %length = llvm.mlir.constant(20 : i64) : i64
  %end = llvm.mlir.constant(21 : i64) : i64
  %p = llvm.alloca %length x i64 : (i64) -> !llvm.ptr
  llvm.br ^head(%zero : i64)
^head(%i: i64):
  %more = llvm.icmp "slt" %i, %end : i64
  llvm.cond_br %more, ^body, ^exit
^body:
  %at = llvm.getelementptr %p[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  llvm.store %i, %at : i64, !llvm.ptr
  %next = llvm.add %i, %one : i64
  llvm.br ^head(%next : i64)
^exit:
  llvm.return
}

// -----

llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @after_free() -> i64 {
  %eight = llvm.mlir.constant(8 : i64) : i64
  %p = llvm.call @malloc(%eight) : (i64) -> !llvm.ptr
  llvm.store %eight, %p : i64, !llvm.ptr
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  %x = llvm.load %p : !llvm.ptr -> i64
  llvm.return %x : i64
}

// -----

llvm.func @aligned_alloc(i64, i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @freed_twice() {
  %eight = llvm.mlir.constant(8 : i64) : i64
  %p = llvm.call @aligned_alloc(%eight, %eight) : (i64, i64) -> !llvm.ptr
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  llvm.call @free(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// -----

llvm.func @local() -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i64) : i64
  %p = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.store %one, %p : i64, !llvm.ptr
  llvm.return %p : !llvm.ptr
}
llvm.func @main() -> i64 {
  %p = llvm.call @local() : () -> !llvm.ptr
  %x = llvm.load %p : !llvm.ptr -> i64
  llvm.return %x : i64
}

// -----

llvm.func @unwritten() -> i32 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %p = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
  %x = llvm.load %p : !llvm.ptr -> i32
  llvm.return %x : i32
}

// -----

llvm.func @far_away() -> i8 {
  %one = llvm.mlir.constant(1 : i64) : i64
  %far = llvm.mlir.constant(4294967296 : i64) : i64
  %p = llvm.alloca %one x i8 : (i64) -> !llvm.ptr
  %neighbour = llvm.alloca %one x i8 : (i64) -> !llvm.ptr
  %q = llvm.getelementptr %p[%far] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %x = llvm.load %q : !llvm.ptr -> i8
  llvm.return %x : i8
}

// -----

llvm.func @reached() {
  llvm.unreachable
}

// -----

llvm.func @without_a_memref(%p: !llvm.ptr) {
  llvm.return
}

// -----

// Half converted: a store through the descriptor shows in the memref.
func.func @main() -> memref<2xi32> {
  %m = memref.alloc() : memref<2xi32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %five = arith.constant 5 : i32
  memref.store %five, %m[%c0] : memref<2xi32>
  %d = builtin.unrealized_conversion_cast %m : memref<2xi32> to !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %i = builtin.unrealized_conversion_cast %c1 : index to i64
  %p = llvm.extractvalue %d[1] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %at = llvm.getelementptr %p[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %ten = llvm.add %five, %five : i32
  llvm.store %ten, %at : i32, !llvm.ptr
  %back = builtin.unrealized_conversion_cast %d : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)> to memref<2xi32>
  return %back : memref<2xi32>
}
