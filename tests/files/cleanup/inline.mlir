// RUN: stepdown-opt --split-input-file --allow-unregistered-dialect --inline
// RUN: stepdown-opt --split-input-file --allow-unregistered-dialect --inline="default-pipeline= max-iterations=1"
// RUN: stepdown-opt --split-input-file --allow-unregistered-dialect --inline="inlining-threshold=60"

func.func @main(%a: i32) -> i32 {
  %0 = call @twice(%a) : (i32) -> i32
  %1 = call @kept(%0) : (i32) -> i32
  %2 = call @elsewhere(%1) : (i32) -> i32
  return %2 : i32
}
func.func private @twice(%a: i32) -> i32 {
  %0 = call @next(%a) : (i32) -> i32
  %1 = call @next(%0) : (i32) -> i32
  return %1 : i32
}
func.func private @next(%a: i32) -> i32 {
  %one = arith.constant 1 : i32
  %0 = arith.addi %a, %one : i32
  return %0 : i32
}
func.func @kept(%a: i32) -> i32 {
  return %a : i32
}
func.func private @elsewhere(i32) -> i32
func.func private @unused() {
  return
}

// -----

func.func @branching(%c: i1, %a: f32) -> f32 {
  %0 = call @either(%c, %a) : (i1, f32) -> f32
  %1 = scf.if %c -> f32 {
    %2 = func.call @either(%c, %0) : (i1, f32) -> f32
    scf.yield %2 : f32
  } else {
    scf.yield %0 : f32
  }
  return %1 : f32
}
func.func private @either(%c: i1, %a: f32) -> f32 {
  cf.cond_br %c, ^yes, ^no
^yes:
  %0 = math.exp %a : f32
  return %0 : f32
^no:
  return %a : f32
}

// -----

func.func @within_tosa(%c: tensor<i1>, %a: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tosa.cond_if %c : tensor<i1> -> tensor<2xf32> {
    %1 = func.call @absolute(%a) : (tensor<2xf32>) -> tensor<2xf32>
    tosa.yield %1 : tensor<2xf32>
  } else {
    tosa.yield %a : tensor<2xf32>
  }
  return %0 : tensor<2xf32>
}
func.func private @absolute(%a: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tosa.abs %a : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @recursion() {
  call @itself() : () -> ()
  call @ping() : () -> ()
  call @one() : () -> ()
  return
}
func.func private @itself() {
  call @itself() : () -> ()
  return
}
func.func private @ping() {
  call @pong() : () -> ()
  return
}
func.func private @pong() {
  call @ping() : () -> ()
  return
}
func.func private @one() {
  call @two() : () -> ()
  return
}
func.func private @two() {
  call @three() : () -> ()
  return
}
func.func private @three() {
  call @one() : () -> ()
  return
}

// -----

func.func @left_alone(%a: i32) -> f32 {
  call @marked() : () -> ()
  call @plain() {no_inline} : () -> ()
  call @foreign() : () -> ()
  "my.use"() {also = @named} : () -> ()
  call @named() : () -> ()
  %0 = call @cast(%a) : (i32) -> f32
  return %0 : f32
}
func.func private @marked() attributes {no_inline} {
  return
}
func.func private @plain() {
  return
}
func.func private @named() {
  return
}
func.func private @foreign() {
  "my.op"() : () -> ()
  return
}
func.func private @cast(%a: i32) -> f32 {
  %0 = builtin.unrealized_conversion_cast %a : i32 to f32
  return %0 : f32
}
