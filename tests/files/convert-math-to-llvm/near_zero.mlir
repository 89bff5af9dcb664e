// RUN: stepdown-opt --run
// RUN: stepdown-opt --convert-math-to-llvm --run

// The converted ops give what the ops themselves give, but for the last digit.
func.func private @both(%x: f32) {
  %e = math.expm1 %x : f32
  vector.print %e : f32
  %l = math.log1p %x : f32
  vector.print %l : f32
  return
}

func.func @main() {
  %xs = arith.constant dense<[1.0e-10, -3.0e-7, 1.0e-3, -0.0, 0.5, -1.0, 100.0, 0x7F800000, -200.0]> : tensor<9xf32>
  affine.for %i = 0 to 9 {
    %x = tensor.extract %xs[%i] : tensor<9xf32>
    func.call @both(%x) : (f32) -> ()
  }
  return
}
