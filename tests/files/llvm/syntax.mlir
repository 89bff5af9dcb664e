// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic

llvm.mlir.global private constant @weights(dense<[1.5, 2.5]> : tensor<2xf32>) {alignment = 64 : i64} : !llvm.array<2 x f32>
llvm.mlir.global internal hidden thread_local unnamed_addr @count(0 : i32) {addr_space = 1 : i32} : i32
llvm.mlir.global @greeting("hi\00")
llvm.mlir.global @computed() : !llvm.ptr {
  %0 = llvm.mlir.addressof @weights : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.func @constants() {
  %0 = llvm.mlir.constant(1 : index) : i64
  %1 = llvm.mlir.constant(0.5 : f8E4M3FN) : i8
  %2 = llvm.mlir.constant(dense<1.0> : vector<4xf16>) : vector<4xf16>
  %3 = llvm.mlir.constant([1 : i32, 2.0 : f32]) : !llvm.struct<(i32, f32)>
  %4 = llvm.mlir.constant("ab") : !llvm.array<2 x i8>
  %5 = llvm.mlir.zero : !llvm.ptr<3>
  %6 = llvm.mlir.undef : !llvm.struct<packed (i8, !llvm.array<2 x ptr>)>
  %7 = llvm.mlir.poison {tag} : !llvm.struct<"pair", (i32, bf16)>
  %8 = llvm.mlir.addressof @count : !llvm.ptr<1>
  %9 = ub.poison : index
  llvm.return
}

// -----

llvm.func @arithmetic(%a: i32, %x: f32, %v: vector<4xf32>, %p: !llvm.ptr, %c: i1) {
  %0 = llvm.add %a, %a overflow<nuw, nsw> : i32
  %1 = llvm.sub %a, %a overflow<none> {tag} : i32
  %2 = llvm.udiv exact %a, %a : i32
  %3 = llvm.or disjoint %a, %a : i32
  %4 = llvm.fmul %x, %x {fastmathFlags = #llvm.fastmath<reassoc, nnan>} : f32
  %5 = llvm.fneg %v {fastmathFlags = #llvm.fastmath<fast>} : vector<4xf32>
  %6 = llvm.icmp "ult" %p, %p : !llvm.ptr
  %7 = llvm.fcmp "_true" %v, %v : vector<4xf32>
  %8 = llvm.select %c, %x, %x : i1, f32
  %9 = llvm.zext nneg %a : i32 to i64
  %10 = llvm.trunc %a overflow<nsw> : i32 to i8
  %11 = llvm.sitofp %a : i32 to f64
  %12 = llvm.fptrunc %x : f32 to f16
  %13 = llvm.ptrtoint %p : !llvm.ptr to i64
  %14 = llvm.bitcast %x : f32 to i32
  %15 = llvm.extractelement %v[%a : i32] : vector<4xf32>
  %16 = llvm.insertelement %x, %v[%a : i32] : vector<4xf32>
  llvm.return
}

// -----

llvm.func @intrinsics(%a: i32, %x: f32, %p: !llvm.ptr) {
  %0 = llvm.intr.exp(%x) {fastmathFlags = #llvm.fastmath<afn>} : (f32) -> f32
  %1 = llvm.intr.maximum(%x, %x) : (f32, f32) -> f32
  %2 = llvm.intr.fma(%x, %x, %x) : (f32, f32, f32) -> f32
  %3 = llvm.intr.powi(%x, %a) : (f32, i32) -> f32
  %4 = llvm.intr.umin(%a, %a) : (i32, i32) -> i32
  %5 = llvm.intr.ctpop(%a) : (i32) -> i32
  %6 = "llvm.intr.ctlz"(%a) <{is_zero_poison = false}> : (i32) -> i32
  %7 = "llvm.intr.is.fpclass"(%x) <{bit = 3 : i32}> : (f32) -> i1
  %8 = "llvm.intr.uadd.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %9 = llvm.intr.stacksave : !llvm.ptr
  "llvm.intr.memcpy"(%p, %9, %a) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  llvm.intr.stackrestore %9 : !llvm.ptr
  llvm.return
}

// -----

llvm.func @memory(%n: i64, %x: f32, %s: !llvm.struct<(f32, array<2 x i64>)>) {
  %0 = llvm.alloca %n x f32 {alignment = 16 : i64} : (i64) -> !llvm.ptr
  %1 = llvm.alloca %n x !llvm.struct<(f32, array<2 x i64>)> {alignment = 0 : i64} : (i64) -> !llvm.ptr
  %2 = llvm.getelementptr inbounds|nuw %0[%n] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %3 = llvm.getelementptr nusw %1[-1, 1, %n] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(f32, array<2 x i64>)>
  %4 = llvm.load volatile %3 {alignment = 8 : i64} : !llvm.ptr -> i64
  llvm.store %x, %2 {nontemporal} : f32, !llvm.ptr
  %5 = llvm.insertvalue %n, %s[1, 0] : !llvm.struct<(f32, array<2 x i64>)>
  %6 = llvm.extractvalue %5[1] {tag} : !llvm.struct<(f32, array<2 x i64>)>
  llvm.return
}

// -----

llvm.func @printf(!llvm.ptr {llvm.noundef}, ...) -> i32
llvm.func @erff(f32) -> f32 attributes {memory_effects = #llvm.memory_effects<argMem = none, other = none, inaccessibleMem = none, errnoMem = write, targetMem0 = none, targetMem1 = none>, sym_visibility = "private"}
llvm.func internal fastcc @calls(%p: !llvm.ptr, %x: f32, %c: i1) -> (f32 {llvm.noundef}) attributes {llvm.emit_c_interface} {
  %0 = llvm.call tail @erff(%x) : (f32) -> f32
  %1 = llvm.call @printf(%p, %x) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr {llvm.noundef}, f32) -> i32
  llvm.call fastcc %p(%x) : !llvm.ptr, (f32) -> ()
  llvm.cond_br %c weights([9, 1]), ^next(%0 : f32), ^never
^next(%y: f32):
  llvm.br ^end
^never:
  llvm.unreachable
^end:
  llvm.return %y : f32
}
