// RUN: stepdown-opt --one-shot-bufferize

// The argument stays a tensor, so its buffer is the caller's and may not be written.
func.func @argument(%t: tensor<?xf32>, %x: f32, %i: index) -> tensor<?xf32> {
  %changed = tensor.insert %x into %t[%i] : tensor<?xf32>
  return %changed : tensor<?xf32>
}

func.func private @take_tensors(tensor<2xf32>, tensor<2xf32>)

// The arguments of a loop's body become tensors again in their own order.
func.func @call_in_a_loop(%a: tensor<2xf32>, %b: tensor<2xf32>, %n: index, %step: index) -> tensor<2xf32> {
  %0:2 = scf.for %i = %step to %n step %step iter_args(%x = %a, %y = %b) -> (tensor<2xf32>, tensor<2xf32>) {
    func.call @take_tensors(%x, %y) : (tensor<2xf32>, tensor<2xf32>) -> ()
    scf.yield %x, %y : tensor<2xf32>, tensor<2xf32>
  }
  return %0#0 : tensor<2xf32>
}
