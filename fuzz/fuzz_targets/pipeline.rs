//! Any text in the pipeline field runs or is refused.
#![no_main]

use stepdown_core::engine::Engine;

const SOURCE: &str = "func.func @f(%a: tensor<2xf32>) -> tensor<*xf32> {
  %0 = tosa.abs %a : (tensor<2xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}";

libfuzzer_sys::fuzz_target!(|pipeline: &str| {
    let mut engine = Engine::open(SOURCE, pipeline, false);
    while engine.step() {}
    engine.find_fixes();
    assert!(!engine.report().diagnostics().any(|found| found.message.starts_with("internal error")));
});
