//! Check: runs every stage on the same inputs, and names the pass and the op that change a value.
//!
//! Read it from the top: `part` goes through the stages and `function` through one entry function. A `trial` holds a
//! stage against the one before, value by value, as `heirs` pairs them. `allowance` says how far one op may be off, and
//! `slack` how far that moves later values. `barren` finds the values that can show nothing. Where no log pairs the
//! values, `fit` says whether two stages can be compared at all, and `by_value` pairs them by their `likeness`.

mod allowance;
mod barren;
mod by_value;
mod catalog;
mod compare;
mod expected;
mod fit;
mod function;
mod heirs;
mod inspect;
mod likeness;
mod magnitudes;
mod outcome;
mod part;
#[cfg(test)]
mod planted;
mod recording;
mod slack;
mod trial;
mod verdict;

pub use crate::eval::{Step, Worked};
pub use crate::inputs::{DEFAULT_DYNAMIC_SIZE, Given, Inputs, Values};
pub(crate) use expected::unexpected;
pub use inspect::{Inspection, Plane, Probe, VIEW_SIDE};
pub(crate) use part::PartCheck;
pub use verdict::{Evidence, Verdict};

use crate::diagnostic::{Diagnostic, Reason, Severity};
use crate::eval;
use crate::ir::Module;
use crate::stages::Stages;
use crate::views::listing::{Pick, Viewer};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckReport {
    /// The types of the entry function's arguments.
    pub arguments: Vec<String>,
    /// One for each stage that has been checked, from the input on. Of a split input, that of the worst part.
    pub verdicts: Vec<Verdict>,
    /// The names of the functions that are run.
    pub functions: Vec<String>,
    /// What the verdicts so far rest on.
    pub evidence: Evidence,
    /// How many results the first of the functions has.
    pub results: usize,
    pub remarks: Vec<Diagnostic>,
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
        let input = stages.parts.first().zip(self.parts.first()).and_then(|(part, check)| check.input(part));
        let remarks = self.parts.iter().flat_map(PartCheck::remarks);
        CheckReport {
            arguments: input.and_then(|input| argument_types(input)).into_iter().flatten().collect(),
            functions: self.parts.iter().flat_map(PartCheck::functions).map(str::to_owned).collect(),
            evidence: self.parts.iter().fold(Evidence::default(), |sum, check| sum + check.evidence()),
            results: input.and_then(|input| result_count(input)).unwrap_or(0),
            remarks: remarks.map(|remark| remark.clone().report(Severity::Remark, &lines)).collect(),
            finished: verdicts.len() == stages.count(),
            verdicts,
        }
    }

    /// `None` if the stage shows no tensor at all. It may cost a run of the stage.
    pub fn inspect(&mut self, viewer: Viewer, probe: &Probe, progress: &mut dyn FnMut(u64)) -> Option<Inspection> {
        inspect::inspect(&mut self.parts, viewer, probe, progress)
    }

    /// `None` unless the op can be worked out, and the run got to it. It may cost a run of the stage.
    pub fn work_out(
        &mut self,
        viewer: Viewer,
        of: Pick,
        index: &[usize],
        progress: &mut dyn FnMut(u64),
    ) -> Option<Worked> {
        inspect::work_out(&mut self.parts, viewer, of, index, progress)
    }
}

/// `None` if the module has no entry function with a body.
pub(crate) fn argument_types(module: &Module) -> Option<Vec<String>> {
    let body = module.op(eval::entry(module).ok()?).entry(0)?;
    Some(module.argument_types(body).map(ToString::to_string).collect())
}

fn result_count(module: &Module) -> Option<usize> {
    Some(eval::Interface::of(module.op(eval::entry(module).ok()?)).ok()?.signature.results.len())
}
