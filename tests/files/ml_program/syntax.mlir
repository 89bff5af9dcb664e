// RUN: stepdown-opt --split-input-file
// RUN: stepdown-opt --split-input-file --mlir-print-op-generic

ml_program.global public @"1st bias"(dense<1> : tensor<2xi8>) : tensor<?xi8>
ml_program.global private mutable @state : tensor<?xi8> {tag}
func.func @copy() {
  %0 = ml_program.global_load @"1st bias" : tensor<?xi8>
  ml_program.global_store @state = %0 : tensor<?xi8>
  return
}
