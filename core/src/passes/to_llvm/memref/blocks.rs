//! For the rules that turn an op into several blocks.

use crate::diagnostic::{Code, Result, reason};
use crate::dialects::scf;
use crate::ir::{Block, OpView, Traits, Type, Value};
use crate::passes::build::llvm;
use crate::rewrite::{Point, Rewriter};

/// The op's block, if its region may have more than one.
pub fn ensure_room(op: OpView) -> Result<Block> {
    let Some(holder) = op.parent().filter(|holder| holder.has(Traits::SINGLE_BLOCK)) else {
        return op.block().ok_or_else(|| reason!("it is in no block"));
    };
    let reason = reason!("it would become several blocks, but the '{}' around it can hold only one", holder.name());
    Err(if scf::DIALECT.has(holder) { reason.coded(Code::PassOrder).run_first("convert-scf-to-cf") } else { reason })
}

/// A new empty block, and its arguments.
pub fn insert_after(rw: &mut Rewriter, block: Block, arguments: &[Type]) -> (Block, Vec<Value>) {
    let new = rw.split_off(block, None);
    (new, arguments.iter().map(|ty| rw.add_argument(new, ty.clone())).collect())
}

pub fn end_with_jump(rw: &mut Rewriter, block: Block, to: Block, arguments: &[Value]) {
    rw.at(Point { block, before: None }, |rw| rw.op(llvm::BR).operands(arguments).successors(&[to]).build());
}
