// RUN: stepdown-opt --split-input-file --allow-unregistered-dialect

func.func @passes_through(%x: i32) -> i32 {
  %a:2, %b = "my.op"(%x) <{p = 1}> ({
    "my.jump"()[^next] : () -> ()
  ^next:
    "my.stop"() : () -> ()
  ^never:
    "my.jump"()[^next] : () -> ()
  }, {}) {q} : (i32) -> (i32, !my.type<1>, i32)
  return %b : i32
}

// -----

func.func @custom_syntax() {
  my.op 1
  return
}

// -----

func.func @typo(%x: tensor<f32>) {
  %0 = tosa.sigmod %x : (tensor<f32>) -> tensor<f32>
  return
}
