//! The check of a whole session, as the page shows it.

use super::{Check, Verdict};
use crate::diagnostic::Diagnostic;
use crate::eval;
use crate::inputs::Inputs;
use crate::session::{Run, Session};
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

impl Session {
    /// Drops any earlier check. The passes must have run before its first step.
    pub fn start_check(&mut self, inputs: &Inputs) {
        self.checks = self.runs.iter().map(|run| Check::start(run, inputs)).collect();
    }

    /// Checks the next stage, and says whether there was one.
    pub fn step_check(&mut self, progress: &mut dyn FnMut(u64)) -> bool {
        self.checks.iter_mut().zip(&self.runs).filter_map(|(check, run)| check.step(run, progress)).count() > 0
    }

    pub fn check_report(&self) -> CheckReport {
        let severity = |verdict: &&Verdict| match verdict {
            Verdict::Reference | Verdict::Same => 0,
            Verdict::NotRun => 1,
            Verdict::DiffersSince(_) => 2,
            Verdict::CannotRun(_) => 3,
            Verdict::Differs(_) => 4,
        };
        let worst = |stage| self.checks.iter().filter_map(|check| check.verdicts.get(stage)).max_by_key(severity);
        let verdicts: Vec<_> = (0..).map_while(worst).cloned().collect();
        CheckReport {
            arguments: self.runs.first().and_then(argument_types).unwrap_or_default(),
            remark: self.checks.iter().find_map(Check::remark),
            finished: self.runs.iter().all(|run| run.report.stages.len() == verdicts.len()),
            verdicts,
        }
    }
}

fn argument_types(run: &Run) -> Option<Vec<String>> {
    let module = run.module(0)?;
    let body = module.op(eval::entry(module).ok()?).entry(0)?;
    Some(module.argument_types(body).map(ToString::to_string).collect())
}
