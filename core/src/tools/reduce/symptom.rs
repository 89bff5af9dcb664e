//! What goes wrong in a case: the thing that a reduction keeps.

use super::shrink::Case;
use crate::diagnostic::{Reason, Span};
use crate::import::source::Source;
use crate::inputs::Inputs;
use crate::pipeline::Pipeline;
use crate::stages::{Keep, Part, Run};
use crate::tools::check::{PartCheck, Verdict};
use std::rc::Rc;

/// Shrinking can make a loop endless, so a trial may take only this many steps more than twice those of the original.
const SPARE_STEPS: u64 = 1 << 23;

/// Shrinking keeps each op's place in the source, so the place says which op it is.
#[derive(PartialEq)]
pub struct Symptom {
    pub message: String,
    op: Option<Span>,
}

impl From<&Reason> for Symptom {
    fn from(error: &Reason) -> Self {
        Self { message: error.message().to_owned(), op: error.span() }
    }
}

/// Looks for a symptom: an error, or failing that a wrong result.
pub struct Examiner {
    source: Rc<Source>,
    pipeline: Rc<Pipeline>,
    /// What to run the stages on, if results count.
    check: Option<Inputs>,
    step_limit: Option<u64>,
}

impl Examiner {
    pub fn new(source: Rc<Source>, pipeline: Rc<Pipeline>, check: Option<Inputs>) -> Self {
        Self { source, pipeline, check, step_limit: None }
    }

    /// The symptom of the original case, which settles how the smaller ones are examined.
    pub fn diagnose(&mut self, case: &Case) -> Option<Symptom> {
        let part = self.run(case)?;
        if let Some(error) = first_error(&part) {
            self.check = None;
            return Some(error);
        }
        let mut most = 0;
        let symptom = self.wrong_result(&part, &mut |steps| most = steps.max(most))?;
        self.step_limit = Some(2 * most + SPARE_STEPS);
        Some(symptom)
    }

    pub fn symptom(&self, case: &Case) -> Option<Symptom> {
        let part = self.run(case)?;
        first_error(&part).or_else(|| self.wrong_result(&part, &mut |_| {}))
    }

    fn run(&self, case: &Case) -> Option<Part> {
        let keep = if self.check.is_some() { Keep::EveryStage } else { Keep::Latest };
        let pipeline = Rc::new(case.pipeline(&self.pipeline));
        Run::of_module(self.source.clone(), case.module.clone(), pipeline, keep).finish().stages.parts.pop()
    }

    /// The pass and the op that Check names, or why a stage cannot run. The values themselves change as a case shrinks.
    fn wrong_result(&self, part: &Part, progress: &mut dyn FnMut(u64)) -> Option<Symptom> {
        let mut check = PartCheck::start(part, self.check.as_ref()?);
        self.step_limit.into_iter().for_each(|steps| check.limit_steps(steps));
        part.stages.iter().find_map(|stage| match check.step(part, progress)? {
            Verdict::Differs { op: Some(op), message } => {
                Some(Symptom { message: format!("{} changes {op}", stage.name), op: message.span() })
            }
            Verdict::Differs { op: None, .. } => {
                Some(Symptom { message: format!("{} changes the result", stage.name), op: None })
            }
            Verdict::CannotRun(error) => Some(error.into()),
            Verdict::Reference
            | Verdict::Same
            | Verdict::DiffersSince(_)
            | Verdict::NothingCompared(_)
            | Verdict::NotRun => None,
        })
    }
}

fn first_error(part: &Part) -> Option<Symptom> {
    part.failure()?.1.errors().next().map(Symptom::from)
}
