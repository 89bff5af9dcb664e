//! Splits a block in two, and joins two again.

use super::{Edge, Incoming, Point, Rewriter};
use crate::diagnostic::{Result, reason};
use crate::dialects::cf;
use crate::ir::{Block, Op, Region, Sender};

impl Rewriter {
    /// Moves all the ops of a block to a new one after it, and leaves a branch to that.
    pub fn split_block(&mut self, block: Block) {
        let rest = self.split_off(block, self.point_at_start(block).before);
        self.at(Point { block, before: None }, |rw| rw.jump(rest, &[]));
    }

    /// Moves the ops of a block, from `first` on, to a new block after it. The old one is left without a terminator.
    pub fn split_off(&mut self, block: Block, first: Option<Op>) -> Block {
        self.module.region_of(block).into_iter().for_each(|region| self.region_changed(region));
        let rest = self.module.create_block();
        self.module.insert_blocks_after(block, &[rest]);
        self.shift_ops(first, rest);
        rest
    }

    /// Puts the blocks of an op's only region in its place. Those that yield go on to what followed the op.
    pub fn replace_by_its_blocks(&mut self, op: Op) -> Result {
        let view = self.view(op);
        let start = view.block().ok_or_else(|| reason!("it is in no block"))?;
        let (entry, region, types) =
            (view.body(0)?, view.regions()[0], view.result_types().cloned().collect::<Vec<_>>());
        let exits: Vec<_> = view.all_senders(Sender::End(0)).iter().filter_map(|last| last.block()).collect();
        let rest = self.split_off(start, view.next().map(|next| next.id));
        self.at(Point { block: start, before: None }, |rw| rw.jump(entry, &[]));
        for block in exits {
            let yielded = self.take_terminator(block);
            self.at(Point { block, before: None }, |rw| rw.jump(rest, &yielded));
        }
        self.move_blocks_after(region, start);
        let results: Vec<_> = types.into_iter().map(|ty| self.add_argument(rest, ty)).collect();
        self.replace(op, &results)
    }

    /// If a block always goes on to one that nothing else leads to, it takes over that one's ops.
    pub fn join_successor(&mut self, block: Block) -> Result {
        let region = self.region_around(block)?;
        let branch = self.module.last_op(block).filter(|last| last.is(cf::BR));
        let Some((edge, next)) = branch.into_iter().flat_map(Edge::all_from).next() else { return Ok(()) };
        if next == block || Incoming::of(&self.module, region).to(next).len() > 1 {
            return Ok(());
        }
        for (argument, value) in
            self.module.arguments(next).to_vec().into_iter().zip(self.view(edge.branch).operand_ids())
        {
            self.replace_all_uses(argument, value);
        }
        self.erase(edge.branch);
        self.shift_ops(self.point_at_start(next).before, block);
        self.erase_block(next);
        Ok(())
    }

    fn region_around(&self, block: Block) -> Result<Region> {
        self.module.region_of(block).ok_or_else(|| reason!("its block is in no region"))
    }

    /// Moves `first` and the ops after it. They run as they did, so none is logged as changed.
    fn shift_ops(&mut self, first: Option<Op>, to: Block) {
        let ops = std::iter::successors(first, |&op| self.view(op).next().map(|next| next.id));
        for op in ops.collect::<Vec<_>>() {
            self.module.detach(op);
            self.module.insert(op, to, None);
        }
    }
}
