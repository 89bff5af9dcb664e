// RUN: stepdown-opt --split-input-file --tosa-convert-integer-type-to-signless

func.func @constant_keeps_its_bits(%arg0: tensor<2xui8>) -> tensor<2xui8> {
  %0 = "tosa.const"() <{values = dense<[200, 1]> : tensor<2xui8>}> : () -> tensor<2xui8>
  %1 = tosa.bitwise_and %arg0, %0 : (tensor<2xui8>, tensor<2xui8>) -> tensor<2xui8>
  return %1 : tensor<2xui8>
}

// -----

func.func @folds_first() -> tensor<2xui8> {
  %0 = "tosa.const"() <{values = dense<200> : tensor<2xui8>}> : () -> tensor<2xui8>
  %1 = "tosa.const"() <{values = dense<100> : tensor<2xui8>}> : () -> tensor<2xui8>
  %2 = tosa.add %0, %1 : (tensor<2xui8>, tensor<2xui8>) -> tensor<2xui8>
  return %2 : tensor<2xui8>
}

// -----

func.func @unranked(%arg0: tensor<*xui16>) -> tensor<*xui16> {
  %0 = tosa.identity %arg0 : (tensor<*xui16>) -> tensor<*xui16>
  return %0 : tensor<*xui16>
}

// -----

func.func @widening_cast_extends_with_zeros(%arg0: tensor<2xui8>) -> tensor<2xi32> {
  %0 = tosa.cast %arg0 : (tensor<2xui8>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// -----

func.func @elided_constant() -> tensor<2xui8> {
  %0 = "tosa.const"() <{values = dense_resource<__elided__> : tensor<2xui8>}> : () -> tensor<2xui8>
  return %0 : tensor<2xui8>
}

// -----

func.func @unsigned_bounds(%arg0: tensor<2xui8>) -> tensor<2xui8> {
  %0 = tosa.clamp %arg0 {max_val = 200 : ui8, min_val = 0 : ui8} : (tensor<2xui8>) -> tensor<2xui8>
  return %0 : tensor<2xui8>
}

// -----

// Only tensors change.
func.func private @declared(tensor<2xsi8>, ui8, memref<2xui8>) -> tensor<2xui8>

func.func @calls(%a: tensor<2xsi8>, %b: ui8, %c: memref<2xui8>) -> tensor<2xui8> {
  %0 = call @declared(%a, %b, %c) : (tensor<2xsi8>, ui8, memref<2xui8>) -> tensor<2xui8>
  return %0 : tensor<2xui8>
}

// -----

func.func @loop(%start: tensor<ui8>, %more: tensor<i1>) -> tensor<ui8> {
  %0 = tosa.while_loop (%x = %start) : (tensor<ui8>) -> tensor<ui8> {
    tosa.yield %more : tensor<i1>
  } do {
  ^bb0(%x: tensor<ui8>):
    %1 = tosa.bitwise_not %x : (tensor<ui8>) -> tensor<ui8>
    tosa.yield %1 : tensor<ui8>
  }
  return %0 : tensor<ui8>
}

// -----

// MLIR 22: crashes.
func.func @branch(%a: tensor<2xui8>) -> tensor<2xui8> {
  cf.br ^next(%a : tensor<2xui8>)
^next(%b: tensor<2xui8>):
  return %b : tensor<2xui8>
}

// -----

ml_program.global private mutable @state : tensor<2xui8>

func.func @global() -> tensor<2xui8> {
  %0 = ml_program.global_load @state : tensor<2xui8>
  return %0 : tensor<2xui8>
}
