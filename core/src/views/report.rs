//! What there is to say about each stage, as plain data that is free of IR. The parts of a split input share one report.

use super::cost::Figures;
use super::left_over::left_over;
use super::levels::levels;
use super::llvm_ir;
use crate::diagnostic::{Diagnostic, Fix, Lines, Reason, Severity, counted};
use crate::stages::{Constants, Stage, Stages};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub use super::left_over::LeftOver;
pub use super::levels::LevelOfPasses;
pub use crate::stages::Status;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// Errors and remarks about the pipeline's text.
    pub pipeline: Vec<Diagnostic>,
    /// The input as read, and then one for each pass.
    pub stages: Vec<StageReport>,
    /// Whether the input was written for another version of TOSA. Its remarks then say what was changed.
    pub upgraded: bool,
    /// Whether the stages are the dumps of another compiler's log. The first may then be a pass's, and any may have failed.
    pub is_log: bool,
    /// The ops above the LLVM dialect that are left once the last pass has run.
    pub left_over: Vec<LeftOver>,
    /// Adds the first of the passes that remove those.
    pub next_pass: Option<Fix>,
    /// The last stage as LLVM IR, if that was asked for or only the LLVM dialect is left. Its number follows the last one's.
    pub llvm_ir: Option<StageReport>,
    /// The number of the stage that is a second file's module.
    pub against: Option<usize>,
    /// The passes, grouped by the level of IR that they work on. A log has none.
    pub levels: Vec<LevelOfPasses>,
    /// Once the pinned pipeline has run, if there is one.
    pub pinned: Option<Box<PinnedReport>>,
}

/// What another pipeline made of the same source.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PinnedReport {
    /// The number by which a diff names its last stage.
    pub stage: usize,
    /// Its last stage that has IR.
    pub last: Option<StageReport>,
    pub cost: Option<Figures>,
    /// The passes that only it has.
    pub removed: Vec<String>,
    /// The passes that only this run has.
    pub added: Vec<String>,
    /// Why it did not reach its end, or cannot be compared.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StageReport {
    pub name: String,
    /// The options that are not at their default.
    pub options: String,
    pub status: Status,
    pub diagnostics: Vec<Diagnostic>,
    /// How many ops of each dialect the stage's IR has, in alphabetical order.
    pub ops_by_dialect: Vec<(String, u32)>,
    /// Whether a log has the stage's IR, as it may even where the pass failed.
    pub has_dump: bool,
}

impl Report {
    /// Every message, in the order in which it arose.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.pipeline.iter().chain(self.stages.iter().flat_map(|stage| &stage.diagnostics))
    }
}

/// It knows nothing of the pipeline's text.
pub(crate) fn report(stages: &Stages) -> Report {
    let lines = stages.lines();
    let of_all_parts = |stage: usize| stages.parts.iter().filter_map(move |part| part.stages.get(stage));
    let last_pass = stages.count().checked_sub(1).filter(|&last| last > 0 && stages.against.is_none());
    let results = last_pass.into_iter().flat_map(of_all_parts).filter_map(Stage::module);
    Report {
        stages: (0..stages.count()).filter_map(|stage| stage_report(of_all_parts(stage), &lines)).collect(),
        upgraded: stages.parts.iter().any(|part| part.was_upgraded),
        is_log: stages.is_log(),
        left_over: left_over(results.map(AsRef::as_ref), &lines),
        llvm_ir: llvm_ir::is_offered(stages).then(|| llvm_ir_report(stages, &lines)),
        against: stages.against_stage(),
        levels: levels(stages),
        ..Report::default()
    }
}

/// Reads the stage's dump first. Until then a report has no counts of its ops, and cannot say that it stays text.
pub(crate) fn of_read_stage(stages: &Stages, stage: usize) -> Option<StageReport> {
    let parts = stages.parts.iter().filter_map(|part| part.stages.get(stage));
    parts.clone().for_each(|stage| _ = stage.module());
    stage_report(parts, &stages.lines())
}

fn llvm_ir_report(stages: &Stages, lines: &Lines) -> StageReport {
    let (mut status, mut diagnostics) = (Status::NotRun, Vec::new());
    for translated in stages.parts.iter().filter_map(|part| llvm_ir::of_part(part, Constants::Folded)) {
        let (outcome, severity, messages) = match translated {
            Ok(ir) => (Status::Changed, Severity::Warning, Vec::from_iter(ir.warning)),
            Err(errors) => (Status::Failed, Severity::Error, errors),
        };
        status = status_of_both(status, outcome);
        diagnostics.extend(messages.into_iter().map(|message| message.report(severity, lines)));
    }
    let (name, options) = (llvm_ir::NAME.to_owned(), String::new());
    StageReport { name, options, status, diagnostics, ops_by_dialect: Vec::new(), has_dump: false }
}

fn stage_report<'s>(parts: impl Iterator<Item = &'s Stage> + Clone, lines: &Lines) -> Option<StageReport> {
    let first = parts.clone().next()?;
    let mut diagnostics: Vec<_> = parts.clone().flat_map(|stage| diagnostics(stage, lines)).collect();
    diagnostics.dedup();
    let mut counts = BTreeMap::<String, u32>::new();
    for (dialect, count) in parts.clone().flat_map(Stage::ops_by_dialect) {
        *counts.entry(dialect.clone()).or_default() += count;
    }
    Some(StageReport {
        name: first.name.clone(),
        options: first.options.clone(),
        status: parts.map(|stage| stage.status).reduce(status_of_both)?,
        diagnostics,
        ops_by_dialect: counts.into_iter().collect(),
        has_dump: first.dump().is_some(),
    })
}

fn status_of_both(one: Status, other: Status) -> Status {
    use Status::{Changed, Failed, NotRun, PartlyFailed, Pending, Skipped, Unchanged};
    match (one, other) {
        (status, NotRun) | (NotRun, status) => status,
        _ if one == other => one,
        (Pending, _) | (_, Pending) => Pending,
        (Failed | PartlyFailed, _) | (_, Failed | PartlyFailed) => PartlyFailed,
        (Changed | Unchanged | Skipped, Changed | Unchanged | Skipped) => Changed,
    }
}

/// A model repeats its ops by the hundred, so a remark is made once, with a count of the other places.
pub(crate) fn diagnostics(stage: &Stage, lines: &Lines) -> Vec<Diagnostic> {
    let mut messages: Vec<_> = stage.all_messages().collect();
    messages.dedup_by_key(|&mut (severity, reason)| (severity, reason.message(), reason.span()));
    let mut repeats = IndexMap::<_, (Severity, &Reason, usize), FxBuildHasher>::default();
    for (index, (severity, reason)) in messages.into_iter().enumerate() {
        let key = (reason.message(), (*severity != Severity::Remark).then_some(index));
        repeats.entry(key).and_modify(|(.., others)| *others += 1).or_insert((*severity, reason, 0));
    }
    let with_count = |(severity, first, others): (Severity, &Reason, usize)| match others {
        0 => first.clone().report(severity, lines),
        _ => first.clone().note(format!("the same goes for {}", counted(others, "other op"))).report(severity, lines),
    };
    repeats.into_values().map(with_count).collect()
}
