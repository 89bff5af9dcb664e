//! Numbers the ops of a function, so that those which may run between two of them are a few ranges of numbers.
//!
//! An op comes before those within it, and a block after those that dominate it. Blocks that never run are left out.

use crate::ir::{Block, Dominance, Module, Op, OpView, Region};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::ops::Range;

#[derive(Default)]
pub struct Layout {
    pub ops: Vec<Op>,
    /// For each op, its number and those of the ops within it.
    of_op: FxHashMap<Op, Range<usize>>,
    of_block: FxHashMap<Block, Range<usize>>,
    /// Of the regions with several blocks.
    dominance: FxHashMap<Region, Dominance>,
}

/// What may run after one op and before another.
pub struct Stretch {
    /// The second op, or the one around it that is in the region of the first.
    pub outer: Op,
    /// Until control first comes to that op; and all of that op, if the second is within it.
    pub ahead: Vec<Range<usize>>,
    /// The blocks that branches may repeat on the way, or `None` if there is no such circle.
    pub repeated: Option<Vec<Range<usize>>>,
}

fn region_of(op: OpView) -> Option<Region> {
    op.module.region_of(op.block()?)
}

/// The op, or the one around it, that is in that region.
fn within_region(op: OpView, region: Option<Region>) -> Option<OpView> {
    std::iter::once(op).chain(op.ancestors()).find(|&outer| region_of(outer) == region)
}

/// The blocks to which `steps` leads from `start`, on paths that end short of `stop`.
fn reached(start: Block, stop: Block, steps: impl Fn(Block) -> Vec<Block>) -> IndexSet<Block> {
    let (mut found, mut done) = (IndexSet::new(), 0);
    let mut next = Some(start);
    while let Some(block) = next {
        found.extend(steps(block).into_iter().filter(|&it| it != stop));
        next = found.get_index(done).copied();
        done += 1;
    }
    found
}

/// Whether each way from the first op out of its region passes the second, which is in that region and numbered after it.
pub fn always_follows(first: OpView, second: OpView) -> bool {
    let (Some(start), Some(stop)) = (first.block(), second.block()) else { return false };
    let successors = |block| first.module.successors(block).to_vec();
    start == stop || reached(start, stop, successors).into_iter().chain([start]).all(|it| !successors(it).is_empty())
}

impl Layout {
    pub fn of(function: OpView) -> Self {
        let mut layout = Self::default();
        layout.add(function);
        layout
    }

    fn add(&mut self, op: OpView) {
        let (module, start) = (op.module, self.ops.len());
        self.ops.push(op.id);
        for &region in op.regions() {
            let mut blocks = module.blocks(region).to_vec();
            if blocks.len() > 1 {
                blocks.clone_from(&self.dominance.entry(region).or_insert(Dominance::of(module, region)).order);
            }
            for block in blocks {
                let start = self.ops.len();
                module.ops_in(block).for_each(|inner| self.add(inner));
                self.of_block.insert(block, start..self.ops.len());
            }
        }
        self.of_op.insert(op.id, start..self.ops.len());
    }

    pub fn numbers(&self, op: Op) -> Option<Range<usize>> {
        self.of_op.get(&op).cloned()
    }

    /// The last of some earlier ops that runs on every way to `op`. The list loses those whose region has ended.
    pub fn last_dominating(&self, op: OpView, earlier: &mut Vec<Op>) -> Option<Op> {
        let beside = |other: Op| within_region(op, region_of(op.module.op(other)));
        while earlier.pop_if(|&mut last| beside(last).is_none()).is_some() {}
        let dominates = |other: Op| {
            let (upper, lower) = (op.module.op(other).block()?, beside(other)?.block()?);
            Some(upper == lower || self.dominance.get(&op.module.region_of(upper)?)?.dominates(upper, lower))
        };
        earlier.iter().copied().rfind(|&other| dominates(other) == Some(true))
    }

    /// `None` unless the second op is within the region of the first, however deep.
    pub fn stretch(&self, module: &Module, first: Op, second: Op) -> Option<Stretch> {
        let outer = within_region(module.op(second), region_of(module.op(first)))?;
        let (from, to) = (module.op(first).block()?, outer.block()?);
        let start = self.numbers(first)?.end;
        let end = self.numbers(outer.id).map(|all| if outer.id == second { all.start } else { all.end })?;
        if from == to {
            return Some(Stretch { outer: outer.id, ahead: Vec::from_iter(Some(start..end)), repeated: None });
        }
        let numbers = |blocks: IndexSet<Block>| blocks.into_iter().filter_map(|it| self.of_block.get(&it).cloned());
        let onward = reached(from, to, |block| module.successors(block).to_vec());
        let back = reached(to, from, |block| module.branches_to(block).filter_map(OpView::block).collect());
        let is_backward = |block: &Block| {
            let place = |block: &Block| self.of_block.get(block).map(|numbers| numbers.start);
            module.successors(*block).iter().any(|next| back.contains(next) && place(next) <= place(block))
        };
        let is_circle = back.iter().chain([&from]).any(is_backward);
        let ends = [start..self.of_block.get(&from)?.end, self.of_block.get(&to)?.start..end];
        let repeated = is_circle.then(|| numbers(back).collect());
        Some(Stretch { outer: outer.id, ahead: numbers(onward).chain(ends).collect(), repeated })
    }
}
