//! Gathers the errors of one stage, up to the limit.

use super::code::Code;
use super::reason::Reason;
use crate::limits::ERRORS;
use crate::sorting::Sorting;

/// In the order in which they were found. The first is the one at which `mlir-opt` stops.
#[derive(Debug, Default)]
pub struct Errors(Vec<Reason>);

impl Errors {
    /// Does nothing once it is full.
    pub fn push(&mut self, error: Reason) {
        if !self.is_full() {
            self.0.push(error);
        }
    }

    /// Whether to stop looking: there are more than will be told, or the input is past another limit.
    pub fn is_full(&self) -> bool {
        self.0.len() > ERRORS || self.0.last().is_some_and(|last| last.code() == Some(Code::Limit))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// For adding to others, so neither sorted nor cut.
    pub fn into_found(self) -> Vec<Reason> {
        self.0
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Reason> {
        self.0.iter_mut()
    }

    /// The first one stays first, and the others follow in the order of the source.
    pub fn into_sorted(self) -> Vec<Reason> {
        let mut errors = self.0;
        let are_more = errors.len() > ERRORS;
        errors.truncate(ERRORS);
        if let [_, others @ ..] = &mut errors[..] {
            others.order_by_key(Reason::span);
        }
        let last = errors.pop_if(|_| are_more);
        errors.extend(last.map(|last| last.note(format!("there are more errors, past the limit of {ERRORS} a stage"))));
        errors
    }
}

impl Extend<Reason> for Errors {
    fn extend<I: IntoIterator<Item = Reason>>(&mut self, errors: I) {
        errors.into_iter().for_each(|error| self.push(error));
    }
}
