//! What goes wrong in a case: the thing that a reduction keeps.

use crate::assist::shrink::Case;
use crate::diagnostic::{Reason, Result, Span};
use crate::dialects;
use crate::inputs::{Feed, Inputs};
use crate::ir::Module;
use crate::pipeline::{self, Invocation, Schedule};
use crate::rewrite::{Event, LogDetail};
use crate::session::check::{compare, trace};
use std::rc::Rc;

/// Looks for a symptom in a pass's name, module and log.
type AfterPass<'a> = &'a mut dyn FnMut(&str, &Module, &[Event]) -> Option<Symptom>;

/// Shrinking can make a loop endless, so a trial may take only this many steps more than twice those of the original.
const SPARE_STEPS: u64 = 1 << 23;

/// Shrinking keeps each op's place in the source, so the place says which op it is.
#[derive(PartialEq)]
pub(super) struct Symptom {
    pub message: String,
    op: Option<Span>,
}

impl From<Reason> for Symptom {
    fn from(error: Reason) -> Self {
        Self { message: error.message().to_owned(), op: error.span() }
    }
}

/// Looks for a symptom: an error, or failing that a wrong result.
pub(super) struct Examiner {
    invocation: Rc<Invocation>,
    schedule: Rc<Schedule>,
    /// What to run the stages on, if results count.
    check: Option<Inputs>,
    step_limit: Option<u64>,
}

impl Examiner {
    pub fn new(invocation: Rc<Invocation>, schedule: Rc<Schedule>, check: Option<Inputs>) -> Self {
        Self { invocation, schedule, check, step_limit: None }
    }

    /// The symptom of the original case, which settles how the smaller ones are examined.
    pub fn diagnose(&mut self, case: &Case) -> Option<Symptom> {
        if let Err(error) = self.run_passes(case, &mut |_, _, _| None) {
            self.check = None;
            return Some(error.into());
        }
        let mut most = 0;
        let symptom = self.wrong_result(case, self.check.as_ref()?, &mut |steps| most = steps.max(most))?;
        self.step_limit = Some(2 * most + SPARE_STEPS);
        Some(symptom)
    }

    pub fn symptom(&self, case: &Case) -> Option<Symptom> {
        match self.run_passes(case, &mut |_, _, _| None) {
            Ok(_) => self.wrong_result(case, self.check.as_ref()?, &mut |_| {}),
            Err(error) => Some(error.into()),
        }
    }

    /// Stops at the first symptom that `after_pass` finds.
    fn run_passes(&self, case: &Case, after_pass: AfterPass) -> Result<Option<Symptom>> {
        dialects::verify(&case.module)?;
        let mut module = case.module.clone();
        for &position in &case.passes {
            let verify = pipeline::Verify::of(&self.invocation, case.passes.last() == Some(&position));
            let scheduled = &self.schedule.passes[position];
            let (finished, outcome) =
                pipeline::run_pass(module, scheduled, self.invocation.as_mlir_22, verify, LogDetail::Changes);
            outcome?;
            if let Some(symptom) = after_pass(scheduled.pass.name, &finished.module, &finished.log) {
                return Ok(Some(symptom));
            }
            module = finished.module;
        }
        Ok(None)
    }

    /// The pass and the op that Check would name, or why a stage cannot run.
    fn wrong_result(&self, case: &Case, inputs: &Inputs, progress: &mut dyn FnMut(u64)) -> Option<Symptom> {
        let mut compare_stages = || {
            let mut feed = Feed::new(&case.module, inputs)?;
            feed.step_limit = self.step_limit.unwrap_or(feed.step_limit);
            let (expected, mut before) = (feed.run(&case.module, None, progress)?, case.module.clone());
            self.run_passes(case, &mut |pass, after, log| {
                // A pass with an empty log has changed nothing.
                log.first()?;
                let before = std::mem::replace(&mut before, after.clone());
                match feed.run(after, None, progress) {
                    Ok(found) => compare::evaluations(&expected, &found)?,
                    Err(error) => return Some(error.into()),
                };
                let op = trace::first_changed([&before, after], log, &feed, progress).map(|(op, _)| before.op(op));
                let message = format!("{pass} changes {}", op.map_or("the result", |op| op.name()));
                Some(Symptom { message, op: op.map(|op| op.span()) })
            })
        };
        compare_stages().unwrap_or_else(|error| Some(error.into()))
    }
}
