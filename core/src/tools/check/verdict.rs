//! What Check finds for one stage.

use crate::diagnostic::Diagnostic;
use serde::{Deserialize, Serialize};

/// `M` is the kind of message: within the core a reason with a span, and for users a diagnostic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict<M = Diagnostic> {
    /// The input ran, and the other stages are compared with it.
    Reference,
    Same,
    /// This stage's pass changed the result.
    Differs {
        /// The name of the first op whose value differs, if one was found.
        op: Option<String>,
        message: M,
    },
    /// The result is not the input's, as it was not in that earlier stage.
    DiffersSince(usize),
    /// Undefined behaviour, a limit, a bad argument, or an op that the interpreter lacks.
    CannotRun(M),
    /// The stage has no IR, or there is nothing to compare it with, or it would fail as the one before did.
    NotRun,
}

impl<M> Verdict<M> {
    pub fn message(&self) -> Option<&M> {
        match self {
            Self::Differs { message, .. } | Self::CannotRun(message) => Some(message),
            Self::Reference | Self::Same | Self::DiffersSince(_) | Self::NotRun => None,
        }
    }

    pub fn summary(&self) -> String {
        match self {
            Self::Reference => "ran".to_owned(),
            Self::Same => "same result".to_owned(),
            Self::Differs { .. } => "different result".to_owned(),
            Self::DiffersSince(stage) => format!("different result since stage {stage}"),
            Self::CannotRun(_) => "cannot run".to_owned(),
            Self::NotRun => "not checked".to_owned(),
        }
    }

    /// Of the verdicts on the parts of a split input, the gravest is shown.
    pub(super) fn gravity(&self) -> u8 {
        match self {
            Self::Reference | Self::Same => 0,
            Self::NotRun => 1,
            Self::DiffersSince(_) => 2,
            Self::CannotRun(_) => 3,
            Self::Differs { .. } => 4,
        }
    }

    pub(crate) fn map<N>(&self, convert: impl FnOnce(&M) -> N) -> Verdict<N> {
        match self {
            Self::Reference => Verdict::Reference,
            Self::Same => Verdict::Same,
            Self::Differs { op, message } => Verdict::Differs { op: op.clone(), message: convert(message) },
            Self::DiffersSince(stage) => Verdict::DiffersSince(*stage),
            Self::CannotRun(message) => Verdict::CannotRun(convert(message)),
            Self::NotRun => Verdict::NotRun,
        }
    }
}
