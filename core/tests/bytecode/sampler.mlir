module attributes {
  a.maps = [affine_map<(d0, d1)[s0] -> (d0 + d1 * 3, (d0 - d1) mod 5, s0 floordiv 7, d0 ceildiv 9, -4)>,
            affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1, d2) -> (d2, d0, d1)>, affine_map<(d0, d1, d2) -> (d2, d0)>,
            affine_map<() -> ()>, affine_set<(d0)[s0] : (d0 - 2 >= 0, s0 == 0)>, strided<[1, ?], offset: 3>],
  a.numbers = [true, -3 : i8, 200 : ui8, -3 : si16, -3 : i48, 7 : index, -3 : i128, -3 : i256, 1.5 : f16, -0.1 : f32, 1.0e300,
               2.0 : f8E5M2, 1.0 : tf32, -1.5 : f80, 0.0 : f128, 18446744073709551615 : ui64, -9223372036854775808],
  a.arrays = [array<i1: true, false>, array<i8: -1>, array<i64>, array<f32: 0.1, -2.0>, array<f64: 0.1>],
  a.dense = [dense<true> : tensor<20xi1>, dense<[true, false, false]> : tensor<3xi1>, dense<[-1, 2]> : tensor<2xi4>,
             dense<[-1, 2]> : tensor<2xi48>, dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>, dense<> : tensor<0xf32>,
             dense<[1, 2]> : vector<2xindex>, dense<[["a", "b"], ["c", "d"]]> : tensor<2x2x!a.string>,
             dense<"a"> : tensor<2x!a.string>, sparse<[[0, 1], [1, 0]], [1.5, 2.0]> : tensor<2x2xf32>,
             dense_resource<blob> : tensor<2xi32>, dense_resource<__elided__> : tensor<2xi32>],
  a.names = ["a\0A\22\FF", "typed" : i32, @a::@"b c", {"x y" = unit}, distinct[0]<1>, distinct[1]<1>, #a.opaque<"x">],
  a.floats = [bf16, f80, f128, f8E4M3, f8E4M3FN, f8E5M2FNUZ, f8E4M3FNUZ, f8E4M3B11FNUZ, f8E3M4, f4E2M1FN, f6E2M3FN, f6E3M2FN,
              f8E8M0FNU],
  a.types = [none, tuple<i1, () -> ()>, tensor<?x2xf32, "encoding">, tensor<*xf32>, memref<2xf32>, memref<*xf32>, memref<*xf32, 1>,
             memref<2xf32, strided<[2], offset: ?>, 3>, vector<2x[4]xf32>, !tosa.shape<2>],
  a.quantized = [!quant.any<i8>, !quant.any<u8<1:9>:f32>, !quant.calibrated<f32<-0.5:2.0>>, !quant.uniform<i8:f32, 0.1:-3>,
                 !quant.uniform<u8<1:200>:f32:1, {0.5:3, 2.0}>, !quant.uniform<i8:f32:{0:1, 1:2}, {{2.0:1, 0.1}, {4.0, 5.0:7}}>]
} {
  func.func @f(%x: tensor<2xf32> loc("x"), %y: i1 loc(unknown)) -> tensor<2xf32> {
    %0 = tosa.abs %x : (tensor<2xf32>) -> tensor<2xf32> loc(callsite("callee"("a.py":1:2) at "b.py":3:4 to 5:6))
    %1:2 = "a.op"(%0) <{kept = 1}> ({
      "a.use"(%later, %x) : (i1, tensor<2xf32>) -> () loc(fused<"why">["a.py":7:8 to :9, "n"])
      %later = "a.make"() : () -> i1 loc(fused["p", "q"])
    }, {
      "a.jump"()[^next] : () -> ()
    ^next:
      "a.end"() : () -> ()
    }, {}) {other} : (tensor<2xf32>) -> (i1, tensor<2xf32>)
    return %1#1 : tensor<2xf32>
  }
}
{-# dialect_resources: { builtin: { blob: "0x400000000100000002000000" } } #-}
