// RUN: stepdown-opt --split-input-file --allow-unregistered-dialect --cse

func.func @either_order(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %0 = arith.addi %a, %b : i32
  %1 = arith.addi %b, %a : i32
  %2 = arith.subi %0, %b : i32
  %3 = arith.subi %b, %1 : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// -----

func.func @attributes_and_types_count(%a: i8) -> (i8, i8, i16, i32) {
  %0 = arith.muli %a, %a : i8
  %1 = arith.muli %a, %a overflow<nsw> : i8
  %2 = arith.extsi %a : i8 to i16
  %3 = arith.extsi %a : i8 to i32
  return %0, %1, %2, %3 : i8, i8, i16, i32
}

// -----

func.func @only_the_last_of_a_dead_chain(%a: tensor<2xf32>) {
  %0 = tosa.abs %a : (tensor<2xf32>) -> tensor<2xf32>
  %1 = tosa.exp %0 : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @dominance(%c: i1, %a: f32) -> f32 {
  %0 = math.exp %a : f32
  cf.cond_br %c, ^left, ^right
^left:
  %1 = math.exp %a : f32
  %2 = math.log %1 : f32
  cf.br ^join(%2 : f32)
^right:
  %3 = math.log %0 : f32
  cf.br ^join(%3 : f32)
^join(%x: f32):
  %4 = math.log %0 : f32
  %5 = arith.addf %4, %x : f32
  return %5 : f32
}

// -----

func.func @regions(%c: i1, %a: f32, %b: f32) -> (f32, f32, f32) {
  %0 = scf.if %c -> f32 {
    %p = arith.mulf %a, %b : f32
    scf.yield %p : f32
  } else {
    scf.yield %a : f32
  }
  %1 = scf.if %c -> f32 {
    %p = arith.mulf %a, %b : f32
    scf.yield %p : f32
  } else {
    scf.yield %a : f32
  }
  %2 = scf.if %c -> f32 {
    %p = arith.mulf %a, %b : f32
    scf.yield %p : f32
  } else {
    scf.yield %b : f32
  }
  return %0, %1, %2 : f32, f32, f32
}

// -----

func.func @reads(%m: memref<f32>, %x: f32) -> (f32, f32, f32, memref<f32>, memref<f32>) {
  %0 = memref.load %m[] : memref<f32>
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  %1 = memref.load %m[] : memref<f32>
  memref.store %x, %a[] : memref<f32>
  %2 = memref.load %m[] : memref<f32>
  return %0, %1, %2, %a, %b : f32, f32, f32, memref<f32>, memref<f32>
}

// -----

ml_program.global private mutable @state(dense<0> : tensor<i32>) : tensor<i32>
func.func @globals(%m: memref<i32>) -> (tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>) {
  %0 = ml_program.global_load @state : tensor<i32>
  %1 = ml_program.global_load @state : tensor<i32>
  %2 = bufferization.to_tensor %m : memref<i32> to tensor<i32>
  %3 = bufferization.to_tensor %m : memref<i32> to tensor<i32>
  return %0, %1, %2, %3 : tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>
}

// -----

func.func @unknown_ops_may_be_isolated() {
  %0 = arith.constant 1 : i32
  "my.scope"(%0) ({
    %1 = arith.constant 1 : i32
    %2 = arith.constant 1 : i32
    "my.use"(%1, %2) : (i32, i32) -> ()
    "my.use"(%1, %2) : (i32, i32) -> ()
  }) : (i32) -> ()
  return
}
