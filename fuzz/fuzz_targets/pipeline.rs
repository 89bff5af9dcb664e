//! Any text in the pipeline field runs or is refused.
#![no_main]

use stepdown_core::Options;
use stepdown_core::internal::Session;

const SOURCE: &str = "func.func @f(%a: tensor<2xf32>) -> tensor<*xf32> {
  %0 = tosa.abs %a : (tensor<2xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}";

libfuzzer_sys::fuzz_target!(|pipeline: &str| {
    let mut session = Session::open(SOURCE, pipeline, &Options::default());
    while session.step() {}
    session.find_fixes();
    assert!(!session.report().diagnostics().any(|found| found.message.starts_with("internal error")));
});
