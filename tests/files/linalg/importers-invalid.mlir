// RUN: stepdown-opt --split-input-file

func.func @integer_root(%a: memref<2xi32>, %out: memref<2xi32>) {
  linalg.sqrt ins(%a : memref<2xi32>) outs(%out : memref<2xi32>)
  return
}

// -----

// MLIR 22: refuses this too, but names no line.
func.func @integer_power(%a: memref<2xi32>, %b: memref<2xi32>, %out: memref<2xi32>) {
  linalg.powf ins(%a, %b : memref<2xi32>, memref<2xi32>) outs(%out : memref<2xi32>)
  return
}

// -----

// MLIR 22: refuses this too, but names no line.
func.func @mixed_inputs(%a: memref<2xf32>, %b: memref<2xf16>, %out: memref<2xf32>) {
  linalg.add ins(%a, %b : memref<2xf32>, memref<2xf16>) outs(%out : memref<2xf32>)
  return
}

// -----

// MLIR 22: refuses this too, but names no line.
func.func @other_output(%a: memref<2xf32>, %out: memref<2xf16>) {
  linalg.exp ins(%a : memref<2xf32>) outs(%out : memref<2xf16>)
  return
}

// -----

func.func @bits(%a: memref<2xi1>, %b: memref<2xi1>, %out: memref<2xi1>) {
  linalg.div ins(%a, %b : memref<2xi1>, memref<2xi1>) outs(%out : memref<2xi1>)
  return
}
