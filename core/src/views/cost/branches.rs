//! The walk through a region of several blocks, as of cf and the LLVM dialect.
//!
//! A block that a later one branches back to is a loop's head, and each arrival there begins a turn.

use super::ledger::Cause;
use super::loops::Turn;
use super::walk::Walk;
use crate::dialects::llvm;
use crate::ir::{Block, Dominance, OpView, Region};
use rustc_hash::FxHashMap;

type Positions = FxHashMap<Block, usize>;

impl<'m> Walk<'m> {
    /// Gives the op that ends the region, if that is known.
    pub fn follow_branches(&mut self, region: Region) -> Option<OpView<'m>> {
        let (module, blocks) = (self.module, self.module.blocks(region));
        let layout: Positions = blocks.iter().copied().zip(0..).collect();
        // In this order, what a block uses is defined before it, and stays the same until a branch goes back there.
        let order: Positions = Dominance::of(module, region).order.into_iter().zip(0..).collect();
        self.steps_left = self.steps_left.saturating_sub(blocks.len());
        let (mut block, mut open) = (*blocks.first()?, Vec::<(Block, Turn)>::new());
        while self.steps_left > 0 {
            let branch = self.block(block)?;
            if branch.successors().is_empty() {
                return Some(branch);
            }
            let Some(taken) = self.taken(branch) else {
                let mut reached = Vec::new();
                block = self.doubt_up_to_join(branch, blocks, &layout, &mut reached)?;
                // A turn that may have ended on the way stands only for itself.
                let earliest = reached.iter().map(|block| order.get(block)).min()?;
                while open.pop_if(|(head, _)| order.get(head) >= earliest).is_some() {}
                self.values.set_all(module.arguments(block), Vec::new());
                continue;
            };
            block = branch.successors()[taken];
            let (mut arguments, mut walks) = (self.values.all(&branch.passed_to(taken)), 0);
            while open.pop_if(|(head, _)| order.get(head) > order.get(&block)).is_some() {}
            if let Some((_, turn)) = open.pop_if(|(head, _)| *head == block) {
                let turns;
                walks = turn.earlier + 1;
                (turns, arguments) = self.end_turn(branch.id, turn, arguments, u64::MAX);
                if turns == u64::MAX {
                    return None;
                }
            }
            let goes_back = |other: &OpView| other.block().and_then(|from| order.get(&from)) >= order.get(&block);
            if let Some(back) = module.branches_to(block).find(goes_back) {
                let passed_back = back.passed_to(back.successors().iter().position(|&target| target == block)?);
                let turn = self.begin_turn(arguments, &passed_back, walks);
                arguments = turn.carried.clone();
                open.push((block, turn));
            }
            self.values.set_all(module.arguments(block), arguments);
        }
        self.doubt(module.op(module.region_owner(region)?), Cause::Limit);
        None
    }

    /// Which of its successors a branch goes to. An assertion is taken to hold.
    fn taken(&mut self, branch: OpView) -> Option<usize> {
        let aborts = |block| self.module.last_op(block).is_some_and(|end| end.is(llvm::UNREACHABLE));
        match *branch.successors() {
            _ if branch.control().is_none() => None,
            [_] => Some(0),
            [_, otherwise] if aborts(otherwise) => Some(0),
            [_, _] => Some(usize::from(self.rely_on(self.values.number(branch.operand(0).id))? == 0)),
            _ => None,
        }
    }

    /// Doubts the blocks after a branch up to the first that every way passes through, and gives that, if there is one.
    /// `reached` gains them all.
    fn doubt_up_to_join(
        &mut self,
        branch: OpView<'m>,
        blocks: &[Block],
        layout: &Positions,
        reached: &mut Vec<Block>,
    ) -> Option<Block> {
        let (mut pending, mut found, mut may_leave) = (Vec::new(), Positions::default(), false);
        let mut successors = branch.successors();
        loop {
            let new = successors.iter().filter(|&&block| found.insert(block, 0).is_none());
            pending.extend(new.filter_map(|block| layout.get(block).copied()));
            // Any order would be right. That of the text finds the nearest join in what passes make.
            let first = (0..pending.len()).min_by_key(|&index| pending[index])?;
            let block = blocks[pending.swap_remove(first)];
            reached.push(block);
            if pending.is_empty() && !may_leave {
                return Some(block);
            }
            self.values.set_all(self.module.arguments(block), Vec::new());
            self.module.ops_in(block).for_each(|op| _ = self.doubt(op, Cause::Control));
            successors = self.module.successors(block);
            may_leave |= successors.is_empty() && !self.module.last_op(block)?.is(llvm::UNREACHABLE);
        }
    }
}
