//! The greedy driver: erases dead ops, folds, and applies rules until nothing changes.
//!
//! Which rewrite wins, and where constants end up, depends on the order of work, so that order is MLIR's.

use super::fold::{FOLD, Folding};
use super::{Rewriter, Rules, Simplify};
use crate::diagnostic::{Result, ensure};
use crate::ir::{Attr, Block, Op, OpView, Region, Traits, Type};
use crate::limits;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub struct Greedy {
    /// Start from the first op rather than from the last.
    pub top_down: bool,
    /// How often to go over all the ops at most.
    pub rounds: usize,
    /// How many rules may apply in one round.
    pub rules_per_round: usize,
    pub simplify: Simplify,
}

impl Default for Greedy {
    fn default() -> Self {
        Self { top_down: false, rounds: 10, rules_per_round: usize::MAX, simplify: Simplify::Aggressive }
    }
}

/// Rewrites the ops within `root`, and says whether it came to a round that changed nothing.
pub fn rewrite_greedily(rw: &mut Rewriter, root: Op, rules: &Rules, config: Greedy) -> Result<bool> {
    let mut driver = Driver { rw, root, rules, stack: Vec::new(), rules_left: 0 };
    let (mut settled, mut is_simplified) = (false, false);
    for _ in 0..config.rounds {
        driver.rules_left = config.rules_per_round;
        driver.fill_worklist(config.top_down)?;
        // Ops that control never reaches may use their own results, which no folder expects.
        let changed = driver.rw.erase_unreachable_blocks(root) | driver.drain_worklist()?;
        // Where the last look found nothing to simplify and no op has changed since, another would find the same.
        let may_simplify = changed || !is_simplified || driver.rw.module.may_branch();
        is_simplified = !(may_simplify && driver.rw.simplify_regions(root, config.simplify));
        settled = !changed && is_simplified;
        if settled {
            break;
        }
    }
    rw.touched = None;
    Ok(settled)
}

struct Driver<'a> {
    rw: &'a mut Rewriter,
    root: Op,
    rules: &'a Rules,
    stack: Vec<Op>,
    rules_left: usize,
}

impl Driver<'_> {
    /// Adds an op, and then the ops around it.
    fn push(&mut self, op: Op) {
        let Rewriter { module, waiting, .. } = &mut *self.rw;
        let below = self.stack.len();
        for outer in std::iter::successors(Some(module.op(op)), |op| op.parent()) {
            if outer.id == self.root {
                self.stack[below..].iter().for_each(|&op| _ = waiting.insert(op));
                return;
            }
            self.stack.extend((!waiting.contains(outer.id)).then_some(outer.id));
        }
        // It was erased, or is not within the root.
        self.stack.truncate(below);
    }

    fn push_touched(&mut self) {
        if self.rw.touched.as_ref().is_some_and(|touched| !touched.is_empty()) {
            self.rw.touched.replace(Vec::new()).into_iter().flatten().for_each(|op| self.push(op));
        }
    }

    fn fill_worklist(&mut self, top_down: bool) -> Result {
        self.rw.touched = Some(Vec::new());
        self.stack.clear();
        self.rw.waiting.clear();
        let module = self.rw.module();
        let mut constants = Constants::default();
        for op in if top_down { module.preorder(self.root) } else { module.postorder(self.root) } {
            let merged = constants.gather(self.rw, op)?;
            self.push_touched();
            if !merged {
                self.push(op);
            }
        }
        if top_down {
            self.stack.reverse();
        }
        Ok(())
    }

    /// Says whether anything changed.
    fn drain_worklist(&mut self) -> Result<bool> {
        let (mut rewrites, logged) = (0, self.rw.log.len());
        while let Some(op) = self.stack.pop().filter(|_| self.rules_left > 0) {
            self.rw.waiting.remove(op);
            if self.rw.view(op).block().is_some() {
                rewrites += usize::from(self.rewrite(op)?);
                self.push_touched();
                self.rw.trim_log(logged);
                self.check_limits(rewrites).map_err(|reason| reason.at(self.rw.view(op).span()))?;
            }
        }
        Ok(rewrites > 0)
    }

    fn check_limits(&self, rewrites: usize) -> Result {
        ensure!(rewrites <= limits::REWRITES, "the pass goes on past the limit of {} rewrites", limits::REWRITES);
        self.rw.check_growth()
    }

    fn rewrite(&mut self, op: Op) -> Result<bool> {
        if self.rw.view(op).is_dead() {
            self.rw.erase_unused(op);
            return Ok(true);
        }
        let folding = self.rw.working_on(op, FOLD, |rw| {
            let folding = rw.fold_once(op);
            if let Folding::To(values) = &folding {
                rw.replace(op, values)?;
            }
            Ok(folding)
        })?;
        // An op that was folded in place is waiting again, and meets the rules once it folds no further.
        let folded = !matches!(folding, Folding::Nothing);
        let applied = !folded && self.rules.for_op(self.rw.view(op)).iter().any(|rule| self.rw.apply(rule, op).is_ok());
        self.rules_left -= usize::from(applied);
        Ok(folded || applied)
    }
}

