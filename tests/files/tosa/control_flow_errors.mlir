// RUN: stepdown-opt --split-input-file

func.func @two_conditions(%c: tensor<2xi1>, %a: tensor<2xf32>) {
  %0 = tosa.cond_if %c (%x = %a) : tensor<2xi1> (tensor<2xf32>) -> tensor<2xf32> {
  ^bb0(%x: tensor<2xf32>):
    tosa.yield %x : tensor<2xf32>
  } else {
  ^bb0(%x: tensor<2xf32>):
    tosa.yield %a : tensor<2xf32>
  }
  return
}

// -----

func.func @other_argument(%c: tensor<i1>, %a: tensor<2xf32>) {
  %0 = tosa.cond_if %c (%x = %a) : tensor<i1> (tensor<2xf32>) -> tensor<2xf32> {
  ^bb0(%x: tensor<2xf32>):
    tosa.yield %x : tensor<2xf32>
  } else {
  ^bb0(%x: tensor<3xf32>):
    tosa.yield %a : tensor<2xf32>
  }
  return
}

// -----

func.func @yields_two(%c: tensor<i1>, %a: tensor<2xf32>) {
  %0 = tosa.cond_if %c (%x = %a) : tensor<i1> (tensor<2xf32>) -> tensor<2xf32> {
  ^bb0(%x: tensor<2xf32>):
    tosa.yield %x : tensor<2xf32>
  } else {
  ^bb0(%x: tensor<2xf32>):
    tosa.yield %a, %x : tensor<2xf32>, tensor<2xf32>
  }
  return
}

// -----

func.func @no_graphs(%c: tensor<i1>) {
  tosa.cond_if %c : tensor<i1> {} else {}
  return
}

// -----

func.func @other_result(%c: tensor<i1>, %a: tensor<2xf32>) {
  %0 = tosa.while_loop (%x = %a) : (tensor<2xf32>) -> tensor<2xi32> {
    tosa.yield %c : tensor<i1>
  } do {
  ^bb0(%x: tensor<2xf32>):
    tosa.yield %x : tensor<2xf32>
  }
  return
}

// -----

func.func @float_condition(%c: tensor<i1>, %a: tensor<2xf32>) {
  %0 = tosa.while_loop (%x = %a) : (tensor<2xf32>) -> tensor<2xf32> {
    tosa.yield %x : tensor<2xf32>
  } do {
  ^bb0(%x: tensor<2xf32>):
    tosa.yield %x : tensor<2xf32>
  }
  return
}

// -----

func.func @two_conditions(%c: tensor<i1>, %a: tensor<2xf32>) {
  %0 = tosa.while_loop (%x = %a) : (tensor<2xf32>) -> tensor<2xf32> {
    tosa.yield %c, %c : tensor<i1>, tensor<i1>
  } do {
  ^bb0(%x: tensor<2xf32>):
    tosa.yield %x : tensor<2xf32>
  }
  return
}

// -----

func.func @body_changes_type(%c: tensor<i1>, %a: tensor<2xf32>) {
  %0 = tosa.while_loop (%x = %a) : (tensor<2xf32>) -> tensor<2xf32> {
    tosa.yield %c : tensor<i1>
  } do {
  ^bb0(%x: tensor<2xf32>):
    tosa.yield %c : tensor<i1>
  }
  return
}
