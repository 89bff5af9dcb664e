// RUN: stepdown-opt --split-input-file --allow-unregistered-dialect

// What could not be read back from its custom form is refused, or printed in a form that can.

// MLIR 22: prints the initial value's type in place of the variable's
"tosa.variable"() <{initial_value = dense<0> : tensor<1xi8>, sym_name = "v", type = i64, var_shape = dense<1> : tensor<1xindex>}> : () -> ()

// -----

// MLIR 22: not tried, since the shape has more entries than fit in memory
"tosa.variable"() <{sym_name = "v", type = f32, var_shape = dense<4> : tensor<9223372036854775807xindex>}> : () -> ()

// -----

// MLIR 22: refuses the number while it parses
func.func @heavy(%c: i1) {
  cf.cond_br %c weights([4294967296, 1]), ^next, ^next
^next:
  return
}

// -----

// MLIR 22: prints this map, but cannot read it
module attributes {my.map = affine_map<(d0) -> (d0 - 9223372036854775808)>} {}

// -----

// MLIR 22: prints the short form, which drops the unknown op's properties
func.func @unknown_combiner(%x: tensor<2x3xf32>, %init: tensor<2xf32>) {
  %r = linalg.reduce ins(%x : tensor<2x3xf32>) outs(%init : tensor<2xf32>) dimensions = [1]
    (%in: f32, %acc: f32) {
      %0 = "my.combine"(%acc, %in) <{p = 1}> : (f32, f32) -> f32
      linalg.yield %0 : f32
    }
  return
}
