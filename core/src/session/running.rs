//! `--run`: the latest IR of a run, executed.

use super::Run;
use crate::diagnostic::{Diagnostic, Lines, Result, Severity, reason};
use crate::eval::{self, Observer, Tensor};
use crate::ir::{OpView, Type};

struct Unobserved;

impl Observer for Unobserved {
    fn elided(&mut self, _: OpView, _: &Type) -> Result<Tensor> {
        Err(reason!("its elements are elided"))
    }
}

impl Run {
    /// What the entry function prints, and then a line for each of its results; `None` if there is no IR.
    pub fn execute(&self) -> Option<Result<String, Diagnostic>> {
        let module = self.snapshots.last()?.as_ref()?;
        let evaluation = eval::entry(module).and_then(|entry| eval::evaluate(module, entry, &[], &mut Unobserved));
        Some(match evaluation {
            Ok(evaluation) => Ok(evaluation.to_string()),
            Err(reason) => Err(reason.report(Severity::Error, &Lines::new(&self.source.text))),
        })
    }
}
