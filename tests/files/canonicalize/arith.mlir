// RUN: stepdown-opt --split-input-file --canonicalize

func.func @after_sum(%x: i8) -> (i8, i8, i8) {
  %a = arith.constant 100 : i8
  %b = arith.constant 57 : i8
  %0 = arith.addi %x, %a overflow<nsw, nuw> : i8
  %1 = arith.addi %0, %b overflow<nsw, nuw> : i8
  %2 = arith.subi %0, %b overflow<nsw, nuw> : i8
  %3 = arith.subi %b, %0 overflow<nsw, nuw> : i8
  return %1, %2, %3 : i8, i8, i8
}

// -----

func.func @after_difference(%x: i8) -> (i8, i8, i8) {
  %a = arith.constant 100 : i8
  %b = arith.constant 57 : i8
  %0 = arith.subi %x, %a overflow<nsw, nuw> : i8
  %1 = arith.addi %0, %b overflow<nsw, nuw> : i8
  %2 = arith.subi %0, %b overflow<nsw, nuw> : i8
  %3 = arith.subi %b, %0 overflow<nsw, nuw> : i8
  return %1, %2, %3 : i8, i8, i8
}

// -----

func.func @after_reversed(%x: i8) -> (i8, i8, i8) {
  %a = arith.constant 100 : i8
  %b = arith.constant 57 : i8
  %0 = arith.subi %a, %x overflow<nsw, nuw> : i8
  %1 = arith.addi %0, %b overflow<nsw, nuw> : i8
  %2 = arith.subi %0, %b overflow<nsw, nuw> : i8
  %3 = arith.subi %b, %0 overflow<nsw, nuw> : i8
  return %1, %2, %3 : i8, i8, i8
}

// -----

func.func @products(%x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %a = arith.constant 6 : i32
  %m = arith.constant -1 : i32
  %0 = arith.muli %x, %a overflow<nsw> : i32
  %1 = arith.muli %0, %a overflow<nsw> : i32
  %2 = arith.muli %y, %m overflow<nsw> : i32
  %3 = arith.addi %x, %2 overflow<nsw> : i32
  %4 = arith.addi %2, %x : i32
  %5 = arith.subi %x, %y overflow<nsw> : i32
  %6 = arith.subi %5, %x overflow<nsw> : i32
  return %1, %3, %4, %6 : i32, i32, i32, i32
}

// -----

func.func @tensors(%x: tensor<2xi32>, %y: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %m = arith.constant dense<-1> : tensor<2xi32>
  %0 = arith.muli %y, %m : tensor<2xi32>
  %1 = arith.addi %x, %0 : tensor<2xi32>
  %2 = arith.addi %x, %m : tensor<2xi32>
  %3 = arith.addi %2, %m : tensor<2xi32>
  return %1, %3 : tensor<2xi32>, tensor<2xi32>
}

// -----

func.func @indices(%x: index) -> (index, index) {
  %a = index.constant 3
  %b = arith.constant 4 : index
  %0 = index.add %x, %a
  %1 = index.add %0, %b
  %2 = index.mul %x, %a
  %3 = index.mul %2, %b
  return %1, %3 : index, index
}

// -----

func.func @extended(%x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %one = arith.constant 1 : i32
  %0, %1 = arith.addui_extended %x, %y : i32, i1
  %2, %3 = arith.mului_extended %x, %y : i32
  %4, %5 = arith.mulsi_extended %x, %one : i32
  return %0, %2, %4, %5 : i32, i32, i32, i32
}

// -----

func.func @widened(%x: i8, %y: i8) -> (i32, i32, i32, i1, i1) {
  %0 = arith.extsi %x : i8 to i32
  %1 = arith.extsi %y : i8 to i32
  %2 = arith.extui %x : i8 to i32
  %3 = arith.extui %y : i8 to i32
  %4 = arith.andi %0, %1 : i32
  %5 = arith.xori %2, %3 : i32
  %6 = arith.ori %0, %3 : i32
  %7 = arith.cmpi ne, %0, %1 : i32
  %8 = arith.cmpi slt, %0, %1 : i32
  return %4, %5, %6, %7, %8 : i32, i32, i32, i1, i1
}

// -----

func.func @negations(%x: f32, %y: f32) -> (f32, f32) {
  %0 = arith.negf %x : f32
  %1 = arith.negf %y : f32
  %2 = arith.mulf %0, %1 fastmath<nnan> : f32
  %3 = arith.divf %0, %1 : f32
  return %2, %3 : f32, f32
}

// -----

func.func @integer_casts(%x: i8) -> (i64, i16, index, index, i8) {
  %0 = arith.extui %x : i8 to i32
  %1 = arith.extsi %0 : i32 to i64
  %2 = arith.trunci %0 : i32 to i16
  %3 = arith.index_castui %0 : i32 to index
  %4 = arith.extsi %x : i8 to i32
  %5 = arith.index_cast %4 : i32 to index
  %6 = arith.index_cast %5 : index to i8
  return %1, %2, %3, %5, %6 : i64, i16, index, index, i8
}

// -----

func.func @through_a_narrow_integer(%x: index) -> (index) {
  %0 = arith.index_cast %x : index to i8
  %1 = arith.index_cast %0 : i8 to index
  return %1 : index
}

// -----

func.func @float_casts(%x: i16) -> (f32, f16, bf16) {
  %0 = arith.sitofp %x : i16 to f64
  %1 = arith.truncf %0 : f64 to f32
  %2 = arith.truncf %0 downward : f64 to f16
  %3 = arith.bitcast %x : i16 to f16
  %4 = arith.bitcast %3 : f16 to bf16
  return %1, %2, %4 : f32, f16, bf16
}

// -----

func.func @high_half(%x: i64) -> (i32, i16) {
  %c = arith.constant 32 : i64
  %0 = arith.shrsi %x, %c exact : i64
  %1 = arith.trunci %0 overflow<nsw> : i64 to i32
  %2 = arith.trunci %0 : i64 to i16
  return %1, %2 : i32, i16
}
