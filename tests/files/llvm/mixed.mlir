// RUN: stepdown-opt --one-shot-bufferize=bufferize-function-boundaries
// RUN: stepdown-opt --loop-invariant-code-motion
// RUN: stepdown-opt --symbol-dce

llvm.mlir.global private @g(1 : i32) : i32
llvm.func @ext(i32) -> i32
llvm.func @unused() attributes {sym_visibility = "private"}
llvm.func @def(%a: i32) -> i32 {
  %0 = llvm.call @ext(%a) : (i32) -> i32
  %p = llvm.mlir.addressof @g : !llvm.ptr
  %z = llvm.mlir.zero : i32
  llvm.store %z, %p : i32, !llvm.ptr
  llvm.br ^b(%0 : i32)
^b(%x: i32):
  llvm.return %x : i32
}
func.func @main(%t: tensor<2xf32>, %a: i32, %p: !llvm.ptr, %n: index) -> (tensor<2xf32>, i32, f32) {
  %0 = llvm.call @def(%a) : (i32) -> i32
  %u = ub.poison : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %q = llvm.sdiv %a, %0 : i32
    %r = llvm.mul %a, %0 : i32
    %s = llvm.add %q, %r : i32
    llvm.store %s, %p : i32, !llvm.ptr
  }
  return %t, %0, %u : tensor<2xf32>, i32, f32
}
