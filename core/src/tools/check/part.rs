//! The check of one part: runs each stage on the same inputs, and compares what it gives with what the input gives.
//!
//! This is the one place that decides whether a pass changed a result. The page, `--check` and Reduce all ask it.

use super::compare;
use super::recording::{self, Recording};
use super::verdict::Verdict;
use crate::diagnostic::{Reason, Result, reason};
use crate::eval::{self, Evaluation, Site, Tensor};
use crate::inputs::{Feed, Inputs};
use crate::ir::Module;
use crate::stages::Part;
use std::cell::Cell;
use std::rc::Rc;

/// It goes a stage at a time, through a part that has kept every stage.
pub struct PartCheck {
    feed: Result<Feed>,
    expected: Option<Evaluation>,
    verdicts: Vec<Verdict<Reason>>,
    /// The stage whose values were last looked at, and those values.
    inspected: Option<(usize, Recording)>,
}

impl PartCheck {
    pub fn start(part: &Part, inputs: &Inputs) -> Self {
        let feed = part.module(0).map_or_else(|| Err(reason!("the input has errors")), |it| Feed::new(it, inputs));
        Self { feed, expected: None, verdicts: Vec::new(), inspected: None }
    }

    /// Refuses an evaluation after so many steps, in place of the usual limit.
    pub fn limit_steps(&mut self, steps: u64) {
        self.feed.iter_mut().for_each(|feed| feed.step_limit = steps);
    }

    /// One for each stage that has been checked, from the input on.
    pub fn verdicts(&self) -> &[Verdict<Reason>] {
        &self.verdicts
    }

    /// Says that elided weights were given seeded values, if any were.
    pub fn remark(&self) -> Option<Reason> {
        self.feed.as_ref().ok()?.remark()
    }

    /// Checks the next stage, if there is one. `progress` gets the steps of the evaluation that is under way.
    pub fn step(&mut self, part: &Part, progress: &mut dyn FnMut(u64)) -> Option<&Verdict<Reason>> {
        let stage = self.verdicts.len();
        part.stages.get(stage)?;
        let verdict = self.judge(part, stage, progress).unwrap_or_else(Verdict::CannotRun);
        self.verdicts.push(verdict);
        self.verdicts.last()
    }

    fn judge(&mut self, part: &Part, stage: usize, progress: &mut dyn FnMut(u64)) -> Result<Verdict<Reason>> {
        let Some(module) = part.module(stage).filter(|_| stage == 0 || self.expected.is_some()) else {
            return Ok(Verdict::NotRun);
        };
        let feed = self.feed.as_ref().map_err(Reason::clone)?;
        let Some(expected) = &self.expected else {
            self.expected = Some(feed.run(module, None, progress)?);
            return Ok(Verdict::Reference);
        };
        let standing = self.standing();
        if part.module(stage - 1).is_some_and(|before| Rc::ptr_eq(before, module)) {
            return Ok(standing);
        }
        match compare::evaluations(expected, &feed.run(module, None, progress)?) {
            None => Ok(Verdict::Same),
            Some(_) if matches!(standing, Verdict::DiffersSince(_)) => Ok(standing),
            Some(outcome) => blame(part, stage, module, &outcome, feed, progress),
        }
    }

    /// The verdict on a stage that computes what the last one that was run did.
    fn standing(&self) -> Verdict<Reason> {
        match self.verdicts.iter().enumerate().rfind(|(_, verdict)| !matches!(verdict, Verdict::NotRun)) {
            Some((_, Verdict::Reference | Verdict::Same)) => Verdict::Same,
            Some((first, Verdict::Differs { .. }) | (_, &Verdict::DiffersSince(first))) => Verdict::DiffersSince(first),
            Some((_, Verdict::CannotRun(_) | Verdict::NotRun)) | None => Verdict::NotRun,
        }
    }

    /// One recording serves a whole stage, unless the stage is too large for that: then it starts at the site.
    pub fn tensors(&mut self, part: &Part, stage: usize, site: Site, progress: &mut dyn FnMut(u64)) -> &[Tensor] {
        let (Some(module), Ok(feed)) = (part.module(stage), &self.feed) else { return &[] };
        self.inspected.take_if(|(recorded, _)| *recorded != stage);
        let (_, recording) =
            self.inspected.get_or_insert_with(|| (stage, Recording::of(module, feed, &|_| true, progress)));
        if recording.tensors(site).is_empty() && recording.is_partial {
            let started = Cell::new(false);
            let from_site = |computed| {
                started.set(started.get() || computed == site);
                started.get()
            };
            // Frees the old tensors before the new ones are made.
            *recording = Recording::default();
            *recording = Recording::of(module, feed, &from_site, progress);
        }
        recording.tensors(site)
    }
}

/// Names the first op whose value the pass changed. That takes a log, without which only the pass is named.
fn blame(
    part: &Part,
    stage: usize,
    after: &Module,
    outcome: &str,
    feed: &Feed,
    progress: &mut dyn FnMut(u64),
) -> Result<Verdict<Reason>> {
    let pass = &part.stages[stage].name;
    let changed = part.module(stage - 1).zip(part.origins(stage)).and_then(|(before, origins)| {
        let (op, how) = recording::first_changed([before, after], origins, feed, progress)?;
        Some((before.op(op), how))
    });
    let message = match &changed {
        Some((op, how)) => reason!(WrongResult, "{pass} changes the result of '{}': its value {how}", op.name())
            .at(op.span())
            .note(format!("in the end, {outcome}")),
        None => reason!(WrongResult, "{pass} changes the result: {outcome}").at(after.op(eval::entry(after)?).span()),
    };
    Ok(Verdict::Differs { op: changed.map(|(op, _)| op.name().to_owned()), message })
}
