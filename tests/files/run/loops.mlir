// RUN: stepdown-opt --split-input-file --run

// Carried values change places all at once, and a loop that never runs gives what it was given.
func.func @swaps() -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %r:2 = scf.for %i = %c0 to %c5 step %c2 iter_args(%a = %c1, %b = %c2) -> (index, index) {
    scf.yield %b, %a : index, index
  }
  %none = scf.for %i = %c5 to %c0 step %c1 iter_args(%a = %c5) -> index {
    scf.yield %i : index
  }
  return %r#0, %r#1, %none : index, index, index
}

// -----

// A call leaves the values of its caller alone, although they are the same function's: 5! is 120.
func.func @main() -> i64 {
  %five = arith.constant 5 : i64
  %r = call @factorial(%five) : (i64) -> i64
  return %r : i64
}
func.func @factorial(%n: i64) -> i64 {
  %one = arith.constant 1 : i64
  %cell = memref.alloc() : memref<i64>
  memref.store %n, %cell[] : memref<i64>
  %more = arith.cmpi sgt, %n, %one : i64
  cf.cond_br %more, ^deeper, ^done(%one : i64)
^deeper:
  %less = arith.subi %n, %one : i64
  %rest = call @factorial(%less) : (i64) -> i64
  %own = memref.load %cell[] : memref<i64>
  %product = arith.muli %own, %rest : i64
  cf.br ^done(%product : i64)
^done(%r: i64):
  return %r : i64
}

// -----

// Poison passes through memory, and is an error only where it is needed.
func.func @stored_poison() -> i32 {
  %c0 = arith.constant 0 : index
  %c40 = arith.constant 40 : i32
  %m = memref.alloc() : memref<2xi32>
  %poison = arith.shli %c40, %c40 : i32
  memref.store %poison, %m[%c0] : memref<2xi32>
  %loaded = memref.load %m[%c0] : memref<2xi32>
  %i = arith.index_cast %loaded : i32 to index
  %r = memref.load %m[%i] : memref<2xi32>
  return %r : i32
}

// -----

// The position is within the memory, but outside the view.
func.func @store_past_a_view() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %whole = memref.alloc() : memref<8xindex>
  %part = memref.subview %whole[1] [4] [1] : memref<8xindex> to memref<4xindex, strided<[1], offset: 1>>
  scf.for %i = %c0 to %c3 step %c1 {
    %j = affine.apply affine_map<(d0) -> (d0 * 2)>(%i)
    memref.store %i, %part[%j] : memref<4xindex, strided<[1], offset: 1>>
  }
  return
}

// -----

memref.global "private" constant @weights : memref<i32> = dense<1>
func.func @store_to_a_constant() {
  %m = memref.get_global @weights : memref<i32>
  %x = memref.load %m[] : memref<i32>
  memref.store %x, %m[] : memref<i32>
  return
}

// -----

// Each turn makes half a million elements, so that these loops reach the limit soon.
func.func @endless_tosa_loop() {
  %true = "tosa.const"() <{values = dense<true> : tensor<i1>}> : () -> tensor<i1>
  %r = tosa.while_loop (%a = %true) : (tensor<i1>) -> tensor<i1> {
    tosa.yield %a : tensor<i1>
  } do {
  ^bb0(%a: tensor<i1>):
    %work = tensor.empty() : tensor<500000xi32>
    tosa.yield %a : tensor<i1>
  }
  return
}

// -----

func.func @endless_scf_loop() {
  %true = arith.constant true
  scf.while : () -> () {
    scf.condition(%true)
  } do {
    %work = memref.alloc() : memref<500000xi32>
    scf.yield
  }
  return
}

// -----

// The counter nears its bound, but starts again before it gets there.
func.func @endless_branches() {
  %c0 = arith.constant 0 : index
  %c9 = arith.constant 9 : index
  cf.br ^head(%c0 : index)
^head(%i: index):
  %more = arith.cmpi slt, %i, %c9 : index
  cf.cond_br %more, ^body, ^end
^body:
  %work = memref.alloc() : memref<500000xi32>
  %next = affine.apply affine_map<(d0) -> ((d0 + 1) mod 8)>(%i)
  cf.br ^head(%next : index)
^end:
  return
}

// -----

// A counted loop of as much work is not taken for endless.
func.func @long_branches() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %bound = arith.constant 4000 : index
  cf.br ^head(%c0 : index)
^head(%i: index):
  %more = arith.cmpi slt, %i, %bound : index
  cf.cond_br %more, ^body, ^end
^body:
  %work = memref.alloc() : memref<500000xi32>
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next : index)
^end:
  return %i : index
}
