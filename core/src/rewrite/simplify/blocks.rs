//! The edges between blocks, and the changes to a block that its branches must follow.

use crate::ir::{Attr, Block, Dominance, Module, Op, OpView, Region, SEGMENT_SIZES, Value};
use crate::rewrite::Rewriter;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// One successor of one branch.
#[derive(Clone, Copy, PartialEq)]
pub struct Edge {
    pub branch: Op,
    pub index: usize,
}

impl Edge {
    pub fn all_from(branch: OpView<'_>) -> impl Iterator<Item = (Self, Block)> {
        branch.successors().iter().enumerate().map(move |(index, &to)| (Self { branch: branch.id, index }, to))
    }

    pub fn operand_range(self, module: &Module) -> Option<Range<usize>> {
        module.op(self.branch).successor_slot(self.index).map(|(_, range)| range)
    }

    /// What the branch gives to the successor's arguments.
    pub fn values(self, module: &Module) -> Option<Vec<Value>> {
        Some(self.operand_range(module)?.map(|index| module.op(self.branch).operand(index).id).collect())
    }

    pub fn change_values(self, rw: &mut Rewriter, change: impl FnOnce(&mut Vec<Value>)) {
        let Some((slot, range)) = rw.view(self.branch).successor_slot(self.index) else { return };
        let mut values = rw.view(self.branch).passed_to(self.index);
        change(&mut values);
        if let Ok(sizes) = rw.view(self.branch).ints(SEGMENT_SIZES) {
            let resized = |(index, &size)| if index == slot { values.len() as i64 } else { size };
            let sizes: Vec<_> = sizes.iter().enumerate().map(resized).collect();
            rw.set_attr(self.branch, SEGMENT_SIZES, Attr::i32s(&sizes));
        }
        let mut operands = rw.view(self.branch).operand_ids();
        operands.splice(range, values);
        rw.set_operands(self.branch, &operands);
    }

    pub fn redirect(self, rw: &mut Rewriter, to: Block) {
        let edges = Self::all_from(rw.view(self.branch));
        let successors: Vec<_> = edges.map(|(edge, old)| if edge.index == self.index { to } else { old }).collect();
        rw.module.set_successors(self.branch, &successors);
        rw.log.record(self.branch, crate::rewrite::Change::Modified);
    }
}

/// The edges into each block of a region, as they were when this was made.
pub struct Incoming(FxHashMap<Block, Vec<Edge>>);

impl Incoming {
    pub fn of(module: &Module, region: Region) -> Self {
        let mut edges = FxHashMap::<_, Vec<_>>::default();
        let branches = module.blocks(region).iter().filter_map(|&block| module.last_op(block));
        branches.flat_map(Edge::all_from).for_each(|(edge, to)| edges.entry(to).or_default().push(edge));
        Self(edges)
    }

    pub fn to(&self, block: Block) -> &[Edge] {
        self.0.get(&block).map_or(&[], Vec::as_slice)
    }
}

/// Takes arguments that have no uses left from a block, and from the branches to it.
pub fn erase_arguments(rw: &mut Rewriter, block: Block, edges: &[Edge], doomed: impl Fn(Value) -> bool) {
    let kept: Vec<bool> = rw.module.arguments(block).iter().map(|&argument| !doomed(argument)).collect();
    for edge in edges.iter().filter(|_| kept.contains(&false)) {
        let mut kept = kept.iter();
        edge.change_values(rw, |values| values.retain(|_| kept.next() == Some(&true)));
    }
    rw.module.remove_arguments(block, doomed);
}

pub fn erase_blocks(rw: &mut Rewriter, region: Region, doomed: &FxHashSet<Block>) {
    for block in rw.module.take_blocks(region) {
        if doomed.contains(&block) {
            while let Some(last) = rw.module.last_op(block).map(|last| last.id) {
                rw.erase(last);
            }
        } else {
            rw.module.append_block(region, block);
        }
    }
}

pub fn erase_unreachable(rw: &mut Rewriter, region: Region) -> bool {
    let dominance = Dominance::of(&rw.module, region);
    let unreachable: FxHashSet<_> =
        rw.module.blocks(region).iter().copied().filter(|&block| !dominance.reaches(block)).collect();
    erase_blocks(rw, region, &unreachable);
    !unreachable.is_empty()
}
