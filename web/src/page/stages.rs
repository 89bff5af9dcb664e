//! What the page reads off a report. Stage 0 is the input, and stage N follows the Nth pass.
//! In a log, stage 0 is the first dump, and has a name and a column like the others.

use stepdown_core::engine::link::{StageName, View};
use stepdown_core::engine::report::{Report, StageReport, Status};
use stepdown_core::{Diagnostic, Severity};

use crate::protocol::RunId;

/// A run as far as it has got.
#[derive(PartialEq)]
pub struct Stages {
    pub run: RunId,
    pub report: Report,
}

/// With this, two `Rc`s of the same stages are equal without a look at them. Each column compares them at every drawing.
impl Eq for Stages {}

impl Stages {
    pub fn get(&self, number: usize) -> Option<&StageReport> {
        self.report.stages.get(number)
    }

    pub fn passes(&self) -> impl Iterator<Item = (usize, &StageReport)> {
        self.report.stages.iter().enumerate().skip(usize::from(!self.report.is_log))
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.report.stages.iter().flat_map(|stage| &stage.diagnostics)
    }

    pub fn shows_upgrade(&self) -> bool {
        self.report.upgraded && self.get(0).is_some_and(has_ir)
    }

    pub fn pipeline_is_wrong(&self) -> bool {
        self.report.pipeline.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// That the input has errors, as the start of a sentence.
    pub fn errors_of_input(&self) -> String {
        let messages = self.get(0).into_iter().flat_map(|input| &input.diagnostics);
        match messages.filter(|diagnostic| diagnostic.severity == Severity::Error).count() {
            0 | 1 => "The input has an error".to_owned(),
            several => format!("The input has {several} errors"),
        }
    }

    pub fn failed(&self) -> Option<usize> {
        self.report.stages.iter().position(|stage| matches!(stage.status, Status::Failed | Status::PartlyFailed))
    }

    pub fn name_of(&self, number: usize) -> Option<StageName> {
        let pass = self.get(number)?.name.clone();
        let occurrence = self.report.stages.iter().take(number).filter(|stage| stage.name == pass).count();
        Some(StageName { pass, occurrence })
    }

    /// The stage that the view names, if this run has it.
    pub fn selected(&self, view: &View) -> Option<usize> {
        self.number_of(view.stage.as_ref()?)
    }

    pub fn number_of(&self, name: &StageName) -> Option<usize> {
        self.passes().filter(|(_, stage)| stage.name == name.pass).nth(name.occurrence).map(|(number, _)| number)
    }

    /// The same, where the name may also be the input's.
    pub fn number_of_any(&self, name: &StageName) -> Option<usize> {
        self.number_of(name).or_else(|| (self.name_of(0).as_ref() == Some(name)).then_some(0))
    }
}

pub fn total_ops(stage: &StageReport) -> usize {
    stage.ops_by_dialect.iter().map(|(_, count)| *count as usize).sum()
}

pub fn has_ir(stage: &StageReport) -> bool {
    stage.has_dump
        || matches!(stage.status, Status::Changed | Status::Unchanged | Status::PartlyFailed | Status::Skipped)
}
