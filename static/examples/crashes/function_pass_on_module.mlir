// Any module would do: the fault is in the pipeline.
func.func @same(%x: f32) -> f32 {
  return %x : f32
}
