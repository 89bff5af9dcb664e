// RUN: stepdown-opt --split-input-file --mlir-to-llvmir

// A block's arguments become phis, and constants are written in place.
llvm.func @sum(%data: !llvm.ptr {llvm.noalias}, %count: i64) -> f32 {
  %zero = llvm.mlir.constant(0 : index) : i64
  %one = llvm.mlir.constant(1 : index) : i64
  %start = llvm.mlir.constant(0.1 : f32) : f32
  llvm.br ^test(%zero, %start : i64, f32)
^test(%i: i64, %sum: f32):
  %goes_on = llvm.icmp "slt" %i, %count : i64
  llvm.cond_br %goes_on, ^body, ^end
^body:
  %address = llvm.getelementptr inbounds|nuw %data[%i] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %x = llvm.load %address {alignment = 4 : i64} : !llvm.ptr -> f32
  %more = llvm.fadd %sum, %x {fastmathFlags = #llvm.fastmath<nnan, contract>} : f32
  %next = llvm.add %i, %one overflow<nsw> : i64
  llvm.br ^test(%next, %more : i64, f32)
^end:
  llvm.return %sum : f32
}

// -----

// Both arms go to one block with different values, and nothing goes to the last.
llvm.func @choose(%which: i1, %a: i8, %b: i8) -> i8 {
  llvm.cond_br %which, ^end(%a : i8), ^end(%b : i8)
^end(%chosen: i8):
  llvm.return %chosen : i8
^never(%lost: i8):
  llvm.return %lost : i8
}

// -----

llvm.mlir.global private constant @weights(dense<[[1.5, 0x7F800000], [1.0e-30, 0x7FC00001]]> : tensor<2x2xf32>) {alignment = 64 : i64} : !llvm.array<2 x array<2 x f32>>
llvm.mlir.global internal @halves(dense<[1.0, -2.0]> : tensor<2xf16>) : !llvm.array<2 x f16>
llvm.mlir.global internal @mask(dense<[true, false]> : tensor<2xi1>) : !llvm.array<2 x i1>
llvm.mlir.global internal @zeros(dense<0> : tensor<1000xi8>) : !llvm.array<1000 x i8>
llvm.mlir.global internal constant @"a \22text\22"("%d\0A\00")
llvm.mlir.global external @elsewhere() : i32
llvm.mlir.global private @scratch() : !llvm.array<4 x f64> {
  %nothing = llvm.mlir.undef : !llvm.array<4 x f64>
  llvm.return %nothing : !llvm.array<4 x f64>
}
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func internal @show(%x: i8 {llvm.signext}) {
  %format = llvm.mlir.addressof @"a \22text\22" : !llvm.ptr
  %wide = llvm.sext %x : i8 to i32
  %written = llvm.call @printf(%format, %wide) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  llvm.return
}

// -----

llvm.func @parts(%x: f32, %n: i32, %lanes: vector<2xbf16>, %to: !llvm.ptr) -> !llvm.struct<(ptr, array<2 x i32>)> {
  %one = llvm.mlir.constant(1 : i64) : i64
  %null = llvm.mlir.zero : !llvm.ptr
  %stack = llvm.intr.stacksave : !llvm.ptr
  %slot = llvm.alloca %one x f32 {alignment = 16 : i64} : (i64) -> !llvm.ptr
  %power = llvm.intr.powi(%x, %n) : (f32, i32) -> f32
  %negated = llvm.fneg %power : f32
  %is_nan = "llvm.intr.is.fpclass"(%x) <{bit = 3 : i32}> : (f32) -> i1
  %chosen = llvm.select %is_nan, %x, %negated : i1, f32
  llvm.store %chosen, %slot : f32, !llvm.ptr
  "llvm.intr.memcpy"(%to, %slot, %one) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.intr.stackrestore %stack : !llvm.ptr
  %sizes = llvm.intr.fabs(%lanes) : (vector<2xbf16>) -> vector<2xbf16>
  %zeros = "llvm.intr.ctlz"(%n) <{is_zero_poison = false}> : (i32) -> i32
  %sum = "llvm.intr.uadd.with.overflow"(%zeros, %n) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %low = llvm.extractvalue %sum[0] : !llvm.struct<(i32, i1)>
  %empty = llvm.mlir.poison : !llvm.struct<(ptr, array<2 x i32>)>
  %half = llvm.insertvalue %null, %empty[0] : !llvm.struct<(ptr, array<2 x i32>)>
  %whole = llvm.insertvalue %low, %half[1, 1] : !llvm.struct<(ptr, array<2 x i32>)>
  llvm.return %whole : !llvm.struct<(ptr, array<2 x i32>)>
}

// -----

// Weights that the input leaves out are declared, for a linker to find.
llvm.mlir.global private constant @weights(dense_resource<__elided__> : tensor<64xf32>) : !llvm.array<64 x f32>

// -----

// A splat fills its type, and a part may be a filling. A function keeps its section and its alignment.
llvm.mlir.global @ones(dense<1> : tensor<2xi32>) : !llvm.array<4 x i32>
llvm.mlir.global @pair([1 : i32, #llvm.zero]) : !llvm.struct<(i32, ptr)>
llvm.func @boot(%to: !llvm.ptr) attributes {section = ".boot", alignment = 64 : i64} {
  llvm.return
}
