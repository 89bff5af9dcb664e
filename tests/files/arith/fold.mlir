// RUN: stepdown-opt --split-input-file --tosa-optional-decompositions

func.func @signed_and_unsigned() -> (i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8) {
  %a = arith.constant -7 : i8
  %b = arith.constant 2 : i8
  %addi = arith.addi %a, %b : i8
  %subi = arith.subi %a, %b : i8
  %muli = arith.muli %a, %b : i8
  %divsi = arith.divsi %a, %b : i8
  %divui = arith.divui %a, %b : i8
  %ceildivsi = arith.ceildivsi %a, %b : i8
  %ceildivui = arith.ceildivui %a, %b : i8
  %floordivsi = arith.floordivsi %a, %b : i8
  %remsi = arith.remsi %a, %b : i8
  %remui = arith.remui %a, %b : i8
  %andi = arith.andi %a, %b : i8
  %ori = arith.ori %a, %b : i8
  %xori = arith.xori %a, %b : i8
  %shli = arith.shli %a, %b : i8
  %shrsi = arith.shrsi %a, %b : i8
  %shrui = arith.shrui %a, %b : i8
  %maxsi = arith.maxsi %a, %b : i8
  %maxui = arith.maxui %a, %b : i8
  %minsi = arith.minsi %a, %b : i8
  %minui = arith.minui %a, %b : i8
  return %addi, %subi, %muli, %divsi, %divui, %ceildivsi, %ceildivui, %floordivsi, %remsi, %remui, %andi, %ori, %xori, %shli, %shrsi, %shrui, %maxsi, %maxui, %minsi, %minui : i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8
}

// -----

func.func @undefined_results_stay() -> (i8, i8, i8, i8) {
  %min = arith.constant -128 : i8
  %minus_one = arith.constant -1 : i8
  %zero = arith.constant 0 : i8
  %eight = arith.constant 8 : i8
  %0 = arith.divsi %min, %minus_one : i8
  %1 = arith.remui %eight, %zero : i8
  %2 = arith.shli %eight, %eight : i8
  %3 = arith.ceildivsi %min, %eight : i8
  return %0, %1, %2, %3 : i8, i8, i8, i8
}

// -----

func.func @elements() -> (tensor<2xi16>, tensor<2xi16>, tensor<2xi16>, tensor<1000000x1000000xi16>) {
  %list = arith.constant dense<[1, 200]> : tensor<2xi16>
  %splat = arith.constant dense<300> : tensor<2xi16>
  %huge = arith.constant dense<2> : tensor<1000000x1000000xi16>
  %low, %high = arith.mului_extended %splat, %splat : tensor<2xi16>
  %0 = arith.muli %list, %splat : tensor<2xi16>
  %1 = arith.addi %huge, %huge : tensor<1000000x1000000xi16>
  return %low, %high, %0, %1 : tensor<2xi16>, tensor<2xi16>, tensor<2xi16>, tensor<1000000x1000000xi16>
}

// -----

func.func @integer_identities(%a: i32, %b: i32) -> (i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %ones = arith.constant -1 : i32
  %sum = arith.addi %a, %b : i32
  %product = arith.muli %a, %b overflow<nsw> : i32
  %not = arith.xori %a, %ones : i32
  %0 = arith.addi %zero, %a : i32
  %1 = arith.muli %a, %zero : i32
  %2 = arith.subi %sum, %a : i32
  %3 = arith.divsi %product, %b : i32
  %4 = arith.divui %product, %b : i32
  %5 = arith.andi %not, %a : i32
  %6 = arith.ori %a, %not : i32
  %7 = arith.xori %not, %ones : i32
  %8 = arith.maxui %a, %ones : i32
  %9 = arith.remsi %a, %one : i32
  %same, %carry = arith.addui_extended %b, %zero : i32, i1
  return %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %same, %carry : i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i1
}

// -----

func.func @floats() -> (f16, f16, f16, f16, f16, f16, f16, f16, f16) {
  %a = arith.constant 5.5 : f16
  %b = arith.constant -3.0 : f16
  %addf = arith.addf %a, %b : f16
  %subf = arith.subf %a, %b : f16
  %mulf = arith.mulf %a, %b : f16
  %divf = arith.divf %a, %b : f16
  %remf = arith.remf %a, %b : f16
  %maximumf = arith.maximumf %a, %b : f16
  %minimumf = arith.minimumf %a, %b : f16
  %maxnumf = arith.maxnumf %a, %b : f16
  %minnumf = arith.minnumf %a, %b : f16
  return %addf, %subf, %mulf, %divf, %remf, %maximumf, %minimumf, %maxnumf, %minnumf : f16, f16, f16, f16, f16, f16, f16, f16, f16
}

// -----

func.func @float_identities(%x: f32) -> (f32, f32, f32, f32, f32, i1) {
  %zero = arith.constant 0.0 : f32
  %minus_zero = arith.constant -0.0 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %0 = arith.addf %x, %zero : f32
  %1 = arith.addf %x, %minus_zero : f32
  %2 = arith.mulf %x, %zero : f32
  %3 = arith.mulf %x, %zero fastmath<nnan, nsz> : f32
  %4 = arith.maxnumf %x, %nan : f32
  %5 = arith.cmpf ult, %x, %nan : f32
  return %0, %1, %2, %3, %4, %5 : f32, f32, f32, f32, f32, i1
}

// -----

func.func @comparisons(%a: i8, %b: i8, %c: i1) -> (i1, i1, i1, i8, i8) {
  %zero = arith.constant 0 : i8
  %wide = arith.extui %c : i1 to i8
  %equal = arith.cmpi eq, %a, %b : i8
  %0 = arith.cmpi sle, %a, %a : i8
  %1 = arith.cmpi ult, %zero, %a : i8
  %2 = arith.cmpi ne, %wide, %zero : i8
  %3 = arith.select %equal, %a, %b : i8
  %4 = arith.select %0, %a, %b : i8
  return %0, %1, %2, %3, %4 : i1, i1, i1, i8, i8
}

// -----

func.func @casts(%a: i8) -> (i32, i8, index, f32, f16, f16, i8, i16, i32) {
  %minus_two = arith.constant -2 : i8
  %tenth = arith.constant 0.1 : f32
  %large = arith.constant 300.5 : f32
  %wide = arith.extsi %a : i8 to i16
  %0 = arith.extsi %wide : i16 to i32
  %1 = arith.trunci %wide : i16 to i8
  %2 = arith.index_castui %minus_two : i8 to index
  %3 = arith.sitofp %minus_two : i8 to f32
  %4 = arith.truncf %tenth : f32 to f16
  %5 = arith.truncf %large : f32 to f16
  %6 = arith.fptosi %large : f32 to i8
  %7 = arith.fptosi %large : f32 to i16
  %8 = arith.bitcast %tenth : f32 to i32
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : i32, i8, index, f32, f16, f16, i8, i16, i32
}
