//! Check: runs every stage on the same inputs, and compares what it gives with what the input gives.

pub(super) mod compare;
mod inspect;
pub(super) mod trace;
mod whole;

pub use inspect::{Inspection, Plane, Probe, VIEW_SIDE};
pub use whole::CheckReport;

use super::Run;
use crate::diagnostic::{Diagnostic, Lines, Reason, Result, Severity, reason};
use crate::eval::{self, Evaluation};
use crate::inputs::{Feed, Inputs};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    /// The input ran, and the other stages are compared with it.
    Reference,
    Same,
    /// This stage's pass changed the result.
    Differs(Difference),
    /// The result is not the input's, as it was not in that earlier stage.
    DiffersSince(usize),
    /// Undefined behaviour, a limit, a bad argument, or an op that the interpreter lacks.
    CannotRun(Diagnostic),
    /// The stage has no IR, or there is nothing to compare it with, or it would fail as the one before did.
    NotRun,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// The name of the first op whose value differs, if one was found.
    pub op: Option<String>,
    pub diagnostic: Diagnostic,
}

impl Verdict {
    pub fn diagnostic(&self) -> Option<&Diagnostic> {
        match self {
            Self::Differs(Difference { diagnostic, .. }) | Self::CannotRun(diagnostic) => Some(diagnostic),
            _ => None,
        }
    }

    pub fn summary(&self) -> String {
        match self {
            Self::Reference => "ran".to_owned(),
            Self::Same => "same result".to_owned(),
            Self::Differs(_) => "different result".to_owned(),
            Self::DiffersSince(stage) => format!("different result since stage {stage}"),
            Self::CannotRun(_) => "cannot run".to_owned(),
            Self::NotRun => "not checked".to_owned(),
        }
    }
}

/// The check of one run, which must keep every stage. It goes a stage at a time.
pub struct Check {
    feed: Result<Feed>,
    expected: Option<Evaluation>,
    verdicts: Vec<Verdict>,
    /// The stage whose values were last looked at, and those values.
    inspected: Option<(usize, trace::Trace)>,
}

impl Check {
    pub fn start(run: &Run, inputs: &Inputs) -> Self {
        let feed = run.module(0).map_or_else(|| Err(reason!("the input has errors")), |it| Feed::new(it, inputs));
        Self { feed, expected: None, verdicts: Vec::new(), inspected: None }
    }

    /// One for each stage that has been checked, from the input on.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    /// Says that elided weights were given seeded values, if any were.
    pub fn remark(&self) -> Option<Diagnostic> {
        Some(self.feed.as_ref().ok()?.remark()?.report(Severity::Remark, &Lines::new("")))
    }

    /// Checks the next stage, if there is one. `progress` gets the steps of the evaluation that is under way.
    pub fn step(&mut self, run: &Run, progress: &mut dyn FnMut(u64)) -> Option<&Verdict> {
        let stage = self.verdicts.len();
        run.report.stages.get(stage)?;
        let verdict = self.judge(run, stage, progress);
        self.verdicts.push(verdict.unwrap_or_else(|reason| Verdict::CannotRun(run.error(reason))));
        self.verdicts.last()
    }

    fn judge(&mut self, run: &Run, stage: usize, progress: &mut dyn FnMut(u64)) -> Result<Verdict> {
        let Some(module) = run.module(stage).filter(|_| stage == 0 || self.expected.is_some()) else {
            return Ok(Verdict::NotRun);
        };
        let feed = self.feed.as_ref().map_err(Reason::clone)?;
        let (Some(expected), Some(before)) = (&self.expected, stage.checked_sub(1).and_then(|it| run.module(it)))
        else {
            self.expected = Some(feed.run(module, None, progress)?);
            return Ok(Verdict::Reference);
        };
        let standing = match self.verdicts.last() {
            Some(Verdict::Reference | Verdict::Same) => Verdict::Same,
            Some(Verdict::Differs(_)) => Verdict::DiffersSince(stage - 1),
            Some(&Verdict::DiffersSince(first)) => Verdict::DiffersSince(first),
            _ => Verdict::NotRun,
        };
        if Rc::ptr_eq(before, module) {
            return Ok(standing);
        }
        let Some(outcome) = compare::evaluations(expected, &feed.run(module, None, progress)?) else {
            return Ok(Verdict::Same);
        };
        if matches!(standing, Verdict::DiffersSince(_)) {
            return Ok(standing);
        }
        let pass = run.report.stages.get(stage).map_or("", |stage| &stage.name);
        let changed = trace::first_changed([before, module], run.log(stage), feed, progress);
        let changed = changed.map(|(op, how)| (before.op(op), how));
        let reason = match &changed {
            Some((op, how)) => reason!("{pass} changes the result of '{}': its value {how}", op.name())
                .at(op.span())
                .note(format!("in the end, {outcome}")),
            None => reason!("{pass} changes the result: {outcome}").at(module.op(eval::entry(module)?).span()),
        };
        let op = changed.map(|(op, _)| op.name().to_owned());
        Ok(Verdict::Differs(Difference { op, diagnostic: run.error(reason) }))
    }
}

impl Run {
    pub(super) fn error(&self, reason: Reason) -> Diagnostic {
        reason.report(Severity::Error, &Lines::new(&self.source.text))
    }
}
