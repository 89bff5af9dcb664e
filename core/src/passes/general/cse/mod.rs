//! `cse`: computes nothing twice.

mod computation;

use crate::diagnostic::Result;
use crate::ir::{Block, Dominance, Effects, Op, OpView, Region, Traits};
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};
use computation::{Computation, Numbering};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::BuildHasher;

const MERGE_EQUAL_OPS: Rule =
    Rule::step("merge_equal_ops", "Replaces an op by an equal one that always runs before it.");

pub static PASS: Pass = Pass {
    name: "cse",
    title: "CSE",
    doc: "Replaces each op by an equal one that always runs before it, and erases the ops that were unused.",
    scope: Scope::Any,
    options: &[],
    lowers: false,
    rules: &[&[MERGE_EQUAL_OPS]],
    run,
};

fn run(rw: &mut Rewriter, root: Op, _: &Rules) -> Result {
    let (writes, seen, doomed, numbering) = Default::default();
    let mut walk = Walk { rw, writes, seen, doomed, numbering };
    walk.regions_of(root, &mut Known::default())?;
    for (op, equal) in walk.doomed {
        match equal.map(|equal| rw.view(equal).result_ids()) {
            Some(values) => rw.working_on(op, &MERGE_EQUAL_OPS, |rw| rw.replace(op, &values))?,
            None => rw.erase_unused(op),
        }
    }
    Ok(())
}

/// The ops that dominate the present one, in the order met, by the hash of what they compute.
type Known = IndexMap<(u64, Memory), Op, FxBuildHasher>;

/// A read counts only in its block, until the next write.
type Memory = Option<(Block, u32)>;

struct Walk<'a> {
    rw: &'a mut Rewriter,
    /// How many ops that may write to memory have been met.
    writes: u32,
    /// The ops within a graph that were ever known.
    seen: FxHashSet<Op>,
    /// Each with the op that stands for it. As in MLIR they stay until the end, so what only they use stays too.
    doomed: Vec<(Op, Option<Op>)>,
    numbering: Numbering,
}

impl Walk<'_> {
    fn regions_of(&mut self, op: Op, known: &mut Known) -> Result {
        let view = self.rw.view(op);
        let known =
            if view.has(Traits::ISOLATED) || view.kind().spec().is_none() { &mut Known::default() } else { known };
        view.regions().to_vec().into_iter().try_for_each(|region| self.region(region, known))
    }

    fn region(&mut self, region: Region, known: &mut Known) -> Result {
        let (blocks, mut below) = (self.rw.module().blocks(region), FxHashMap::<_, Vec<_>>::default());
        if blocks.len() > 1 {
            let dominance = Dominance::of(self.rw.module(), region);
            dominance.tree_edges().for_each(|(upper, lower)| below.entry(upper).or_default().push(lower));
        }
        let outside = known.len();
        let mut stack: Vec<_> = blocks.first().map(|&entry| (entry, outside)).into_iter().collect();
        while let Some((block, dominating)) = stack.pop() {
            known.truncate(dominating);
            let mut next = self.rw.point_at_start(block).before;
            while let Some(op) = next {
                next = self.rw.view(op).next().map(|next| next.id);
                self.op(op, block, known)?;
            }
            stack.extend(below.remove(&block).into_iter().flatten().map(|lower| (lower, known.len())));
        }
        known.truncate(outside);
        Ok(())
    }

    fn op(&mut self, op: Op, block: Block, known: &mut Known) -> Result {
        if self.rw.view(op).is_dead() {
            self.doomed.push((op, None));
            return Ok(());
        }
        if !self.rw.view(op).regions().is_empty() {
            self.regions_of(op, known)?;
        }
        let view = self.rw.view(op);
        let is_pure = view.is_pure();
        self.writes += u32::from(!is_pure && view.may_write());
        let reads = view.effects() == Effects::READS && view.regions().is_empty();
        let branches = view.regions().iter().any(|&region| view.module.blocks(region).len() > 1);
        if view.has(Traits::TERMINATOR) || branches || !(is_pure || reads) {
            return Ok(());
        }
        let memory = reads.then_some((block, self.writes));
        let computation = Computation::of(view, &mut self.numbering);
        let mut hash = FxBuildHasher.hash_one(&computation);
        let equal = loop {
            let other = *known.entry((hash, memory)).or_insert(op);
            if other == op || Computation::of(view.module.op(other), &mut self.numbering) == computation {
                break other;
            }
            hash = hash.wrapping_add(1);
        };
        if equal == op {
            let mut around = view.ancestors();
            if around.find(|it| it.holds_graph() || it.has(Traits::ISOLATED)).is_some_and(OpView::holds_graph) {
                self.seen.insert(op);
            }
            return Ok(());
        }
        let pairs: Vec<_> = view.result_ids().into_iter().zip(self.rw.view(equal).result_ids()).collect();
        // Where a use may stand above its definition, a user that is already known keeps its operands.
        let redirect = |rw: &mut Rewriter| {
            pairs.iter().for_each(|&(old, new)| rw.replace_uses_where(old, new, |user| !self.seen.contains(&user.id)));
            Ok(rw.view(op).results().all(|result| !result.is_used()))
        };
        if self.rw.working_on(op, &MERGE_EQUAL_OPS, redirect)? {
            self.doomed.push((op, Some(equal)));
        }
        Ok(())
    }
}
