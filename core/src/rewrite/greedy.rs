//! The greedy driver: erases dead ops, folds, and applies rules until nothing changes.
//!
//! Which rewrite wins, and where constants end up, depends on the order of work, so that order is MLIR's.

use super::fold::{FOLD, Folding, may_fold};
use super::log::{Notice, Reader};
use super::{Rewriter, Rule, Rules, Simplify, TypeConversion, TypeConverter};
use crate::diagnostic::{Result, ensure};
use crate::ir::{Attr, Block, Marks, Op, OpView, Region, Traits, Type};
use crate::limits;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) const MERGE_CONSTANTS: Rule = Rule::step("merge_constants", "Keeps one of several equal constants.");
pub(super) const HOIST_CONSTANT: Rule = Rule::step("hoist_constant", "Moves a constant to the top of its function.");
pub(super) const SIMPLIFY_REGIONS: Rule = Rule::step(
    "simplify_regions",
    "Erases the blocks, ops and block arguments on which nothing depends, and may merge blocks that are alike.",
);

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
    rw.read_by(Reader::GreedyDriver, |rw| {
        let ((stack, waiting, noticed), keeps_types) = (Default::default(), TypeConversion::new(&TypeConverter::KEEP));
        Driver { rw, root, rules, keeps_types, stack, waiting, noticed, rules_left: 0 }.run(config)
    })
}

struct Driver<'a> {
    rw: &'a mut Rewriter,
    root: Op,
    rules: &'a Rules,
    keeps_types: TypeConversion,
    stack: Vec<Op>,
    /// The ops on the stack that are not to be pushed again.
    waiting: Marks<Op>,
    /// Empty between two ops. It is kept to spare allocating.
    noticed: Vec<Op>,
    rules_left: usize,
}

