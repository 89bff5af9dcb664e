// RUN: stepdown-opt --split-input-file --allow-unregistered-dialect --pass-pipeline='builtin.module(func.func(linalg-detensorize))'
// RUN: stepdown-opt --split-input-file --allow-unregistered-dialect --pass-pipeline='builtin.module(func.func(linalg-detensorize{aggressive-mode}))'

func.func private @declared(tensor<f32>) -> tensor<f32>

// -----

// No branch depends on this op, so only the aggressive mode takes it. It reads its init, and has two results.
#s = affine_map<() -> ()>
func.func @straight(%a: tensor<f32>, %b: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %r:2 = linalg.generic {indexing_maps = [#s, #s, #s], iterator_types = []}
      ins(%a : tensor<f32>) outs(%b, %b : tensor<f32>, tensor<f32>) {
  ^bb0(%x: f32, %y: f32, %z: f32):
    %two = arith.constant 2.0 : f32
    %three = arith.constant 3.0 : f32
    %p = arith.mulf %x, %two : f32
    %q = arith.addf %y, %three : f32
    linalg.yield %p, %q : f32, f32
  } -> (tensor<f32>, tensor<f32>)
  return %r#0, %r#1 : tensor<f32>, tensor<f32>
}

// -----

// The counter becomes a scalar; the data that travels with it does not.
#s = affine_map<() -> ()>
func.func @count_down(%start: tensor<i32>, %data: tensor<4xf32>) -> (tensor<i32>, tensor<4xf32>) {
  %flag = tensor.empty() : tensor<i1>
  cf.br ^loop(%data, %start : tensor<4xf32>, tensor<i32>)
^loop(%d: tensor<4xf32>, %n: tensor<i32>):
  %next, %more = linalg.generic {indexing_maps = [#s, #s, #s], iterator_types = []}
      ins(%n : tensor<i32>) outs(%n, %flag : tensor<i32>, tensor<i1>) {
  ^bb0(%x: i32, %y: i32, %z: i1):
    %one = arith.constant 1 : i32
    %less = arith.subi %x, %one : i32
    %above = arith.cmpi sgt, %less, %one : i32
    linalg.yield %less, %above : i32, i1
  } -> (tensor<i32>, tensor<i1>)
  %negated = arith.negf %d : tensor<4xf32>
  %again = tensor.extract %more[] : tensor<i1>
  cf.cond_br %again, ^loop(%negated, %next : tensor<4xf32>, tensor<i32>), ^done
^done:
  return %n, %negated : tensor<i32>, tensor<4xf32>
}

// -----

// Unless the mode is aggressive, what a reduction makes stays a tensor, and so do arguments that are only handed on.
func.func @reduced(%c: i1, %v: tensor<4xf32>, %a: tensor<f32>, %b: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>) {
  %sum = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%v : tensor<4xf32>) outs(%a : tensor<f32>) {
  ^bb0(%x: f32, %y: f32):
    %s = arith.addf %x, %y : f32
    linalg.yield %s : f32
  } -> tensor<f32>
  cf.cond_br %c, ^join(%sum, %a, %b : tensor<f32>, tensor<f32>, tensor<f32>),
                 ^join(%a, %b, %a : tensor<f32>, tensor<f32>, tensor<f32>)
^join(%p: tensor<f32>, %q: tensor<f32>, %r: tensor<f32>):
  return %p, %q, %r : tensor<f32>, tensor<f32>, tensor<f32>
}

// -----

// An input that is already a scalar keeps the op as it is.
#s = affine_map<() -> ()>
func.func @scalar_input(%x: f32, %a: tensor<f32>) -> tensor<f32> {
  %r = linalg.generic {indexing_maps = [#s, #s], iterator_types = []} ins(%x : f32) outs(%a : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}

// -----

// A body that only hands its input on gives that tensor back.
#s = affine_map<() -> ()>
func.func @handed_on(%a: tensor<f32>) -> tensor<f32> {
  %same = linalg.generic {indexing_maps = [#s, #s], iterator_types = []} ins(%a : tensor<f32>) outs(%a : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<f32>
  return %same : tensor<f32>
}

// -----

// MLIR 22: crashes, once it has merged the first block with the one like it.
func.func @no_tensors(%stop: i1) {
  cf.br ^test
^test:
  cf.cond_br %stop, ^end, ^wait
^wait:
  cf.br ^test
^end:
  return
}

// -----

// MLIR 22: crashes in the aggressive mode.
func.func @unknown_branch(%a: tensor<f32>) -> tensor<f32> {
  "other.jump"(%a)[^next] : (tensor<f32>) -> ()
^next(%b: tensor<f32>):
  return %b : tensor<f32>
}

// -----

func.func @unknown_end(%a: tensor<f32>) {
  "other.return"(%a) : (tensor<f32>) -> ()
}

// -----

func.func @cast_element(%a: tensor<2xi32>, %i: index) -> index {
  %cast = arith.index_cast %a : tensor<2xi32> to tensor<2xindex>
  %element = tensor.extract %cast[%i] : tensor<2xindex>
  return %element : index
}
