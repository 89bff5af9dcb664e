//! Whether one op has always run when another starts.

use crate::ir::{Block, Dominance, Module, Op, OpView, Region};
use rustc_hash::FxHashMap;

/// The distance between the positions of two ops, and the most by which an op that comes between them follows the first.
const SPACING: u64 = 1 << 32;
const STEP: u64 = 1 << 16;

/// Says which op comes first while ops are added and moved, without walking their block each time.
#[derive(Default)]
pub struct Places {
    /// They rise along each block. A new op gets its own when it is first asked for.
    positions: FxHashMap<Op, u64>,
    dominance: FxHashMap<Region, Dominance>,
}

pub fn outwards(op: OpView<'_>) -> impl Iterator<Item = OpView<'_>> {
    std::iter::once(op).chain(op.ancestors())
}

impl Places {
    /// For an op that has moved.
    pub fn forget(&mut self, op: Op) {
        self.positions.remove(&op);
    }

    /// Whether `first` is over whenever `second` starts.
    pub fn precedes(&mut self, module: &Module, first: Op, second: Op) -> bool {
        let Some(block) = module.op(first).block() else { return false };
        let Some(second) = beside(module.op(second), block) else { return false };
        match second.block() {
            Some(later) if later != block => self.dominates(module, block, later),
            _ => {
                // Placing the one may renumber the other.
                self.position(second);
                self.position(module.op(first)) < self.position(second)
            }
        }
    }

    pub fn dominates(&mut self, module: &Module, upper: Block, lower: Block) -> bool {
        module.region_of(upper).is_some_and(|region| {
            self.dominance.entry(region).or_insert_with(|| Dominance::of(module, region)).dominates(upper, lower)
        })
    }

    fn position(&mut self, op: OpView) -> u64 {
        if let Some(&position) = self.positions.get(&op.id) {
            return position;
        }
        let known = |op: OpView| self.positions.get(&op.id).copied();
        let before = std::iter::successors(op.previous(), |op| op.previous()).enumerate();
        let (skipped, low) = before.filter_map(|(skipped, op)| Some((skipped, known(op)?))).next().unzip();
        let high = std::iter::successors(op.next(), |op| op.next()).find_map(known);
        // The new ops before this one need room too.
        let position = low.unwrap_or(0) + (skipped.unwrap_or(0) as u64 + 1) * STEP;
        if high.is_some_and(|high| position < high) {
            self.positions.insert(op.id, position);
        } else {
            let ops = op.block().into_iter().flat_map(|block| op.module.ops_in(block));
            self.positions.extend(ops.zip(1..).map(|(op, count)| (op.id, count * SPACING)));
        }
        self.positions.get(&op.id).copied().unwrap_or(position)
    }
}

/// The op, or the one around it, that stands in the same region as the block.
pub fn beside(op: OpView<'_>, block: Block) -> Option<OpView<'_>> {
    let region = op.module.region_of(block);
    outwards(op).find(|op| op.block().and_then(|block| op.module.region_of(block)) == region)
}
