//! The counters of the affine loops around an op.

use crate::dialects::affine::{Applied, Loop, Parallel};
use crate::ir::{Op, OpView, Value, ValueView};

/// The counter of an `affine.for`, or one of those of an `affine.parallel`.
#[derive(Clone)]
pub struct Counter {
    pub owner: Op,
    pub value: Value,
    /// It starts at the greatest of these results.
    pub lower: Applied,
    /// It stays below the least of these.
    pub upper: Applied,
    pub step: i64,
}

impl Counter {
    /// There are none unless the op is an affine loop.
    pub fn all_of(op: OpView) -> Vec<Self> {
        let Some(parallel) = Parallel::of(op) else { return Loop::of(op).iter().map(Self::from).collect() };
        let bounds = parallel.lower.each().into_iter().zip(parallel.upper.each());
        let each = parallel.counters.into_iter().zip(bounds).zip(parallel.steps);
        each.map(|((value, (lower, upper)), step)| Self { owner: parallel.op, value, lower, upper, step }).collect()
    }
}

impl From<&Loop> for Counter {
    fn from(counted: &Loop) -> Self {
        let Loop { op, counter, lower, upper, step, .. } = counted.clone();
        Self { owner: op, value: counter, lower, upper, step }
    }
}

/// From the outside in.
pub fn counters_around(op: OpView) -> Vec<Counter> {
    let around: Vec<_> = op.ancestors().collect();
    around.into_iter().rev().flat_map(Counter::all_of).collect()
}

/// Whether the value is defined in a region of that op, however deep.
pub fn is_defined_within(value: ValueView, outer: Op) -> bool {
    let owner = value.block().and_then(|block| value.module.block_owner(block)).map(|owner| value.module.op(owner));
    std::iter::successors(owner, |op| op.parent()).any(|op| op.id == outer)
}
