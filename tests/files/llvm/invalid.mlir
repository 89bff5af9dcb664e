// RUN: stepdown-opt --split-input-file

llvm.func @f(%a: f32) {
  %0 = llvm.add %a, %a : f32
  llvm.return
}

// -----

llvm.func @f(index)

// -----

llvm.func @f() -> (i32, i32)

// -----

llvm.func internal @f()

// -----

llvm.func @f(!llvm.ptr<f32>)

// -----

llvm.func @f(!llvm.array<2 x void>)

// -----

llvm.func @f() -> i32 {
  llvm.return
}

// -----

llvm.func @f() {
  %0 = llvm.mlir.constant(1.0 : f32) : f64
  llvm.return
}

// -----

llvm.func @f() {
  %0 = llvm.mlir.constant(dense<1> : tensor<3xi8>) : !llvm.array<2 x i8>
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  %0 = llvm.sext %a : i32 to i8
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.bitcast %p : !llvm.ptr to i64
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(i32, f32)>) {
  %0 = "llvm.extractvalue"(%s) <{position = array<i64: 2>}> : (!llvm.struct<(i32, f32)>) -> i32
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(i32, f32)>) {
  %0 = "llvm.extractvalue"(%s) <{position = array<i64: 1>}> : (!llvm.struct<(i32, f32)>) -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32) {
  %0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, f32)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, f32
  llvm.return
}

// -----

llvm.func @g(i32)
llvm.func @f(%x: f32) {
  llvm.call @g(%x) : (f32) -> ()
  llvm.return
}

// -----

func.func private @g()
llvm.func @f() {
  llvm.call @g() : () -> ()
  llvm.return
}

// -----

llvm.func @g(...)
llvm.func @f() {
  llvm.call @g() : () -> ()
  llvm.return
}

// -----

llvm.mlir.global @g() : i32
llvm.func @f() {
  %0 = llvm.mlir.addressof @g : !llvm.ptr<1>
  llvm.return
}

// -----

llvm.mlir.global @g() {alignment = 3 : i64} : i32

// -----

llvm.mlir.global @g("abc") : !llvm.array<2 x i8>

// -----

llvm.mlir.global @g() : i32 {
  %0 = llvm.mlir.zero : i64
  llvm.return %0 : i64
}

// -----

llvm.func @part_of_a_struct() {
  %0 = llvm.mlir.constant([1 : i32, #llvm.zero]) : !llvm.struct<(i32, ptr)>
  llvm.return
}
