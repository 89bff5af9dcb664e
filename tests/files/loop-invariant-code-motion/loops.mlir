// RUN: stepdown-opt --split-input-file --loop-invariant-code-motion

func.func @from_the_inside_out(%n: index, %x: f32, %m: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      %square = arith.mulf %x, %x : f32
      %root = math.sqrt %square : f32
      %row = arith.addi %i, %c1 : index
      %first = memref.load %m[%c0, %c0] : memref<?x?xf32>
      %sum = arith.addf %first, %root : f32
      memref.store %sum, %m[%row, %j] : memref<?x?xf32>
    }
  }
  return
}

// -----

func.func @what_may_fail_stays(%n: index, %k: index, %c: i1, %t: tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %minus_one = arith.constant -1 : index
  scf.for %i = %c0 to %n step %c1 {
    %by_two = arith.divsi %n, %c2 : index
    %by_minus_one = arith.divsi %n, %minus_one : index
    %by_largest = arith.divui %n, %minus_one : index
    %by_any = arith.ceildivui %n, %k : index
    %first_size = tensor.dim %t, %c0 : tensor<?xf32>
    %any_size = tensor.dim %t, %k : tensor<?xf32>
    scf.for %j = %c0 to %k step %c1 {
    }
    scf.for %j = %c0 to %k step %c2 {
    }
    scf.if %c {
      %invariant = arith.addi %n, %k : index
    }
    scf.if %c {
      %varying = arith.addi %i, %k : index
    }
  }
  return
}

// -----

func.func @remainders(%n: index, %k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %c1 step %c1 {
    %runs_anyway = arith.remsi %n, %k : index
  }
  scf.for %i = %c0 to %n step %c1 {
    %may_not_run = arith.remsi %n, %k : index
  }
  return
}

// -----

func.func @tested_loops(%a: i32, %t: tensor<i32>) -> (i32, tensor<i32>) {
  %0 = scf.while (%i = %a) : (i32) -> i32 {
    %end = arith.muli %a, %a : i32
    %goes_on = arith.cmpi slt, %i, %end : i32
    scf.condition(%goes_on) %i : i32
  } do {
  ^bb0(%i: i32):
    %one = arith.constant 1 : i32
    %next = arith.addi %i, %one : i32
    scf.yield %next : i32
  }
  %1 = tosa.while_loop (%i = %t) : (tensor<i32>) -> tensor<i32> {
    %end = tosa.abs %t : (tensor<i32>) -> tensor<i32>
    %goes_on = tosa.greater %end, %i : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %goes_on : tensor<i1>
  } do {
  ^bb0(%i: tensor<i32>):
    %step = tosa.clz %t : (tensor<i32>) -> tensor<i32>
    %next = tosa.add %i, %step : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.yield %next : tensor<i32>
  }
  return %0, %1 : i32, tensor<i32>
}

// -----

func.func @llvm_divisions(%n: i32, %k: i32) {
  %two = llvm.mlir.constant(2 : i32) : i32
  scf.for %i = %two to %n step %k : i32 {
    %by_two = llvm.sdiv %n, %two : i32
    %by_any = llvm.udiv %n, %k : i32
    %remainder = llvm.urem %n, %k : i32
  }
  return
}