impl Driver<'_> {
    fn run(&mut self, config: Greedy) -> Result<bool> {
        let (root, mut is_simplified) = (self.root, false);
        for _ in 0..config.rounds {
            self.rules_left = config.rules_per_round;
            self.fill_worklist(config.top_down)?;
            // Ops that control never reaches may use their own results, which no folder expects.
            let changed = self.simplify(|rw| rw.erase_unreachable_blocks(root))? | self.drain_worklist()?;
            // Where the last look found nothing to simplify and no op has changed since, another would find the same.
            let may_simplify = changed || !is_simplified || self.rw.module.may_branch();
            is_simplified = !(may_simplify && self.simplify(|rw| rw.simplify_regions(root, config.simplify))?);
            if !changed && is_simplified {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn simplify(&mut self, work: impl FnOnce(&mut Rewriter) -> bool) -> Result<bool> {
        self.rw.working_on(self.root, &SIMPLIFY_REGIONS, |rw| Ok(work(rw)))
    }

    /// Adds an op, and then the ops around it. While the worklist `is_filling`, those around a waiting op are waiting too.
    fn push(&mut self, op: Op, is_filling: bool) {
        let (module, waiting) = (&self.rw.module, &mut self.waiting);
        let below = self.stack.len();
        for outer in std::iter::successors(Some(module.op(op)), |op| op.parent()) {
            let is_waiting = waiting.contains(outer.id);
            if outer.id == self.root || (is_waiting && is_filling) {
                self.stack[below..].iter().for_each(|&op| _ = waiting.insert(op));
                return;
            }
            if !is_waiting {
                self.stack.push(outer.id);
            }
        }
        // It was erased, or is not within the root.
        self.stack.truncate(below);
    }

    /// Adds the ops that the last changes bear on.
    fn push_noticed(&mut self) {
        if self.rw.log.notices.is_empty() {
            return;
        }
        let mut noticed = std::mem::take(&mut self.noticed);
        for notice in self.rw.log.notices.drain(..) {
            match notice {
                Notice::WorthALook(op) => noticed.push(op),
                Notice::Renewed(ops) => {
                    let renewed: FxHashSet<_> = ops.iter().collect();
                    noticed.retain(|op| !renewed.contains(op));
                    ops.iter().for_each(|&op| self.waiting.remove(op));
                    noticed.extend(ops);
                }
            }
        }
        noticed.drain(..).for_each(|op| self.push(op, false));
        self.noticed = noticed;
    }

    fn fill_worklist(&mut self, top_down: bool) -> Result {
        self.rw.log.notices.clear();
        self.stack.clear();
        self.waiting = Marks::default();
        let module = self.rw.module();
        let mut constants = Constants::default();
        for op in if top_down { module.preorder(self.root) } else { module.postorder(self.root) } {
            let merged = constants.gather(self.rw, op)?;
            self.push_noticed();
            if !merged {
                self.push(op, true);
            }
        }
        if top_down {
            self.stack.reverse();
        }
        Ok(())
    }

    /// Says whether anything changed.
    fn drain_worklist(&mut self) -> Result<bool> {
        let (mut rewrites, logged) = (0, self.rw.log.position());
        while let Some(op) = self.stack.pop().filter(|_| self.rules_left > 0) {
            self.waiting.remove(op);
            if self.rw.view(op).block().is_some() {
                rewrites += usize::from(self.rewrite(op)?);
                self.push_noticed();
                self.rw.log.trim(logged);
                self.rw.ensure_intact()?;
                self.check_limits(rewrites).map_err(|reason| reason.at(self.rw.view(op).span()))?;
            }
        }
        Ok(rewrites > 0)
    }

    fn check_limits(&self, rewrites: usize) -> Result {
        ensure!(
            rewrites <= limits::REWRITES,
            Limit,
            "the pass goes on past the limit of {} rewrites",
            limits::REWRITES
        );
        self.rw.check_growth()
    }

    fn rewrite(&mut self, op: Op) -> Result<bool> {
        if self.rw.view(op).is_dead() {
            self.rw.erase_unused(op);
            return Ok(true);
        }
        // An op that was folded in place is waiting again, and meets the rules once it folds no further.
        if may_fold(self.rw.view(op)) && self.fold(op)? {
            return Ok(true);
        }
        let applied = self.rules.apply(self.rw, op, &mut self.keeps_types, |_, _| Ok(())).is_ok();
        self.rules_left -= usize::from(applied);
        Ok(applied)
    }

    /// Says whether the op was replaced or changed.
    fn fold(&mut self, op: Op) -> Result<bool> {
        self.rw.working_on(op, &FOLD, |rw| match rw.fold_once(op) {
            Folding::Nothing => Ok(false),
            Folding::InPlace => Ok(true),
            Folding::To(values) => rw.replace(op, &values).map(|()| true),
        })
    }
}

impl Rewriter {
    /// Has the driver treat the ops within `op` as new, and so come to them before `op`, the last first. That is for a
    /// body that we move where MLIR copies it. A long one is left as it waits, or a chain would cost its square.
    pub fn revisit_body(&mut self, op: Op) {
        let is_short = self.view(op).children().nth(limits::REVISITED_OPS).is_none();
        if is_short && self.log.reader == Reader::GreedyDriver {
            let mut body = self.module.postorder(op);
            body.pop();
            self.log.notices.push(Notice::Renewed(body));
        }
    }
}

/// The constants met so far in one round. Each is kept once, at the top of its function.
#[derive(Default)]
struct Constants {
    by_value: FxHashMap<(Region, Option<usize>, Option<Attr>, Type), Op>,
    kept: Marks<Op>,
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
        let Some((region, entry)) = view.has(Traits::CONSTANT).then(|| home_of(view)).flatten() else {
            return Ok(false);
        };
        let value = view.kind().spec().and_then(|spec| view.attr(spec.attributes.first()?.name)).cloned();
        let first = *self.by_value.entry((region, view.kind().row(), value, view.result(0).ty().clone())).or_insert(op);
        if first != op {
            let same = rw.view(first).result_ids();
            rw.module.forget_location(first);
            return rw.working_on(op, &MERGE_CONSTANTS, |rw| rw.replace(op, &same)).map(|()| true);
        }
        self.kept.insert(op);
        if view.block() != Some(entry) || view.previous().is_some_and(|previous| !self.kept.contains(previous.id)) {
            rw.working_on(op, &HOIST_CONSTANT, |rw| {
                rw.at(rw.point_at_start(entry), |rw| rw.move_here(op));
                Ok(())
            })?;
        }
        Ok(false)
    }
}
