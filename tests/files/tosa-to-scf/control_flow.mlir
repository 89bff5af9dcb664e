// RUN: stepdown-opt --split-input-file --tosa-to-scf

func.func @loop_in_branch(%c: tensor<i1>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tosa.cond_if %c (%a = %x) : tensor<i1> (tensor<2xf32>) -> tensor<2xf32> {
  ^then(%a: tensor<2xf32>):
    %1 = tosa.while_loop (%y = %a) : (tensor<2xf32>) -> tensor<2xf32> {
      tosa.yield %c : tensor<i1>
    } do {
    ^body(%y: tensor<2xf32>):
      tosa.yield %x : tensor<2xf32>
    }
    tosa.yield %1 : tensor<2xf32>
  } else {
  ^else(%a: tensor<2xf32>):
    tosa.yield %a : tensor<2xf32>
  }
  return %0 : tensor<2xf32>
}

// -----

func.func @branch_in_branch(%c: tensor<i1>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tosa.cond_if %c (%a = %x) : tensor<i1> (tensor<2xf32>) -> tensor<2xf32> {
  ^then(%a: tensor<2xf32>):
    %1 = tosa.cond_if %c : tensor<i1> -> tensor<2xf32> {
      %2 = tosa.abs %a : (tensor<2xf32>) -> tensor<2xf32>
      tosa.yield %2 : tensor<2xf32>
    } else {
      tosa.yield %x : tensor<2xf32>
    }
    tosa.yield %1 : tensor<2xf32>
  } else {
  ^else(%a: tensor<2xf32>):
    tosa.yield %a : tensor<2xf32>
  }
  return %0 : tensor<2xf32>
}

// -----

// MLIR 22: builds invalid IR
func.func @condition_with_axes(%c: tensor<1x1xi1>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tosa.cond_if %c : tensor<1x1xi1> -> tensor<2xf32> {
    tosa.yield %x : tensor<2xf32>
  } else {
    tosa.yield %x : tensor<2xf32>
  }
  return %0 : tensor<2xf32>
}

// -----

// MLIR 22: builds invalid IR
func.func @less_known_result(%c: tensor<i1>, %x: tensor<2xf32>) -> tensor<?xf32> {
  %0 = tosa.cond_if %c : tensor<i1> -> tensor<?xf32> {
    tosa.yield %x : tensor<2xf32>
  } else {
    tosa.yield %x : tensor<2xf32>
  }
  return %0 : tensor<?xf32>
}

// -----

// MLIR 22: builds invalid IR
func.func @unranked_condition(%c: tensor<*xi1>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tosa.cond_if %c : tensor<*xi1> -> tensor<2xf32> {
    tosa.yield %x : tensor<2xf32>
  } else {
    tosa.yield %x : tensor<2xf32>
  }
  return %0 : tensor<2xf32>
}

// -----

func.func @doubling(%start: tensor<i32>, %end: tensor<i32>) -> tensor<i32> {
  %0 = tosa.while_loop (%i = %start) : (tensor<i32>) -> tensor<i32> {
    %go = tosa.greater %end, %i : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %go : tensor<i1>
  } do {
  ^body(%i: tensor<i32>):
    %next = tosa.add %i, %i : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.yield %next : tensor<i32>
  }
  return %0 : tensor<i32>
}

// -----

// MLIR 22: builds invalid IR
func.func @unranked_result(%start: tensor<i32>, %end: tensor<i32>) -> tensor<*xi32> {
  %0 = tosa.while_loop (%i = %start) : (tensor<i32>) -> tensor<*xi32> {
    %go = tosa.greater %end, %i : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %go : tensor<i1>
  } do {
  ^body(%i: tensor<i32>):
    %next = tosa.add %i, %i : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.yield %next : tensor<i32>
  }
  return %0 : tensor<*xi32>
}

// -----

func.func @axis_beyond_the_input(%c: tensor<i1>, %a: tensor<2xf32>) -> tensor<*xf32> {
  %0 = tosa.cond_if %c (%x = %a) : tensor<i1> (tensor<2xf32>) -> tensor<*xf32> {
  ^then(%x: tensor<*xf32>):
    %1 = tosa.reduce_sum %x {axis = 3 : i32} : (tensor<*xf32>) -> tensor<*xf32>
    tosa.yield %1 : tensor<*xf32>
  } else {
  ^else(%x: tensor<*xf32>):
    tosa.yield %x : tensor<*xf32>
  }
  return %0 : tensor<*xf32>
}
