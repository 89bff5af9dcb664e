// RUN: stepdown-opt --convert-math-to-libm --convert-to-llvm --mlir-print-debuginfo --mlir-print-local-scope
// RUN: stepdown-opt --convert-func-to-llvm --mlir-print-debuginfo --mlir-print-local-scope

module {
  func.func @f(%ok: i1 loc("ok"), %buffer: memref<f32> loc("buffer"), %n: index loc("n")) -> f32 {
    cf.assert %ok, "no" loc("assert")
    %0 = memref.load %buffer[] : memref<f32> loc("load")
    %1 = math.erf %0 : f32 loc("erf")
    vector.print %n : index loc("print")
    return %1 : f32 loc("return")
  } loc("function")
} loc("module")
