//! Modules to export, and the way to export one.

use super::finished;
use stepdown_core::engine::export::Export;

pub const EXP: &str = "func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tosa.exp %x : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
";
pub const AWKWARD: &str = r#"// RUN: false
// CHECK: absent, CHECKX-NOT: module, café
// ```` $(echo expanded) `echo expanded` \
func.func @f() attributes {note = "$HOME {{.*}} [[X]] ``` 'q' %s XFAIL: *"} {
  %0 = "my.op"() {a = dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>, kind =
#MLIR.x<1>} : () -> i1
  return
}"#;
pub const OLDER: &str = r#"func.func @f(%x: tensor<2x3xf32>) -> tensor<6xf32> {
  %0 = "tosa.reshape"(%x) {new_shape = array<i64: 6>} : (tensor<2x3xf32>) -> tensor<6xf32>
  return %0 : tensor<6xf32>
}"#;

pub fn export(source: &str, pipeline: &str, export: Export) -> Result<String, String> {
    finished(source, pipeline).export(&export)
}