impl Rewriter {
    /// Has the driver treat the ops within `op` as new, and so come to them before `op`, the last first. That is for a
    /// body that we move where MLIR copies it. A long one is left as it waits, or a chain would cost its square.
    pub fn revisit_body(&mut self, op: Op) {
        let is_short = self.view(op).children().nth(limits::REVISITED_OPS).is_none();
        let Some(touched) = self.touched.as_mut().filter(|_| is_short) else { return };
        let mut body = self.module.postorder(op);
        body.pop();
        let moved: FxHashSet<_> = body.iter().collect();
        touched.retain(|op| !moved.contains(op));
        body.iter().for_each(|&op| self.waiting.remove(op));
        touched.extend(body);
    }

    pub fn erase_unused(&mut self, op: Op) {
        let outer = std::mem::replace(&mut self.cause, ("erase_unused", op));
        self.erase(op);
        self.cause = outer;
    }
}

/// The constants met so far in one round. Each is kept once, at the top of its function.
#[derive(Default)]
struct Constants {
    by_value: FxHashMap<(Region, Option<usize>, Attr, Type), Op>,
    kept: FxHashSet<Op>,
}

/// The first block of the nearest region around `op` from which no value may be taken out or in.
fn home_of(op: OpView) -> Option<(Region, Block)> {
    let is_boundary = |outer: OpView| outer.has(Traits::ISOLATED) || outer.kind().spec().is_none();
    let outermost = std::iter::once(op).chain(op.ancestors()).find(|op| op.parent().is_some_and(is_boundary))?;
    let region = op.module.region_of(outermost.block()?)?;
    Some((region, *op.module.blocks(region).first()?))
}

impl Constants {
    /// Moves a constant up, or replaces it by an equal one and says so.
    fn gather(&mut self, rw: &mut Rewriter, op: Op) -> Result<bool> {
        let view = rw.view(op);
        let Some((value, (region, entry))) = view.result(0).constant().and_then(|value| Some((value, home_of(view)?)))
        else {
            return Ok(false);
        };
        let first =
            *self.by_value.entry((region, view.kind().row(), value.clone(), view.result(0).ty().clone())).or_insert(op);
        if first != op {
            let same = rw.view(first).result_ids();
            rw.module.forget_location(first);
            return rw.working_on(op, "merge_constants", |rw| rw.replace(op, &same)).map(|()| true);
        }
        self.kept.insert(op);
        if view.block() != Some(entry) || view.previous().is_some_and(|previous| !self.kept.contains(&previous.id)) {
            rw.working_on(op, "hoist_constant", |rw| {
                rw.at(rw.point_at_start(entry), |rw| rw.move_here(op));
                Ok(())
            })?;
        }
        Ok(false)
    }
}
