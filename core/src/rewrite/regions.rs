//! Changes to the blocks and regions of ops that are already there.

use super::simplify::erase_blocks;
use super::{Change, Point, Rewriter};
use crate::dialects::cf;
use crate::ir::{Block, Op, Region, Type, Value};

impl Rewriter {
    /// Moves all the ops of a block to `point`, with `arguments` in place of the block's own.
    pub fn splice_block(&mut self, block: Block, arguments: &[Value], point: impl Into<Option<Point>>) {
        for (old, &new) in self.module.arguments(block).to_vec().into_iter().zip(arguments) {
            self.replace_all_uses(old, new);
        }
        let ops: Vec<_> = self.module.ops_in(block).map(|op| op.id).collect();
        self.at(point, |rw| ops.into_iter().for_each(|op| rw.move_here(op)));
    }

    /// Erases the terminator of a block, and gives what it handed on.
    pub fn take_terminator(&mut self, block: Block) -> Vec<Value> {
        let Some((last, values)) = self.module.last_op(block).map(|last| (last.id, last.operand_ids())) else {
            return Vec::new();
        };
        self.erase(last);
        values
    }

    /// Empties a region into a new one, for an op that is about to be built.
    pub fn move_region(&mut self, region: Region) -> Region {
        self.region_changed(region);
        let moved = self.module.create_region();
        self.module.take_blocks(region).into_iter().for_each(|block| self.module.append_block(moved, block));
        moved
    }

    /// Moves the blocks of `from` to stand right after `block`.
    pub fn move_blocks_after(&mut self, from: Region, block: Block) {
        [Some(from), self.module.region_of(block)].into_iter().flatten().for_each(|region| self.region_changed(region));
        let moved = self.module.take_blocks(from);
        self.module.insert_blocks_after(block, &moved);
    }

    /// Moves the blocks of `from` to the end of `to`.
    pub fn append_blocks(&mut self, from: Region, to: Region) {
        [from, to].into_iter().for_each(|region| self.region_changed(region));
        self.module.take_blocks(from).into_iter().for_each(|block| self.module.append_block(to, block));
    }

    /// Erases a block to which nothing branches.
    pub fn erase_block(&mut self, block: Block) {
        if let Some(region) = self.module.region_of(block) {
            self.region_changed(region);
            erase_blocks(self, region, &std::iter::once(block).collect());
        }
    }

    pub fn add_argument(&mut self, block: Block, ty: Type) -> Value {
        self.block_changed(block);
        self.module.add_argument(block, ty, self.loc())
    }

    /// Removes the arguments for which `remove` holds. They must be unused.
    pub fn remove_arguments(&mut self, block: Block, remove: impl Fn(Value) -> bool) {
        self.block_changed(block);
        self.module.remove_arguments(block, remove);
    }

    /// Makes these the arguments of the block. One that is taken from another block leaves that block unfit for use.
    pub fn set_arguments(&mut self, block: Block, arguments: &[Value]) {
        self.block_changed(block);
        self.module.set_arguments(block, arguments);
    }

    /// For a change to the blocks of a region, which is no event of the log.
    pub(super) fn region_changed(&mut self, region: Region) {
        self.module.region_owner(region).into_iter().for_each(|owner| self.log.note_change(owner));
    }

    fn block_changed(&mut self, block: Block) {
        self.module.block_owner(block).into_iter().for_each(|owner| self.log.record(owner, Change::Modified));
    }

    /// Builds a `cf.br`.
    pub fn jump(&mut self, to: Block, arguments: &[Value]) -> Op {
        let branch = self.op(cf::BR).operands(arguments).build();
        self.module.set_successors(branch, &[to]);
        branch
    }

    /// Builds a `cf.cond_br` that passes `arguments` to `then`, and nothing to `otherwise`.
    pub fn branch(&mut self, condition: Value, then: Block, arguments: &[Value], otherwise: Block) -> Op {
        let branch = self.op(cf::COND_BR).segments(&[&[condition], arguments, &[]]).build();
        self.module.set_successors(branch, &[then, otherwise]);
        branch
    }
}
