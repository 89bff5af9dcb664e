//! What Check finds for one stage.

use crate::diagnostic::{Diagnostic, counted};
use serde::{Deserialize, Serialize};

/// `M` is the kind of message: within the core a reason with a span, and for users a diagnostic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict<M = Diagnostic> {
    /// The input ran, and the next stage is compared with it.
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
    /// The stage ran, but gave no value that could show a difference.
    NothingCompared(M),
    /// The stage has no IR, or there is nothing to compare it with, or it would fail as the one before did.
    NotRun,
}

impl<M> Verdict<M> {
    pub fn message(&self) -> Option<&M> {
        match self {
            Self::Differs { message, .. } | Self::CannotRun(message) | Self::NothingCompared(message) => Some(message),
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
            Self::NothingCompared(_) => "nothing compared".to_owned(),
            Self::NotRun => "not checked".to_owned(),
        }
    }

    /// Of the verdicts on several functions, or on the parts of a split input, the gravest is shown.
    pub(super) fn gravity(&self) -> u8 {
        match self {
            Self::Reference | Self::Same => 0,
            Self::NotRun => 1,
            Self::NothingCompared(_) => 2,
            Self::DiffersSince(_) => 3,
            Self::CannotRun(_) => 4,
            Self::Differs { .. } => 5,
        }
    }

    pub(crate) fn map<N>(&self, convert: impl FnOnce(&M) -> N) -> Verdict<N> {
        match self {
            Self::Reference => Verdict::Reference,
            Self::Same => Verdict::Same,
            Self::Differs { op, message } => Verdict::Differs { op: op.clone(), message: convert(message) },
            Self::DiffersSince(stage) => Verdict::DiffersSince(*stage),
            Self::CannotRun(message) => Verdict::CannotRun(convert(message)),
            Self::NothingCompared(message) => Verdict::NothingCompared(convert(message)),
            Self::NotRun => Verdict::NotRun,
        }
    }
}

/// How many values were held against their heirs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub values: usize,
    /// In further runs, where an op's own operands could show nothing.
    pub on_seeded_operands: usize,
}

impl std::ops::Add for Evidence {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            values: self.values + other.values,
            on_seeded_operands: self.on_seeded_operands + other.on_seeded_operands,
        }
    }
}

impl Evidence {
    /// Whether these verdicts on a log show anything: values were compared, or no pass changed what ran.
    pub fn bears_on_log<M>(self, verdicts: &[Verdict<M>]) -> bool {
        let uncompared = verdicts.iter().filter(|verdict| !matches!(verdict, Verdict::Same | Verdict::NotRun));
        self != Self::default() || (uncompared.count() == 1 && verdicts.iter().any(|it| matches!(it, Verdict::Same)))
    }

    /// Words that follow "compared", such as `12 values of @f and @g`.
    pub fn summary<'n>(self, functions: impl Iterator<Item = &'n str>) -> String {
        let mut names: Vec<_> = functions.map(|name| format!("@{}", name.escape_debug())).collect();
        let last = names.pop().unwrap_or_default();
        let names = if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) };
        match (counted(self.values, "value"), self.on_seeded_operands) {
            _ if self == Self::default() => format!("no values of {names}, since no pass changed the module"),
            (values, 0) => format!("{values} of {names}"),
            (values, seeded) => format!("{values} of {names}, and {seeded} on seeded operands"),
        }
    }
}
