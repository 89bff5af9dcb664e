//! A run as others can take it up: on the real tools, in an issue, or from a shorter link.
//!
//! An export claims nothing that has not been tried: what it says of `mlir-opt` comes from a run as MLIR 22.

mod issue;
mod lit;
mod module_text;
mod reproducer;
mod shorter;

use super::reduce::Reduced;
use super::verify_diagnostics::judge;
use crate::diagnostic::{Result, Severity};
use crate::import::module::names_unregistered_dialect;
use crate::pipeline::{self, Pipeline};
use crate::stages::{Constants, Printer, Run, Stage, Stages};
use crate::views::report::report;
use indexmap::IndexSet;
use lit::Expected;
use reproducer::Reproducer;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

/// A text that a finished run can give.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Export {
    Issue {
        link: Option<String>,
    },
    Command,
    LitTest,
    /// The module without its weights, if every pass then has the same status and errors.
    WithoutWeights,
    /// The module of this reduction, if the same pass fails on it with the same error.
    Confirmed(Reduced),
}

pub(crate) fn export(run: &Run, export: &Export) -> Result<String> {
    match export {
        Export::Issue { link } => {
            Ok(issue::issue(&reproducer(run, &run.pipeline), &report(&run.stages), link.as_deref()))
        }
        Export::Command => Ok(reproducer(run, &run.pipeline).command()),
        Export::LitTest => lit_test(run),
        Export::WithoutWeights => shorter::without_weights(run),
        Export::Confirmed(reduced) => shorter::confirmed(run, reduced),
    }
}

fn reproducer(run: &Run, pipeline: &Pipeline) -> Reproducer {
    let module = module_text::for_mlir_opt(run);
    let has_unregistered = is_tolerant(pipeline) && names_unregistered_dialect(&module);
    let faults = faults_that_show(run, &module);
    let skipped = pipeline.skipped().map(|name| name.replace(char::is_control, " ")).collect();
    let against = run.stages.against.as_ref().map(|file| file.name.replace(char::is_control, " "));
    Reproducer { module, calls: pipeline::for_mlir_opt(pipeline, has_unregistered), faults, skipped, against }
}

/// Whether ops of a dialect that MLIR 22 lacks pass through.
fn is_tolerant(pipeline: &Pipeline) -> bool {
    pipeline.settings.allow_unregistered || !pipeline.settings.as_mlir_22
}

/// What the exported command gives, as far as Stepdown has its passes.
fn as_mlir_22(module: &str, pipeline: &Pipeline) -> Run {
    let mut exported = pipeline.clone();
    (exported.settings.as_mlir_22, exported.settings.allow_unregistered) = (true, is_tolerant(pipeline));
    Run::finished(module, exported)
}

/// The remarks that the passes make only because they avoid a fault of MLIR 22, if its result is another for it.
fn faults_that_show(run: &Run, module: &str) -> Vec<String> {
    let (ours, mut faults) = (&run.stages, remarks_of_passes(&run.stages));
    if faults.is_empty() || run.pipeline.settings.as_mlir_22 {
        return Vec::new();
    }
    let theirs = as_mlir_22(module, &run.pipeline).stages;
    let their_remarks = remarks_of_passes(&theirs);
    faults.retain(|remark| !their_remarks.contains(remark));
    let last = (0..theirs.count()).rfind(|&stage| ours.parts.iter().any(|part| part.module(stage).is_some()));
    let text = |stages, stage| Printer::new(stages, Constants::Full).stage(stage);
    if last.is_some_and(|last| text(ours, last) != text(&theirs, last)) { faults } else { Vec::new() }
}

/// Each different one once, after the name of its pass.
fn remarks_of_passes(stages: &Stages) -> Vec<String> {
    let mut remarks = IndexSet::<_, FxBuildHasher>::default();
    for stage in report(stages).stages.iter().skip(1) {
        let found = stage.diagnostics.iter().filter(|found| found.severity == Severity::Remark);
        remarks
            .extend(found.map(|remark| format!("{}: {}", stage.name, remark.message).replace(char::is_control, " ")));
    }
    remarks.into_iter().collect()
}

fn lit_test(run: &Run) -> Result<String> {
    if let Some(dead_end) = run.pipeline.dead_end() {
        return Err(dead_end.after("the result is not known, since "));
    }
    if let Some(test) = lit_test_by_its_comments(run) {
        return Ok(test);
    }
    let pipeline = run.pipeline.for_test().without_expectations();
    let reproducer = reproducer(run, &pipeline);
    let trial = as_mlir_22(&reproducer.module, &pipeline).stages;
    let by_stage = (0..trial.count()).flat_map(|stage| trial.parts.iter().map(move |part| &part.stages[stage]));
    let expected = match by_stage.flat_map(Stage::errors).next() {
        Some(error) => Expected::Error { line: error.span().map(|span| trial.lines().place(span).line) },
        None => output_of(&trial),
    };
    Ok(lit::lit_test(&reproducer, &expected))
}

/// With `--verify-diagnostics`, if that is given and passes. The comments keep their words, which only `mlir-opt` can judge.
fn lit_test_by_its_comments(run: &Run) -> Option<String> {
    run.pipeline.settings.expecting?;
    let pipeline = run.pipeline.for_test();
    let reproducer = reproducer(run, &pipeline);
    let trial = as_mlir_22(&reproducer.module, &pipeline);
    let passes = |part| judge(&trial, part).is_some_and(|judgement| judgement.failures.is_empty());
    trial.stages.parts.iter().all(passes).then(|| lit::lit_test(&reproducer, &output_of(&trial.stages)))
}

fn output_of(trial: &Stages) -> Expected {
    let printer = Printer::new(trial, Constants::Full);
    Expected::Output(trial.parts.iter().filter_map(|part| Some(printer.part(part, trial.count() - 1)?.0)).collect())
}
