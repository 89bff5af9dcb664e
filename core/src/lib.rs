//! Reads, verifies and lowers MLIR's TOSA dialect, pass by pass, and prints what `mlir-opt` 22 prints.
//!
//! ```
//! let source = "func.func @id(%x: tensor<2xf32>) -> tensor<2xf32> { return %x : tensor<2xf32> }";
//! let outcome = stepdown_core::run(source, "", &stepdown_core::Options::default());
//! assert!(outcome.output().is_some_and(|ir| ir.starts_with("module {")));
//! ```

mod diagnostic;
mod dialects;
/// What the page and `stepdown-opt` need beyond the public API. It may change in any release.
#[doc(hidden)]
pub mod engine;
mod eval;
mod import;
mod inputs;
mod ir;
mod known_faults;
mod limits;
mod numeric;
mod passes;
mod pipeline;
mod rewrite;
mod sorting;
mod stages;
mod text;
mod tools;
mod upgrade;
mod views;

pub use diagnostic::{Code, Diagnostic, Label, Place, Severity};

use engine::Engine;
use engine::report::StageReport;
use serde::{Deserialize, Serialize};

/// How to run. Start from `Options::default()`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Options {
    /// Do just what `mlir-opt` 22 does, its refusals and known wrong results included.
    pub as_mlir_22: bool,
}

/// The IR at one point of a run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stage {
    /// The pass that gave it, or `input` for the source as it was read.
    pub name: String,
    /// The module's text.
    pub ir: String,
}

/// All that a run gave.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The input, and then each pass that succeeded.
    pub stages: Vec<Stage>,
    /// Every message, in the order in which it arose.
    pub diagnostics: Vec<Diagnostic>,
}

impl Outcome {
    /// The IR after the last pass, or `None` if there was an error.
    pub fn output(&self) -> Option<&str> {
        let failed = self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
        self.stages.last().filter(|_| !failed).map(|stage| stage.ir.as_str())
    }
}

/// Runs `pipeline` on the module in `source`. The pipeline is `builtin.module(...)`, `mlir-opt` flags, or pass names
/// with commas.
pub fn run(source: &str, pipeline: &str, options: &Options) -> Outcome {
    let engine = Engine::finished(source, pipeline, options.as_mlir_22);
    let mut report = engine.report();
    report.stages.extend(report.llvm_ir.take().filter(|_| engine.wants_llvm_ir()));
    let stage =
        |(index, stage): (usize, &StageReport)| Some(Stage { name: stage.name.clone(), ir: engine.text(index)? });
    Outcome {
        stages: report.stages.iter().enumerate().map_while(stage).collect(),
        diagnostics: report.diagnostics().cloned().collect(),
    }
}
