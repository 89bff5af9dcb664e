// RUN: stepdown-opt --split-input-file --inline

llvm.func @twice(%a: i32) -> i32 attributes {sym_visibility = "private"} {
  %sum = llvm.add %a, %a : i32
  llvm.return %sum : i32
}
llvm.func @pick(%c: i1, %a: i32) -> i32 {
  llvm.cond_br %c, ^same, ^double
^same:
  llvm.return %a : i32
^double:
  %doubled = llvm.call @twice(%a) : (i32) -> i32
  llvm.return %doubled : i32
}
llvm.func @stays(%a: i32) -> i32 attributes {no_inline} {
  llvm.return %a : i32
}
llvm.func @any(%a: i32, ...) -> i32 {
  llvm.return %a : i32
}
llvm.func @main(%c: i1, %a: i32) -> i32 {
  %0 = llvm.call @pick(%c, %a) : (i1, i32) -> i32
  %1 = llvm.call @stays(%0) : (i32) -> i32
  %2 = llvm.call @any(%1, %c) vararg(!llvm.func<i32 (i32, ...)>) : (i32, i1) -> i32
  llvm.return %2 : i32
}

// -----

llvm.func @use(!llvm.ptr)
llvm.func @scratch(%n: i64) {
  %room = llvm.alloca %n x f32 : (i64) -> !llvm.ptr
  llvm.call @use(%room) : (!llvm.ptr) -> ()
  llvm.return
}
llvm.func @in_a_loop(%n: i64) {
  llvm.br ^again
^again:
  llvm.call @scratch(%n) : (i64) -> ()
  llvm.br ^again
}

// -----

llvm.func @stop() {
  llvm.unreachable
}
llvm.func @main(%p: !llvm.ptr, %a: i32) {
  llvm.call @stop() : () -> ()
  llvm.store %a, %p : i32, !llvm.ptr
  llvm.return
}
