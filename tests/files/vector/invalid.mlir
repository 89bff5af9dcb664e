// RUN: stepdown-opt --split-input-file

func.func @tensor(%t: tensor<f32>) {
  vector.print %t : tensor<f32>
  return
}

// -----

func.func @value_and_string(%x: f32) {
  vector.print %x : f32 str "x"
  return
}
