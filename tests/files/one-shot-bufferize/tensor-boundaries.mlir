// RUN: stepdown-opt --one-shot-bufferize

// The argument stays a tensor, so its buffer is the caller's and may not be written.
func.func @argument(%t: tensor<?xf32>, %x: f32, %i: index) -> tensor<?xf32> {
  %changed = tensor.insert %x into %t[%i] : tensor<?xf32>
  return %changed : tensor<?xf32>
}
