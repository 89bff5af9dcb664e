//! The ways to make a module and its pipeline smaller, and the order in which to try them. Whether a smaller one is
//! still of use is for the caller to find out.

mod attributes;
mod functions;
mod ops;
mod symbols;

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
    shrink!(symbols::droppable, symbols::drop),
    shrink!(ops::computations, ops::drop_with_constants),
    Shrink { count: |case| case.passes.len(), apply: |case, stretch| case.passes.drain(stretch).count() > 0 },
    shrink!(functions::results, functions::drop_results),
    shrink!(ops::statements, ops::drop_alone),
    shrink!(ops::computations, ops::bypass),
    shrink!(functions::unused_arguments, functions::drop_arguments),
    shrink!(attributes::optional, attributes::drop),
    shrink!(attributes::weights, attributes::make_splats),
];

/// How many trials in a row a shrink may fail at first, before the next has its turn.
const FIRST_PATIENCE: usize = 32;
/// After so many successes in a row, each further one doubles the stretch.
const LUCKY_STREAK: usize = 4;

/// Tries each shrink on all its parts, then on halves, quarters and so on, and goes round until none is of any use.
///
/// A trial costs as much as the whole case, so trying its parts one by one costs the square. A shrink that keeps failing
/// therefore gives way to the others, and goes on to short stretches only once none of them gets anywhere with long ones.
pub struct Search {
    pub best: Case,
    shrink: usize,
    /// The stretch of parts to try next.
    start: usize,
    width: usize,
    /// The trials in a row that this shrink has failed, or else passed.
    failures: usize,
    successes: usize,
    /// The failures after which a shrink gives way.
    patience: usize,
    /// How many shrinks have been left since the last success, and whether one of them gave way.
    fruitless: usize,
    has_untried: bool,
}

impl Search {
    pub fn new(best: Case) -> Self {
        let (shrink, start, failures, successes, fruitless, has_untried) = Default::default();
        let (width, patience) = (usize::MAX, FIRST_PATIENCE);
        Self { best, shrink, start, width, failures, successes, patience, fruitless, has_untried }
    }

    /// Makes one trial, and says whether there was one left.
    pub fn step(&mut self, still_fails: impl FnOnce(&Case) -> bool) -> bool {
        let Some(candidate) = self.candidate() else { return false };
        if still_fails(&candidate) {
            (self.best, self.fruitless, self.has_untried) = (candidate, 0, false);
            (self.failures, self.successes) = (0, self.successes + 1);
            self.width *= if self.successes > LUCKY_STREAK { 2 } else { 1 };
        } else {
            (self.failures, self.successes) = (self.failures + 1, 0);
            self.start += self.width;
        }
        true
    }

    fn candidate(&mut self) -> Option<Case> {
        while self.fruitless <= SHRINKS.len() {
            let shrink = &SHRINKS[self.shrink];
            let count = (shrink.count)(&self.best);
            self.width = self.width.min(count);
            if self.failures >= self.patience {
                self.has_untried = true;
                self.begin_next_shrink();
            } else if self.start < count {
                let mut candidate = self.best.clone();
                if (shrink.apply)(&mut candidate, self.start..count.min(self.start + self.width)) {
                    return Some(candidate);
                }
                self.failures += 1;
                self.start += self.width;
            } else if self.width > 1 {
                (self.start, self.width) = (0, self.width.div_ceil(2));
            } else {
                self.begin_next_shrink();
            }
        }
        None
    }

    fn begin_next_shrink(&mut self) {
        (self.shrink, self.start, self.width) = ((self.shrink + 1) % SHRINKS.len(), 0, usize::MAX);
        (self.failures, self.successes, self.fruitless) = (0, 0, self.fruitless + 1);
        if self.fruitless > SHRINKS.len() && self.has_untried {
            (self.patience, self.fruitless, self.has_untried) = (4 * self.patience, 0, false);
        }
    }
}

/// Every op, each after those within it.
fn all_ops(module: &Module) -> impl Iterator<Item = OpView<'_>> {
    module.postorder(module.root).into_iter().map(|op| module.op(op))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::import::module::read;
    use crate::pipeline::Settings;

    #[test]
    fn a_shrink_that_gave_way_still_comes_to_each_part() -> crate::diagnostic::Result {
        let needed = Vec::from_iter((0..10 * FIRST_PATIENCE).step_by(2));
        let module = read("", 0..0, &Settings::default())?;
        let mut search = Search::new(Case { module, passes: (0..10 * FIRST_PATIENCE).collect() });
        while search.step(|case| needed.iter().all(|pass| case.passes.binary_search(pass).is_ok())) {}
        assert_eq!(search.best.passes, needed);
        Ok(())
    }
}
