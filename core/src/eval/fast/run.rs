//! Runs a compiled nest in the quicker of the two ways that are right for it.

use super::contraction::Contraction;
use super::nest::Nest;
use super::strips::{self, RunPoint};
use crate::diagnostic::Result;
use crate::eval::machine::Machine;
use crate::eval::races;

/// `run_point` is called, in place of the nest, for the points of a strip in which something undefined matters.
pub fn run<'m>(nest: &Nest, machine: &mut Machine<'m>, run_point: RunPoint<'_, 'm>) -> Result {
    machine.budget.afford(nest.points().saturating_mul(nest.steps_per_point()))?;
    if races::is_watching() {
        nest.touch_all()?;
    }
    // Check lets loops round as the op that they were made from, so that the stages agree to the bit.
    let observer = &machine.budget.observer;
    match Contraction::of(nest, observer.sums_in_order() || (nest.is_spelled_out && !observer.is_watching())) {
        Some(contraction) if contraction.run(&mut machine.budget)? => Ok(()),
        _ => strips::run(nest, machine, run_point),
    }
}
