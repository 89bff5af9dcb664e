// RUN: stepdown-opt --split-input-file --run

// Whatever is not listed is 0. Of two entries for one element, the first counts.
func.func @main()
    -> (tensor<2x3xf32>, tensor<2x2xi8>, tensor<3xi32>, tensor<2xi16>, tensor<3xi8>, tensor<2xi1>, tensor<2xf16>) {
  %0 = arith.constant sparse<[[0, 1], [1, 2]], [1.5, -2.0]> : tensor<2x3xf32>
  %1 = arith.constant sparse<[[1, 1]], 7> : tensor<2x2xi8>
  %2 = arith.constant sparse<[2, 0], 5> : tensor<3xi32>
  %3 = arith.constant sparse<[[1], [1]], [3, 4]> : tensor<2xi16>
  %4 = arith.constant sparse<[0, 2], "0x0102"> : tensor<3xi8>
  %5 = arith.constant sparse<[1], [true]> : tensor<2xi1>
  %6 = arith.constant sparse<> : tensor<2xf16>
  return %0, %1, %2, %3, %4, %5, %6
    : tensor<2x3xf32>, tensor<2x2xi8>, tensor<3xi32>, tensor<2xi16>, tensor<3xi8>, tensor<2xi1>, tensor<2xf16>
}
