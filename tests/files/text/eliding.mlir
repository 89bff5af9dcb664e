// RUN: stepdown-opt --mlir-elide-elementsattrs-if-larger=2
// RUN: stepdown-opt --mlir-elide-resource-strings-if-larger=14

module attributes {
  my.splat = dense<1> : tensor<9xi8>,
  my.two = dense<[1, 2]> : tensor<2xi8>,
  my.three = dense<[1, 2, 3]> : tensor<3xi8>,
  my.short = dense_resource<short> : tensor<1xi8>,
  my.long = dense_resource<long> : tensor<4xi8>
} {}
{-# dialect_resources: { builtin: { short: "0x0100000001", long: "0x0100000001020304" } } #-}
