// RUN: stepdown-opt --split-input-file --allow-unregistered-dialect
// RUN: stepdown-opt --split-input-file --allow-unregistered-dialect --mlir-print-op-generic

module attributes {
  my.wraps = 255 : i8,
  my.unsigned = 255 : ui8,
  my.hex = 0x10 : index,
  my.wide = -170141183460469231731687303715884105728 : i128,
  my.bit = 1 : i1,
  my.list = [1, 2 : i32, 1.5, true, unit]
} {}

// -----

module attributes {
  my.short = 0.1 : f32,
  my.cut = 0.7 : f32,
  my.large = 1.0e30,
  my.whole = 123456789.0,
  my.small = 0.00012345678,
  my.half = 0.1 : f16,
  my.tiny = 1.0e-45 : f32,
  my.overflow = 1000.0 : f8E4M3FN,
  my.quad = 0.1 : f128,
  my.nan = 0x7FC00001 : f32,
  my.zero = -0.0 : bf16
} {}

// -----

module attributes {
  my.escapes = "tab\t quote\" é \\",
  my.typed = "x" : i32,
  my.symbol = @"a b"::@c,
  my.nested = {b = 1, a, "c d" = {}},
  my.dense_array = array<f32: 1.0, -2.5>,
  my.empty_array = array<i64>
} {}

// -----

module attributes {
  my.splat = dense<[7, 7]> : tensor<2xi32>,
  my.nested = dense<[[[1, 2]], [[3, 4]]]> : tensor<2x1x2xi8>,
  my.hex = dense<"0x0000803F00000040"> : tensor<2xf32>,
  my.bits = dense<"0x05"> : tensor<3xi1>,
  my.none = dense<> : tensor<0x3xf32>,
  my.complex = dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>,
  my.nibbles = dense<[-1, 2]> : vector<2xi4>,
  my.sparse = sparse<[[0, 1], [1, 1]], [1.0, 2.0]> : tensor<2x2xf32>,
  my.long = dense<[0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1]> : tensor<101xi8>
} {}

// -----

module attributes {
  my.map = affine_map<(i, j)[n] -> (n + i, 3 - j, (i * 4 + j) floordiv 2, (i + 4) mod 2, i - (j + n) * 2, i - i floordiv 4 * 4)>,
  my.set = affine_set<(i)[n] : (i >= 2, i == n, i <= 5)>,
  my.same = affine_map<(a, b)[c] -> (a)>,
  my.distinct = distinct[7]<1>
} {}

// -----

module attributes {
  my.strided = memref<2x?xf32, strided<[?, 1], offset: 0>, 1>,
  my.identity = memref<2xf32, affine_map<(d) -> (d)>, 0>,
  my.encoded = tensor<0x2xsi8, "x">,
  my.scalable = vector<[4]x2xf32>,
  my.function = (i1, tuple<none>) -> (() -> ()),
  my.spaced = tensor< 4 x ? x f32 >
} {}

// -----

#one = 1 : i32
!pair = tuple<f32, f32>
module attributes {my.one = #one, my.pair = !pair, my.foreign = #other.thing<"a>", [1 -> 2]>} {}

// -----

module attributes {my.a = dense_resource<second> : tensor<1xi8>, my.b = dense_resource<__elided__> : tensor<9xi8>} {}
{-# dialect_resources: { builtin: { unused: "0x0100000001", second: "0x0100000002" } } #-}
