// RUN: stepdown-opt --split-input-file --one-shot-bufferize="bufferize-function-boundaries allow-return-allocs-from-loops"

// The second write may use the argument's buffer; the first may not, as the second still reads it.
func.func @read_later(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %first = tensor.insert %x into %t[%i] : tensor<4xf32>
  %second = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %first, %second : tensor<4xf32>, tensor<4xf32>
}

// -----

// A constant is copied before a part of it changes, and only avoided where all of it is overwritten.
func.func @read_only(%x: f32, %i: index) -> (tensor<2xf32>, tensor<2xf32>) {
  %c = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %changed = tensor.insert %x into %c[%i] : tensor<2xf32>
  %filled = linalg.fill ins(%x : f32) outs(%c : tensor<2xf32>) -> tensor<2xf32>
  return %changed, %filled : tensor<2xf32>, tensor<2xf32>
}

// -----

// An elementwise op may overwrite its input; a transpose may not.
func.func @one_empty(%x: f32) -> tensor<2x2xf32> {
  %e = tensor.empty() : tensor<2x2xf32>
  %a = linalg.fill ins(%x : f32) outs(%e : tensor<2x2xf32>) -> tensor<2x2xf32>
  %b = linalg.map { math.exp } ins(%a : tensor<2x2xf32>) outs(%e : tensor<2x2xf32>)
  %c = linalg.transpose ins(%b : tensor<2x2xf32>) outs(%e : tensor<2x2xf32>) permutation = [1, 0]
  return %c : tensor<2x2xf32>
}

// -----

// The next round reads what this one would overwrite.
func.func @next_round(%t: tensor<4xf32>, %x: f32, %n: index) -> f32 {
  %r = scf.for %i = %n to %n step %n iter_args(%sum = %x) -> f32 {
    %changed = tensor.insert %sum into %t[%i] : tensor<4xf32>
    %element = tensor.extract %changed[%n] : tensor<4xf32>
    scf.yield %element : f32
  }
  return %r : f32
}

// -----

func.func @slice_in_place(%t: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %part = tensor.extract_slice %t[1] [2] [1] : tensor<4xf32> to tensor<2xf32>
  %filled = linalg.fill ins(%x : f32) outs(%part : tensor<2xf32>) -> tensor<2xf32>
  %whole = tensor.insert_slice %filled into %t[1] [2] [1] : tensor<2xf32> into tensor<4xf32>
  return %whole : tensor<4xf32>
}

// -----

func.func private @writes(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %changed = tensor.insert %x into %t[%i] : tensor<4xf32>
  return %changed : tensor<4xf32>
}
func.func @calls(%t: tensor<4xf32>, %x: f32, %i: index, %c: i1) -> tensor<4xf32> {
  %new = call @writes(%t, %x, %i) : (tensor<4xf32>, f32, index) -> tensor<4xf32>
  %either = scf.if %c -> tensor<4xf32> {
    scf.yield %new : tensor<4xf32>
  } else {
    scf.yield %t : tensor<4xf32>
  }
  cf.br ^end(%either : tensor<4xf32>)
^end(%result: tensor<4xf32>):
  return %result : tensor<4xf32>
}
