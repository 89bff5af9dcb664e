// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic

func.func @constants() {
  %0 = arith.constant true
  %1 = arith.constant -3 : index
  %2 = arith.constant 255 : i8
  %3 = arith.constant 7
  %4 = arith.constant {tag} 1.5 : f16
  %5 = arith.constant dense<[1, 2]> : tensor<2xui8>
  %6 = arith.constant dense<0.5> : vector<[4]xf32>
  return
}

// -----

func.func @integers(%a: i32, %t: tensor<?xindex>) {
  %0 = arith.addi %a, %a : i32
  %1 = arith.subi %a, %a : i32
  %2 = arith.muli %a, %a : i32
  %3 = arith.divsi %a, %a : i32
  %4 = arith.divui %a, %a : i32
  %5 = arith.ceildivsi %a, %a : i32
  %6 = arith.ceildivui %a, %a : i32
  %7 = arith.floordivsi %a, %a : i32
  %8 = arith.remsi %a, %a : i32
  %9 = arith.remui %a, %a : i32
  %10 = arith.andi %a, %a : i32
  %11 = arith.ori %a, %a : i32
  %12 = arith.xori %a, %a : i32
  %13 = arith.shli %a, %a : i32
  %14 = arith.shrsi %a, %a : i32
  %15 = arith.shrui %a, %a : i32
  %16 = arith.maxsi %a, %a : i32
  %17 = arith.maxui %a, %a : i32
  %18 = arith.minsi %a, %a : i32
  %19 = arith.minui %a, %a : i32
  %20 = arith.addi %t, %t overflow<nuw, nsw> {tag} : tensor<?xindex>
  %21 = arith.muli %a, %a overflow<none> : i32
  %22 = arith.divsi %a, %a exact : i32
  %23:2 = arith.addui_extended %a, %a : i32, i1
  %24:2 = arith.mulsi_extended %a, %a : i32
  %25:2 = arith.mului_extended %a, %a : i32
  return
}

// -----

func.func @floats(%x: f32) {
  %0 = arith.addf %x, %x : f32
  %1 = arith.subf %x, %x : f32
  %2 = arith.mulf %x, %x : f32
  %3 = arith.divf %x, %x : f32
  %4 = arith.remf %x, %x : f32
  %5 = arith.maximumf %x, %x : f32
  %6 = arith.minimumf %x, %x : f32
  %7 = arith.maxnumf %x, %x : f32
  %8 = arith.minnumf %x, %x : f32
  %9 = arith.negf %x fastmath<ninf, nnan> : f32
  %10 = arith.addf %x, %x fastmath<fast> : f32
  return
}

// -----

func.func @comparisons(%c: i1, %a: vector<2xi8>, %x: f32) {
  %0 = arith.cmpi ule, %a, %a : vector<2xi8>
  %1 = arith.cmpf uno, %x, %x fastmath<nsz> : f32
  %2 = arith.select %c, %a, %a : vector<2xi8>
  %3 = arith.select %0, %a, %a : vector<2xi1>, vector<2xi8>
  return
}

// -----

func.func @casts(%a: i16, %x: f32, %m: memref<?xi32>) {
  %0 = arith.extsi %a : i16 to i32
  %1 = arith.extui %a : i16 to i32
  %2 = arith.trunci %a overflow<nsw> : i16 to i1
  %3 = arith.extf %x fastmath<contract> : f32 to f64
  %4 = arith.truncf %x : f32 to f16
  %5 = arith.truncf %x toward_zero fastmath<fast> : f32 to bf16
  %6 = arith.sitofp %a : i16 to f32
  %7 = arith.uitofp %a : i16 to f32
  %8 = arith.fptosi %x : f32 to i8
  %9 = arith.fptoui %x : f32 to i8
  %10 = arith.index_cast %m : memref<?xi32> to memref<?xindex>
  %11 = arith.index_castui %a : i16 to index
  %12 = arith.bitcast %x : f32 to i32
  return
}
