//! What declares a step of the upgrade.

use super::site::Site;
use crate::diagnostic::Result;
use crate::ir::Opcode;

/// One kind of change.
pub struct Step {
    pub name: &'static str,
    /// The versions of LLVM that wrote the other form.
    pub versions: &'static str,
    /// The ops that it is tried on; none stands for all.
    pub(super) ops: &'static [Opcode],
    /// What it changes, as a clause.
    pub change: &'static str,
    /// Says whether the op had the other form, or why it has no present one.
    pub(super) apply: fn(&mut Site) -> Result<bool>,
}

/// `step!(function, "16 to 20", &[tosa::ABS], "what it changes")`. The step is named after its function.
macro_rules! step {
    ($apply:ident, $versions:expr, $ops:expr, $change:expr $(,)?) => {
        Step { name: stringify!($apply), versions: $versions, ops: $ops, change: $change, apply: $apply }
    };
}

pub(super) use step;
