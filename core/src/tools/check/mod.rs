//! Check: runs every stage on the same inputs, and names the pass that changes a result.

pub(crate) mod compare;
mod inspect;
mod part;
mod recording;
mod verdict;

pub use crate::inputs::{DEFAULT_DYNAMIC_SIZE, Given, Inputs, Values};
pub use inspect::{Inspection, Plane, Probe, VIEW_SIDE};
pub(crate) use part::PartCheck;
pub use verdict::Verdict;

use crate::diagnostic::{Diagnostic, Reason, Severity};
use crate::eval;
use crate::ir::Module;
use crate::stages::Stages;
use crate::views::listing::Viewer;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckReport {
    /// The types of the entry function's arguments.
    pub arguments: Vec<String>,
    /// One for each stage that has been checked, from the input on. Of a split input, that of the worst part.
    pub verdicts: Vec<Verdict>,
    pub remark: Option<Diagnostic>,
    pub finished: bool,
}

/// The check of all parts, in step. It must always be given the stages that it was started on.
pub(crate) struct Check {
    parts: Vec<PartCheck>,
}

impl Check {
    pub fn start(stages: &Stages, inputs: &Inputs) -> Self {
        Self { parts: stages.parts.iter().map(|part| PartCheck::start(part, inputs)).collect() }
    }

    /// Checks the next stage, whose pass must have run, and says whether there was one.
    pub fn step(&mut self, stages: &Stages, progress: &mut dyn FnMut(u64)) -> bool {
        self.parts.iter_mut().zip(&stages.parts).filter_map(|(check, part)| check.step(part, progress)).count() > 0
    }

    pub fn report(&self, stages: &Stages) -> CheckReport {
        let lines = stages.lines();
        let worst = |stage: usize| {
            let of_parts = self.parts.iter().filter_map(|check| check.verdicts().get(stage));
            let gravest = of_parts.max_by_key(|verdict| verdict.gravity())?;
            Some(gravest.map(|error: &Reason| error.clone().report(Severity::Error, &lines)))
        };
        let verdicts: Vec<_> = (0..).map_while(worst).collect();
        let input = stages.parts.first().and_then(|part| part.module(0));
        CheckReport {
            arguments: input.and_then(|input| argument_types(input)).into_iter().flatten().collect(),
            remark: self.parts.iter().find_map(PartCheck::remark).map(|it| it.report(Severity::Remark, &lines)),
            finished: verdicts.len() == stages.count(),
            verdicts,
        }
    }

    /// `None` if the stage shows no tensor at all. It may cost a run of the stage.
    pub fn inspect(&mut self, viewer: Viewer, probe: &Probe, progress: &mut dyn FnMut(u64)) -> Option<Inspection> {
        inspect::inspect(&mut self.parts, viewer, probe, progress)
    }
}

/// `None` if the module has no entry function with a body.
pub(crate) fn argument_types(module: &Module) -> Option<Vec<String>> {
    let body = module.op(eval::entry(module).ok()?).entry(0)?;
    Some(module.argument_types(body).map(ToString::to_string).collect())
}
