// RUN: stepdown-opt --split-input-file --convert-func-to-llvm

// A descriptor is put together only for an argument that is used.
func.func @first(%used: memref<?xf32>, %unused: memref<f32>, %at: index {my.note}) -> f32 {
  %0 = memref.load %used[%at] : memref<?xf32>
  return %0 : f32
}

// -----

func.func private @types(ui8, f8E5M2, complex<f32>, vector<f32>, vector<2x3xindex>, memref<i8, 3>, (i1) -> i1)

// LLVM has no tensors, so this stays.
func.func private @tensors(tensor<2xf32>)

// -----

func.func @pair(%buffer: memref<i32>, %size: index) -> (index, memref<i32>) {
  %0:2 = call @pair(%buffer, %size) {no_inline} : (memref<i32>, index) -> (index, memref<i32>)
  return %0#0, %0#1 : index, memref<i32>
}

// -----

func.func @unranked(%buffer: memref<*xf32>) -> memref<*xf32> {
  %0 = call @unranked(%buffer) : (memref<*xf32>) -> memref<*xf32>
  return %0 : memref<*xf32>
}

// -----

func.func private @pure(f32) -> f32 attributes {llvm.readnone, llvm.linkage = #llvm.linkage<extern_weak>}
func.func private @format(i32) attributes {func.varargs = true}

// -----

// MLIR 22: leaves the call without the callee's type, which is invalid.
func.func private @format(i32) attributes {func.varargs = true}
func.func @caller(%number: i32) {
  call @format(%number) : (i32) -> ()
  return
}

// -----

// MLIR 22: keeps one entry for the memref, and crashes when it prints the call.
func.func @attributes(%buffer: memref<f32>, %number: i8) {
  call @attributes(%buffer, %number) {arg_attrs = [{}, {llvm.signext}]} : (memref<f32>, i8) -> ()
  return
}
