//! The wrong results of MLIR 22 that we know of. By default Stepdown is right and says so; `--as-mlir-22` repeats them.

use crate::diagnostic::Reason;

/// One way in which MLIR 22 miscompiles.
#[derive(Debug, PartialEq, Eq)]
pub struct Fault {
    pub name: &'static str,
    pub mlir_22: &'static str,
    pub right: &'static str,
    pub why: &'static str,
}

pub static FINITE_EXTREME: Fault = Fault {
    name: "finite-extreme",
    mlir_22: "starts a search for the largest or smallest float from the furthest finite value",
    right: "starts it from infinity",
    why: "where every element is infinite, the finite starting value would win although it is no element",
};

pub static RESIZE_ROUNDS_TO_ZERO: Fault = Fault {
    name: "resize-rounds-to-zero",
    mlir_22: "rounds a negative position of an integer resize towards zero",
    right: "rounds it down",
    why: "rounding towards zero leaves a negative weight, so the first row and column extrapolate past the edge pixel",
};

impl Fault {
    /// What the user is told where we did not follow MLIR 22.
    pub fn remark(&self) -> Reason {
        Reason::new(format!("this differs from MLIR 22, which {}; Stepdown {}", self.mlir_22, self.right))
            .note(self.why)
            .help("--as-mlir-22 gives MLIR 22's result")
    }
}

/// The switch between MLIR 22's results and the right ones, and the faults that were met since it was last asked.
#[derive(Debug, Default)]
pub struct Faults {
    as_mlir_22: bool,
    avoided: Vec<&'static Fault>,
}

impl Faults {
    pub fn new(as_mlir_22: bool) -> Self {
        Self { as_mlir_22, avoided: Vec::new() }
    }

    /// Whether to do what MLIR 22 does. Ask only where the two results differ, since "no" earns a remark.
    pub fn reproduce(&mut self, fault: &'static Fault) -> bool {
        if !self.as_mlir_22 && !self.avoided.contains(&fault) {
            self.avoided.push(fault);
        }
        self.as_mlir_22
    }

    pub fn take_avoided(&mut self) -> Vec<&'static Fault> {
        std::mem::take(&mut self.avoided)
    }
}
