//! A model, and the logs that `mlir-opt` makes of it.

use crate::common::{finished, output_of, run_tool};
use stepdown_core::engine::Engine;
use stepdown_core::engine::report::Status;

pub const REFERENCE: &str = "mlir-opt-22";
pub const AFTER_ALL: &str = "--mlir-print-ir-after-all";
pub const BEFORE_ALL: &str = "--mlir-print-ir-before-all";
pub const ONE_THREAD: &str = "--mlir-disable-threading";

pub const MODEL: &str = r#"
func.func private @twice(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tosa.add %x, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %w = "tosa.const"() <{values = dense_resource<w> : tensor<4xf32>}> : () -> tensor<4xf32>
  %0 = tosa.sub %x, %w : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = call @twice(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
{-# dialect_resources: { builtin: { w: "0x040000000000803F000000400000404000008040" } } #-}
"#;

/// Stepdown lacks some. `symbol-dce` and the second `cse` change nothing.
pub const PASSES: [&str; 10] = [
    "func.func(tosa-to-linalg)",
    "func.func(tosa-to-arith)",
    "symbol-dce",
    "one-shot-bufferize{bufferize-function-boundaries}",
    "func.func(convert-linalg-to-parallel-loops)",
    "func.func(cse)",
    "func.func(cse)",
    "func.func(scf-parallel-loop-tiling{parallel-loop-tile-sizes=2})",
    "func.func(scf-parallel-loop-specialization)",
    "canonicalize",
];

pub fn pipeline(passes: &[&str]) -> String {
    format!("--pass-pipeline=builtin.module({})", passes.join(","))
}

pub fn pass_names() -> Vec<&'static str> {
    PASSES.iter().filter_map(|pass| pass.trim_start_matches("func.func(").split(['{', ')']).next()).collect()
}

/// What `2>&1` gives.
pub fn log_of(source: &str, passes: &[&str], flags: &[&str]) -> std::io::Result<String> {
    let run = run_tool(REFERENCE, &[&[pipeline(passes).as_str()], flags].concat(), source)?;
    Ok(run.stderr + &run.stdout)
}

pub fn log(flags: &[&str]) -> std::io::Result<String> {
    log_of(MODEL, &PASSES, flags)
}

/// The model after so many of the passes.
pub fn after(passes: usize) -> std::io::Result<String> {
    Ok(output_of(REFERENCE, &[&pipeline(&PASSES[..passes])], MODEL)?.trim_end().to_owned())
}

pub fn opened(log: &str) -> Engine {
    finished(log, "--from-log")
}

pub fn stages(engine: &Engine) -> Vec<(String, Status)> {
    engine.report().stages.into_iter().map(|stage| (stage.name, stage.status)).collect()
}

pub fn names(engine: &Engine) -> Vec<String> {
    stages(engine).into_iter().map(|(name, _)| name).collect()
}

pub fn text(engine: &Engine, stage: usize) -> String {
    engine.text(stage).unwrap_or_default().trim_end().to_owned()
}
