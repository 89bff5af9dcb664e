// RUN: stepdown-opt --split-input-file --allow-unregistered-dialect --tosa-optional-decompositions
// What the greedy driver does of itself.

func.func @constants_are_merged_and_hoisted(%x: tensor<2xi32>, %flag: tensor<i1>) -> tensor<2xi32> {
  %two = "tosa.const"() <{values = dense<2> : tensor<2xi32>}> : () -> tensor<2xi32>
  %unused = tosa.bitwise_not %x : (tensor<2xi32>) -> tensor<2xi32>
  %0 = tosa.cond_if %flag : tensor<i1> -> tensor<2xi32> {
    %again = "tosa.const"() <{values = dense<2> : tensor<2xi32>}> : () -> tensor<2xi32>
    tosa.yield %again : tensor<2xi32>
  } else {
    %three = "tosa.const"() <{values = dense<3> : tensor<2xi32>}> : () -> tensor<2xi32>
    tosa.yield %three : tensor<2xi32>
  }
  %1 = tosa.sub %0, %two : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %1 : tensor<2xi32>
}

// -----

func.func @unreachable_block(%x: tensor<2xf32>) -> tensor<2xf32> {
  return %x : tensor<2xf32>
^never:
  %0 = tosa.concat %0 {axis = 0 : i32} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @dead_around_a_loop(%more: i1, %x: i32) {
  cf.br ^loop(%x : i32)
^loop(%sum: i32):
  %next = arith.addi %sum, %x : i32
  cf.cond_br %more, ^loop(%next : i32), ^done
^done:
  return
}

// -----

func.func @blocks_that_are_alike(%flag: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %flag, ^left, ^right
^left:
  %0 = arith.muli %x, %x : i32
  return %0 : i32
^right:
  %1 = arith.muli %y, %y : i32
  return %1 : i32
}

// -----

func.func @argument_that_is_always_the_same(%flag: i1, %x: i32, %y: i32) -> (i32, i32) {
  cf.cond_br %flag, ^join(%x, %x : i32, i32), ^join(%x, %y : i32, i32)
^join(%same: i32, %either: i32):
  return %same, %either : i32, i32
}

// -----

// An unknown branch cannot be given arguments, so these blocks stay apart.
func.func @unknown_branch(%x: i32, %y: i32) -> i32 {
  "other.branch"()[^left, ^right] : () -> ()
^left:
  return %x : i32
^right:
  return %y : i32
}
