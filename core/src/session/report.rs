//! What a session tells the page about a run: plain data, free of IR.

use crate::diagnostic::Diagnostic;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// Errors and remarks about the pipeline's text.
    pub pipeline: Vec<Diagnostic>,
    /// The input as read, and then one for each pass.
    pub stages: Vec<StageReport>,
    /// Whether the input was written for another version of TOSA. Its remarks then say what was changed.
    pub upgraded: bool,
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
    /// It failed for some parts of a split input, and has the IR of the others.
    PartlyFailed,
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

    fn merge(&mut self, other: Self) {
        use Status::{Changed, Failed, NotRun, PartlyFailed, Pending};
        self.status = match (self.status, other.status) {
            (status, NotRun) | (NotRun, status) => status,
            (ours, theirs) if ours == theirs => ours,
            (Pending, _) | (_, Pending) => Pending,
            (Failed | PartlyFailed, _) | (_, Failed) => PartlyFailed,
            _ => Changed,
        };
        self.diagnostics.extend(other.diagnostics);
        self.diagnostics.dedup();
        let mut counts = BTreeMap::from_iter(std::mem::take(&mut self.ops_by_dialect));
        other.ops_by_dialect.into_iter().for_each(|(dialect, count)| *counts.entry(dialect).or_default() += count);
        self.ops_by_dialect = counts.into_iter().collect();
    }
}

impl Report {
    /// One report for two parts of a split input.
    pub(super) fn merge(mut self, other: Self) -> Self {
        self.stages.iter_mut().zip(other.stages).for_each(|(ours, theirs)| ours.merge(theirs));
        self.upgraded |= other.upgraded;
        self.fixes.extend(other.fixes);
        for left in other.left_over {
            match self.left_over.iter_mut().find(|known| (&known.op, &known.removed_by) == (&left.op, &left.removed_by))
            {
                Some(known) => known.count += left.count,
                None => self.left_over.push(left),
            }
        }
        self
    }

    /// Every message, in the order in which it arose.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.pipeline.iter().chain(self.stages.iter().flat_map(|stage| &stage.diagnostics))
    }
}
