// RUN: stepdown-opt --split-input-file --symbol-dce

ml_program.global private @read(dense<1> : tensor<i32>) : tensor<i32>
memref.global "private" @unread : memref<2xf32>
func.func private @declared()
func.func private @circular() {
  call @circular() : () -> ()
  return
}
func.func private @load() -> tensor<i32> {
  %0 = ml_program.global_load @read : tensor<i32>
  return %0 : tensor<i32>
}
func.func @main() -> tensor<i32> {
  %0 = call @load() : () -> tensor<i32>
  return %0 : tensor<i32>
}

// -----

module attributes {my.entry = @by_module} {
  func.func private @by_module()
  module @inner {
    func.func nested @named()
    func.func nested @unnamed()
    func.func private @hidden()
  }
  module @gone attributes {sym_visibility = "private"} {
    func.func @public() {
      return
    }
  }
  func.func @main() attributes {my.uses = [{first = @inner::@named}]} {
    return
  }
}
