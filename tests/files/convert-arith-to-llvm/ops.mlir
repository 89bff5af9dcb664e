// RUN: stepdown-opt --split-input-file --convert-arith-to-llvm

func.func @integers(%a: i32, %b: i32) {
  %0 = arith.subi %a, %b : i32
  %1 = arith.muli %a, %b : i32
  %2 = arith.divui %a, %b : i32
  %3 = arith.remsi %a, %b : i32
  %4 = arith.remui %a, %b : i32
  %5 = arith.andi %a, %b : i32
  %6 = arith.ori %a, %b : i32
  %7 = arith.xori %a, %b : i32
  %8 = arith.shrsi %a, %b : i32
  %9 = arith.maxsi %a, %b : i32
  %10 = arith.maxui %a, %b : i32
  %11 = arith.minsi %a, %b : i32
  %12 = arith.minui %a, %b : i32
  %13 = arith.addi %a, %b overflow<nsw> {tag} : i32
  %14 = arith.shli %a, %b overflow<nsw, nuw> : i32
  %15 = arith.divsi %a, %b exact : i32
  %16 = arith.shrui %a, %b exact : i32
  %17 = arith.cmpi ule, %a, %b : i32
  return
}

// -----

func.func @floats(%a: f32, %b: f32, %c: i1) {
  %0 = arith.subf %a, %b : f32
  %1 = arith.divf %a, %b : f32
  %2 = arith.remf %a, %b : f32
  %3 = arith.maximumf %a, %b : f32
  %4 = arith.minimumf %a, %b : f32
  %5 = arith.maxnumf %a, %b : f32
  %6 = arith.minnumf %a, %b : f32
  %7 = arith.addf %a, %b fastmath<reassoc,nsz> : f32
  %8 = arith.mulf %a, %b fastmath<fast> : f32
  %9 = arith.negf %a : f32
  %10 = arith.cmpf une, %a, %b fastmath<ninf> : f32
  %11 = arith.select %c, %a, %b : f32
  return
}

// -----

func.func @casts(%i: i16, %f: f32, %m: memref<2xf32>) {
  %0 = arith.extsi %i : i16 to i32
  %1 = arith.extui %i : i16 to i32
  %2 = arith.trunci %i overflow<nuw> : i16 to i8
  %3 = arith.sitofp %i : i16 to f32
  %4 = arith.uitofp %i : i16 to f32
  %5 = arith.fptosi %f : f32 to i8
  %6 = arith.fptoui %f : f32 to i8
  %7 = arith.extf %f fastmath<fast> : f32 to f64
  %8 = arith.truncf %f : f32 to bf16
  %9 = arith.bitcast %f : f32 to i32
  %10 = arith.bitcast %m : memref<2xf32> to memref<2xi32>
  return
}

// -----

func.func @several_steps(%a: i8, %b: i8, %v: vector<2xi8>, %w: vector<2xi8>) {
  %0 = arith.ceildivsi %a, %b : i8
  %1 = arith.ceildivui %a, %b : i8
  %2 = arith.floordivsi %a, %b : i8
  %3:2 = arith.addui_extended %a, %b : i8, i1
  %4:2 = arith.mulsi_extended %a, %b : i8
  %5:2 = arith.mului_extended %v, %w : vector<2xi8>
  return
}

// -----

func.func @row_by_row(%a: vector<2x2x3xi32>, %b: vector<2x2x3xi32>, %c: i1, %s: vector<f32>) {
  %0 = arith.cmpi slt, %a, %b : vector<2x2x3xi32>
  %1 = arith.select %c, %a, %b : vector<2x2x3xi32>
  %2 = arith.negf %s : vector<f32>
  %3 = arith.constant dense<1> : vector<2x2xindex>
  return
}

// -----

func.func @what_stays(%t: tensor<2xi32>, %a: f8E5M2, %b: f8E5M2, %c: i1) {
  %0 = arith.ceildivsi %t, %t : tensor<2xi32>
  %1 = arith.constant dense<1> : tensor<2xi32>
  %2 = arith.addi %1, %1 : tensor<2xi32>
  %3 = arith.addf %a, %b : f8E5M2
  %4 = arith.extf %a : f8E5M2 to f32
  %5 = arith.select %c, %a, %b : f8E5M2
  %6 = arith.bitcast %a : f8E5M2 to i8
  %7 = arith.constant 1.0 : f8E5M2
  return
}

// -----

func.func @to_small_float(%i: i8) {
  %0 = arith.sitofp %i : i8 to f8E5M2
  return
}

// -----

func.func @buffer_of_indices(%m: memref<2xindex>) {
  %0 = arith.index_cast %m : memref<2xindex> to memref<2xi32>
  return
}

// -----

// MLIR 22: puts an index into a struct, which is invalid.
func.func @carry_of_indices(%a: index, %b: index) {
  %0:2 = arith.addui_extended %a, %b : index, i1
  return
}

// -----

// MLIR 22: uses an intrinsic that Stepdown lacks.
func.func @rounding_mode(%f: f32) {
  %0 = arith.truncf %f downward : f32 to f16
  return
}
