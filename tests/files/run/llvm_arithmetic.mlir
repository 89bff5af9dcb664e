// RUN: stepdown-opt --run

// Each op of the LLVM dialect computes as the op that it is made from.
llvm.func @printF32(f32)
llvm.func @printF64(f64)
llvm.func @printI64(i64)
llvm.func @printNewline()
llvm.func @float(%x: f32) {
  llvm.call @printF32(%x) : (f32) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}
llvm.func @integer(%x: i64) {
  llvm.call @printI64(%x) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}
llvm.func @main() {
  %x = llvm.mlir.constant(0.625 : f32) : f32
  %y = llvm.mlir.constant(-2.5 : f32) : f32
  %a = llvm.mlir.constant(-200 : i64) : i64
  %b = llvm.mlir.constant(3 : i64) : i64
  %byte = llvm.mlir.constant(-56 : i8) : i8
  %sqrt = llvm.intr.sqrt(%x) : (f32) -> f32
  llvm.call @float(%sqrt) : (f32) -> ()
  %exp2 = llvm.intr.exp2(%x) : (f32) -> f32
  llvm.call @float(%exp2) : (f32) -> ()
  %log = llvm.intr.log(%x) : (f32) -> f32
  llvm.call @float(%log) : (f32) -> ()
  %log2 = llvm.intr.log2(%x) : (f32) -> f32
  llvm.call @float(%log2) : (f32) -> ()
  %log10 = llvm.intr.log10(%x) : (f32) -> f32
  llvm.call @float(%log10) : (f32) -> ()
  %sin = llvm.intr.sin(%x) : (f32) -> f32
  llvm.call @float(%sin) : (f32) -> ()
  %cos = llvm.intr.cos(%x) : (f32) -> f32
  llvm.call @float(%cos) : (f32) -> ()
  %tan = llvm.intr.tan(%x) : (f32) -> f32
  llvm.call @float(%tan) : (f32) -> ()
  %asin = llvm.intr.asin(%x) : (f32) -> f32
  llvm.call @float(%asin) : (f32) -> ()
  %acos = llvm.intr.acos(%x) : (f32) -> f32
  llvm.call @float(%acos) : (f32) -> ()
  %atan = llvm.intr.atan(%x) : (f32) -> f32
  llvm.call @float(%atan) : (f32) -> ()
  %sinh = llvm.intr.sinh(%x) : (f32) -> f32
  llvm.call @float(%sinh) : (f32) -> ()
  %cosh = llvm.intr.cosh(%x) : (f32) -> f32
  llvm.call @float(%cosh) : (f32) -> ()
  %tanh = llvm.intr.tanh(%x) : (f32) -> f32
  llvm.call @float(%tanh) : (f32) -> ()
  %fabs = llvm.intr.fabs(%y) : (f32) -> f32
  llvm.call @float(%fabs) : (f32) -> ()
  %floor = llvm.intr.floor(%y) : (f32) -> f32
  llvm.call @float(%floor) : (f32) -> ()
  %ceil = llvm.intr.ceil(%y) : (f32) -> f32
  llvm.call @float(%ceil) : (f32) -> ()
  %trunc = llvm.intr.trunc(%y) : (f32) -> f32
  llvm.call @float(%trunc) : (f32) -> ()
  %round = llvm.intr.round(%y) : (f32) -> f32
  llvm.call @float(%round) : (f32) -> ()
  %roundeven = llvm.intr.roundeven(%y) : (f32) -> f32
  llvm.call @float(%roundeven) : (f32) -> ()
  %atan2 = llvm.intr.atan2(%x, %y) : (f32, f32) -> f32
  llvm.call @float(%atan2) : (f32) -> ()
  %pow = llvm.intr.pow(%x, %y) : (f32, f32) -> f32
  llvm.call @float(%pow) : (f32) -> ()
  %copysign = llvm.intr.copysign(%x, %y) : (f32, f32) -> f32
  llvm.call @float(%copysign) : (f32) -> ()
  %minimum = llvm.intr.minimum(%x, %y) : (f32, f32) -> f32
  llvm.call @float(%minimum) : (f32) -> ()
  %minnum = llvm.intr.minnum(%x, %y) : (f32, f32) -> f32
  llvm.call @float(%minnum) : (f32) -> ()
  %maxnum = llvm.intr.maxnum(%x, %y) : (f32, f32) -> f32
  llvm.call @float(%maxnum) : (f32) -> ()
  %fadd = llvm.fadd %x, %y : f32
  llvm.call @float(%fadd) : (f32) -> ()
  %fsub = llvm.fsub %x, %y : f32
  llvm.call @float(%fsub) : (f32) -> ()
  %fdiv = llvm.fdiv %x, %y : f32
  llvm.call @float(%fdiv) : (f32) -> ()
  %frem = llvm.frem %x, %y : f32
  llvm.call @float(%frem) : (f32) -> ()
  %xor = llvm.xor %a, %b : i64
  llvm.call @integer(%xor) : (i64) -> ()
  %ashr = llvm.ashr %a, %b : i64
  llvm.call @integer(%ashr) : (i64) -> ()
  %lshr = llvm.lshr %a, %b : i64
  llvm.call @integer(%lshr) : (i64) -> ()
  %srem = llvm.srem %a, %b : i64
  llvm.call @integer(%srem) : (i64) -> ()
  %smin = llvm.intr.smin(%a, %b) : (i64, i64) -> i64
  llvm.call @integer(%smin) : (i64) -> ()
  %smax = llvm.intr.smax(%a, %b) : (i64, i64) -> i64
  llvm.call @integer(%smax) : (i64) -> ()
  %umax = llvm.intr.umax(%a, %b) : (i64, i64) -> i64
  llvm.call @integer(%umax) : (i64) -> ()
  %abs = "llvm.intr.abs"(%a) <{is_int_min_poison = true}> : (i64) -> i64
  llvm.call @integer(%abs) : (i64) -> ()
  %cttz = "llvm.intr.cttz"(%a) <{is_zero_poison = true}> : (i64) -> i64
  llvm.call @integer(%cttz) : (i64) -> ()
  %sext = llvm.sext %byte : i8 to i64
  llvm.call @integer(%sext) : (i64) -> ()
  %uitofp = llvm.uitofp %byte : i8 to f32
  llvm.call @float(%uitofp) : (f32) -> ()
  %fptosi = llvm.fptosi %y : f32 to i64
  llvm.call @integer(%fptosi) : (i64) -> ()
  %fptoui = llvm.fptoui %uitofp : f32 to i64
  llvm.call @integer(%fptoui) : (i64) -> ()
  %negative = "llvm.intr.is.fpclass"(%y) <{bit = 8 : i32}> : (f32) -> i1
  %class = llvm.zext %negative : i1 to i64
  llvm.call @integer(%class) : (i64) -> ()
  %wide = llvm.fpext %x : f32 to f64
  llvm.call @printF64(%wide) : (f64) -> ()
  llvm.return
}
