//! For the rules that turn an op into several blocks.

use crate::diagnostic::{Code, Result, reason};
use crate::dialects::scf;
use crate::ir::{Block, Op, OpView, Region, Value};
use crate::passes::build::llvm;
use crate::rewrite::{Point, Rewriter};

/// The region that the op stands in, if that may have more than one block.
pub fn ensure_room(op: OpView) -> Result<Region> {
    let Some(holder) = op.holder_of_one_block() else {
        return op.block().and_then(|block| op.module.region_of(block)).ok_or_else(|| reason!("it is in no region"));
    };
    let reason = reason!("it would become several blocks, but the '{}' around it can hold only one", holder.name());
    Err(if scf::DIALECT.has(holder) { reason.coded(Code::PassOrder).run_first("convert-scf-to-cf") } else { reason })
}

pub fn jump(rw: &mut Rewriter, to: Block, arguments: &[Value]) -> Op {
    rw.op(llvm::BR).operands(arguments).successors(&[to]).build()
}

pub fn end_with_jump(rw: &mut Rewriter, block: Block, to: Block, arguments: &[Value]) {
    rw.at(Point { block, before: None }, |rw| jump(rw, to, arguments));
}
