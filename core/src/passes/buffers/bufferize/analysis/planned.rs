//! What the analysis gives: the copies that are needed, each with its place and its cause.

use super::access::Operand;
use crate::ir::Op;
use crate::known_faults::{Fault, LOAD_SHARES_GLOBAL, LOOP_SHARES_BUFFER};

/// Why a tensor needs a buffer of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    ReadLater,
    ReadInNextRound,
    ReadOnly,
    CarriedByLoop,
    SharedAcrossRounds,
    GlobalChanges,
    EveryWrite,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Before(Operand),
    /// The result of a view is copied rather than its operand, which may be far larger.
    After(Op),
}

#[derive(Clone, Copy, PartialEq)]
pub struct PlannedCopy {
    pub place: Place,
    pub cause: Cause,
    /// Whether the new buffer must start with the old one's elements.
    pub keeps_elements: bool,
}

impl Place {
    pub fn op(self) -> Op {
        match self {
            Self::Before(Operand { op, .. }) | Self::After(op) => op,
        }
    }
}

impl PlannedCopy {
    /// The fault, if this is a copy that MLIR 22 leaves out.
    pub(super) fn fault(&self) -> Option<&'static Fault> {
        match self.cause {
            Cause::GlobalChanges => Some(&LOAD_SHARES_GLOBAL),
            Cause::SharedAcrossRounds => Some(&LOOP_SHARES_BUFFER),
            _ => None,
        }
    }
}
