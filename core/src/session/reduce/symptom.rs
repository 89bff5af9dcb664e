//! What goes wrong in a case: the thing that a reduction keeps.

use crate::assist::shrink::Case;
use crate::diagnostic::{Reason, Span};
use crate::dialects;
use crate::pipeline::{self, Invocation, Schedule};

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

impl Symptom {
    pub fn of(case: &Case, invocation: &Invocation, schedule: &Schedule) -> Option<Self> {
        if let Err(error) = dialects::verify(&case.module) {
            return Some(error.into());
        }
        let mut module = case.module.clone();
        for &position in &case.passes {
            let verify = !invocation.verify_only_last || case.passes.last() == Some(&position);
            match pipeline::run_pass(module, &schedule.passes[position], invocation.as_mlir_22, verify) {
                (finished, Ok(())) => module = finished.module,
                (_, Err(error)) => return Some(error.into()),
            }
        }
        None
    }
}
