//! `--run`: the latest IR of a run, executed.

use super::Run;
use crate::diagnostic::{Diagnostic, Lines, Severity};
use crate::inputs::{Feed, Inputs};

impl Run {
    /// What the entry function prints, and then a line for each of its results; `None` if there is no IR or the run
    /// fails. The run must have kept its input, on which the arguments are settled.
    pub fn execute(&self, inputs: &Inputs, tell: &mut dyn FnMut(Diagnostic)) -> Option<String> {
        let (input, module) = (self.snapshots.first()?.as_ref()?, self.snapshots.last()?.as_ref()?);
        let evaluation = Feed::new(input, inputs).and_then(|feed| {
            feed.remark().into_iter().for_each(|remark| tell(remark.report(Severity::Remark, &Lines::new(""))));
            feed.run(module, None, &mut |_| {})
        });
        evaluation.map(|evaluation| evaluation.to_string()).map_err(|reason| tell(self.error(reason))).ok()
    }
}
