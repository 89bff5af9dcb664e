//! What a session tells the page about a run: plain data, free of IR.

use crate::diagnostic::Diagnostic;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// Errors and remarks about the pipeline's text.
    pub pipeline: Vec<Diagnostic>,
    /// The input as read, and then one for each pass.
    pub stages: Vec<StageReport>,
    /// Ways to remove the error, once they have been looked for.
    pub fixes: Vec<super::Fix>,
    /// The TOSA ops that are left once the last pass has run.
    pub left_over: Vec<super::LeftOver>,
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    Pending,
    Changed,
    Unchanged,
    Failed,
    NotRun,
}

/// How to print long constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Constants {
    /// As a count between two `…`.
    Folded,
    Full,
}

impl StageReport {
    pub(super) fn pending(name: &str, options: String) -> Self {
        Self {
            name: name.to_owned(),
            options,
            status: Status::Pending,
            diagnostics: Vec::new(),
            ops_by_dialect: Vec::new(),
        }
    }
}

impl Report {
    /// Every message, in the order in which it arose.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.pipeline.iter().chain(self.stages.iter().flat_map(|stage| &stage.diagnostics))
    }
}
