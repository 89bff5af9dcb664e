// RUN: stepdown-opt --split-input-file --tosa-attach-target=level=none --tosa-validate

tosa.variable @state : tensor<4xf32>
func.func @read() {
  %0 = tosa.variable_read @state : tensor<4xf32>
  return
}

// -----

func.func @read() {
  %0 = tosa.variable_read @state : tensor<4xf32>
  return
}
tosa.variable @state : tensor<4xf32>

// -----

tosa.variable @state : tensor<4xf32>
func.func @read() {
  %0 = tosa.variable_read @state : tensor<?xf32>
  return
}

// -----

tosa.variable @state : tensor<4xf32>
module {
  tosa.variable @state : tensor<4xf32>
}

// -----

tosa.variable @count : tensor<4xi32>
