// The source of stateful.tosa and stateful.mlirbc, which tests and fuzzers start from:
//
//   mlir-opt-22 stateful.mlir --emit-bytecode -o stateful.mlirbc
//   mlir-opt-22 stateful.mlir --mlir-print-op-generic --mlir-print-debuginfo | tosa-translate --serialize -o stateful.tosa
tosa.variable @total = dense<[1.0, 2.0]> : tensor<2xf32>
func.func @stateful(%x: tensor<2xf32>, %go: tensor<i1>) -> (tensor<1x2xf32>, tensor<3xi4>, tensor<3xi48>, tensor<3xi1>, tensor<3xf6E2M3FN>, tensor<3xbf16>) {
  %old = tosa.variable_read @total : tensor<2xf32> loc("memory"("net.py":3:7))
  %new = tosa.cond_if %go (%a = %x, %b = %old) : tensor<i1> (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32> {
  ^bb0(%a: tensor<2xf32>, %b: tensor<2xf32>):
    %larger = tosa.maximum %a, %b {nan_mode = IGNORE} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    tosa.yield %larger : tensor<2xf32>
  } else {
  ^bb0(%a: tensor<2xf32>, %b: tensor<2xf32>):
    tosa.yield %a : tensor<2xf32>
  }
  tosa.variable_write @total, %new : tensor<2xf32>
  %again = tosa.variable_read @total : tensor<2xf32>
  %looped:2 = tosa.while_loop (%a = %again, %on = %go) : (tensor<2xf32>, tensor<i1>) -> (tensor<2xf32>, tensor<i1>) {
    tosa.yield %on : tensor<i1>
  } do {
  ^bb0(%a: tensor<2xf32>, %on: tensor<i1>):
    %off = tosa.logical_not %on : (tensor<i1>) -> tensor<i1>
    %clamped = tosa.clamp %a {min_val = -1.5 : f32, max_val = 6.0 : f32} : (tensor<2xf32>) -> tensor<2xf32>
    tosa.yield %clamped, %off : tensor<2xf32>, tensor<i1>
  }
  %shape = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %row = tosa.reshape %looped#0, %shape : (tensor<2xf32>, !tosa.shape<2>) -> tensor<1x2xf32>
  %i4 = "tosa.const"() <{values = dense<[1, -2, 7]> : tensor<3xi4>}> : () -> tensor<3xi4>
  %i48 = "tosa.const"() <{values = dense<[1, -2, 70000000000]> : tensor<3xi48>}> : () -> tensor<3xi48>
  %i1 = "tosa.const"() <{values = dense<[true, false, true]> : tensor<3xi1>}> : () -> tensor<3xi1>
  %f6 = "tosa.const"() <{values = dense<[1.0, -2.0, 6.0]> : tensor<3xf6E2M3FN>}> : () -> tensor<3xf6E2M3FN>
  %bf16 = "tosa.const"() <{values = dense<[1.0, -2.0, 7.0]> : tensor<3xbf16>}> : () -> tensor<3xbf16>
  return %row, %i4, %i48, %i1, %f6, %bf16 : tensor<1x2xf32>, tensor<3xi4>, tensor<3xi48>, tensor<3xi1>, tensor<3xf6E2M3FN>, tensor<3xbf16>
}
