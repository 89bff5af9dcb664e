//! Splits a block in two, and joins two again.

use super::{Edge, Incoming, Point, Rewriter};
use crate::diagnostic::{Result, reason};
use crate::ir::{Block, Region};

impl Rewriter {
    /// Moves all the ops of a block to a new one after it, and leaves a branch to that.
    pub fn split_block(&mut self, block: Block) -> Result {
        let (region, rest) = (self.region_around(block)?, self.module.create_block());
        for other in self.module.take_blocks(region) {
            self.module.append_block(region, other);
            if other == block {
                self.module.append_block(region, rest);
            }
        }
        self.shift_ops(block, rest);
        let branch = self.at(Point { block, before: None }, |rw| rw.op("cf.br").build());
        self.module.set_successors(branch, &[rest]);
        Ok(())
    }

    /// If a block always goes on to one that nothing else leads to, it takes over that one's ops.
    pub fn join_successor(&mut self, block: Block) -> Result {
        let region = self.region_around(block)?;
        let branch = self.module.last_op(block).filter(|last| last.is("cf.br"));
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
        self.shift_ops(next, block);
        self.erase_block(next);
        Ok(())
    }

    fn region_around(&self, block: Block) -> Result<Region> {
        self.module.region_of(block).ok_or_else(|| reason!("its block is in no region"))
    }

    /// The ops run as they did, so none is logged as changed.
    fn shift_ops(&mut self, from: Block, to: Block) {
        for op in self.module.ops_in(from).map(|op| op.id).collect::<Vec<_>>() {
            self.module.detach(op);
            self.module.insert(op, to, None);
        }
    }
}
