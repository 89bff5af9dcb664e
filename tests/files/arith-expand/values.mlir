// The expanded ops print what the ops themselves do, at ties, at the zeros and at the ends of each range.
// RUN: stepdown-opt --run
// RUN: stepdown-opt --arith-expand="include-bf16 include-f4e2m1 include-f8e8m0" --run

func.func @main() -> (tensor<14xf32>, tensor<9xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %ties = arith.constant dense<[-0.4, -0.1, 0.25, 0.3, 0.75, 1.25, 1.75, -2.5, 2.6, 3.5, 5.0, 5.1, 6.0, -9.0]> : tensor<14xf32>
  %powers = arith.constant dense<[0.0, 5.877472e-39, 8.0e-39, 9.0e-39, 1.4, 1.5, 1.9, -3.0, 2.0e38]> : tensor<9xf32>
  %halves = arith.constant dense<[0x3F808000, 0x3F818000, 0x3F808001, 0x7F7FFFFF]> : tensor<4xf32>
  %a = arith.constant dense<[0.0, -0.0, 0.0, 1.0]> : tensor<4xf32>
  %b = arith.constant dense<[-0.0, 0.0, 0.0, -1.0]> : tensor<4xf32>
  %0:3 = call @round(%ties, %powers, %halves) : (tensor<14xf32>, tensor<9xf32>, tensor<4xf32>) -> (tensor<14xf32>, tensor<9xf32>, tensor<4xf32>)
  %1:2 = call @extremes(%a, %b) : (tensor<4xf32>, tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  return %0#0, %0#1, %0#2, %1#0, %1#1 : tensor<14xf32>, tensor<9xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

func.func private @round(%a: tensor<14xf32>, %b: tensor<9xf32>, %c: tensor<4xf32>) -> (tensor<14xf32>, tensor<9xf32>, tensor<4xf32>) {
  %0 = arith.truncf %a : tensor<14xf32> to tensor<14xf4E2M1FN>
  %1 = arith.extf %0 : tensor<14xf4E2M1FN> to tensor<14xf32>
  %2 = arith.truncf %b : tensor<9xf32> to tensor<9xf8E8M0FNU>
  %3 = arith.extf %2 : tensor<9xf8E8M0FNU> to tensor<9xf32>
  %4 = arith.truncf %c : tensor<4xf32> to tensor<4xbf16>
  %5 = arith.extf %4 : tensor<4xbf16> to tensor<4xf32>
  return %1, %3, %5 : tensor<14xf32>, tensor<9xf32>, tensor<4xf32>
}

func.func private @extremes(%a: tensor<4xf32>, %b: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = arith.maximumf %a, %b : tensor<4xf32>
  %1 = arith.minimumf %a, %b : tensor<4xf32>
  return %0, %1 : tensor<4xf32>, tensor<4xf32>
}
