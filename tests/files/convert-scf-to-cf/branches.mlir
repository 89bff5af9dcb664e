// RUN: stepdown-opt --split-input-file --convert-scf-to-cf

func.func @conditional_in_loop(%from: i32, %to: i32, %step: i32, %x: f32, %c: i1) -> f32 {
  %sum = scf.for unsigned %i = %from to %to step %step iter_args(%so_far = %x) -> f32 : i32 {
    %next = scf.if %c -> f32 {
      %more = arith.addf %so_far, %x : f32
      scf.yield %more : f32
    } else {
      scf.yield %so_far : f32
    }
    scf.yield %next : f32
  }
  return %sum : f32
}

// -----

func.func @without_results(%c: i1, %x: f32, %a: memref<f32>, %b: memref<f32>) {
  %true = arith.constant true
  scf.if %c {
    memref.store %x, %a[] : memref<f32>
  }
  %not = arith.xori %c, %true : i1
  scf.if %not {
    memref.store %x, %a[] : memref<f32>
  } else {
    memref.store %x, %b[] : memref<f32>
  }
  return
}

// -----

func.func @two_whiles(%start: i32, %limit: i32) -> i32 {
  %doubled = scf.while (%x = %start) : (i32) -> i32 {
    %small = arith.cmpi slt, %x, %limit : i32
    scf.condition(%small) %x : i32
  } do {
  ^bb0(%x: i32):
    %twice = arith.addi %x, %x : i32
    scf.yield %twice : i32
  }
  %reduced = scf.while (%x = %doubled) : (i32) -> i32 {
    %less = arith.subi %x, %start : i32
    %large = arith.cmpi sgt, %less, %limit : i32
    scf.condition(%large) %less : i32
  } do {
  ^bb0(%x: i32):
    scf.yield %x : i32
  }
  return %reduced : i32
}

// -----

// MLIR 22: builds the blocks all the same, and then fails to verify them.
func.func @no_room_for_blocks(%c: i1, %x: f32, %y: f32) -> tensor<4xf32> {
  %t = tensor.generate {
  ^bb0(%i: index):
    %chosen = scf.if %c -> f32 {
      scf.yield %x : f32
    } else {
      scf.yield %y : f32
    }
    tensor.yield %chosen : f32
  } : tensor<4xf32>
  return %t : tensor<4xf32>
}

// -----

func.func @executed_in_loop(%n: index, %c: i1, %x: f32, %m: memref<?xf32>) {
  scf.for %i = %n to %n step %n {
    %y = scf.execute_region -> f32 {
      cf.cond_br %c, ^early, ^late
    ^early:
      scf.yield %x : f32
    ^late:
      scf.if %c {
        memref.store %x, %m[%n] : memref<?xf32>
      }
      %negated = arith.negf %x : f32
      scf.yield %negated : f32
    }
    memref.store %y, %m[%i] : memref<?xf32>
  }
  return
}

// -----

// Of several blocks, each would need an op that ends it.
func.func @in_a_block_with_no_end(%c: i1) {
  "other.region"() ({
    scf.if %c {
      "other.effect"() : () -> ()
    }
  }) : () -> ()
  return
}
