//! The ways to make a module and its pipeline smaller, and the order in which to try them. Whether a smaller one is
//! still of use is for the caller to find out.

mod attributes;
mod functions;
mod ops;

use crate::ir::{Module, OpView};
use crate::pipeline::Pipeline;
use std::ops::Range;

#[derive(Clone)]
pub struct Case {
    pub module: Module,
    /// Positions in the pipeline as it was given.
    pub passes: Vec<usize>,
}

impl Case {
    /// What is left of the pipeline as it was given.
    pub fn pipeline(&self, given: &Pipeline) -> Pipeline {
        given.with_steps(self.passes.iter().filter_map(|&position| given.steps.get(position).cloned()))
    }

    /// Not counting the top module.
    pub fn op_count(&self) -> usize {
        self.module.preorder(self.module.root).len() - 1
    }
}

/// One way to shrink. It lists the parts of a case that it could do away with, and does so with a stretch of that list.
struct Shrink {
    count: fn(&Case) -> usize,
    /// Says whether anything changed.
    apply: fn(&mut Case, Range<usize>) -> bool,
}

macro_rules! shrink {
    ($parts:path, $apply:path) => {
        Shrink {
            count: |case| $parts(&case.module).len(),
            apply: |case, stretch| {
                let parts = $parts(&case.module);
                $apply(&mut case.module, &parts[stretch])
            },
        }
    };
}

/// Ops go before passes, since each halving of the module halves the cost of every later trial. Only dropping an op adds
/// anything (arguments and results), so shrinking ends.
const SHRINKS: &[Shrink] = &[
    shrink!(ops::symbols, ops::drop_alone),
    shrink!(ops::computations, ops::drop_with_constants),
    Shrink { count: |case| case.passes.len(), apply: |case, stretch| case.passes.drain(stretch).count() > 0 },
    shrink!(functions::results, functions::drop_results),
    shrink!(ops::statements, ops::drop_alone),
    shrink!(ops::computations, ops::bypass),
    shrink!(functions::unused_arguments, functions::drop_arguments),
    shrink!(attributes::optional, attributes::drop),
    shrink!(attributes::weights, attributes::make_splats),
];

/// Tries each shrink on all its parts, then on halves, quarters and so on, and goes round until none is of any use.
pub struct Search {
    pub best: Case,
    shrink: usize,
    /// The stretch of parts to try next.
    start: usize,
    width: usize,
    /// How many shrinks have been begun since the last success.
    fruitless: usize,
}

impl Search {
    pub fn new(best: Case) -> Self {
        Self { best, shrink: 0, start: 0, width: usize::MAX, fruitless: 0 }
    }

    /// Makes one trial, and says whether there was one left.
    pub fn step(&mut self, still_fails: impl FnOnce(&Case) -> bool) -> bool {
        let Some(candidate) = self.candidate() else { return false };
        if still_fails(&candidate) {
            (self.best, self.fruitless) = (candidate, 0);
        } else {
            self.start += self.width;
        }
        true
    }

    fn candidate(&mut self) -> Option<Case> {
        while self.fruitless <= SHRINKS.len() {
            let shrink = &SHRINKS[self.shrink];
            let count = (shrink.count)(&self.best);
            self.width = self.width.min(count);
            if self.start < count {
                let mut candidate = self.best.clone();
                if (shrink.apply)(&mut candidate, self.start..count.min(self.start + self.width)) {
                    return Some(candidate);
                }
                self.start += self.width;
            } else if self.width > 1 {
                (self.start, self.width) = (0, self.width.div_ceil(2));
            } else {
                (self.shrink, self.start, self.width) = ((self.shrink + 1) % SHRINKS.len(), 0, usize::MAX);
                self.fruitless += 1;
            }
        }
        None
    }
}

/// Every op, each after those within it.
fn all_ops(module: &Module) -> impl Iterator<Item = OpView<'_>> {
    module.postorder(module.root).into_iter().map(|op| module.op(op))
}
