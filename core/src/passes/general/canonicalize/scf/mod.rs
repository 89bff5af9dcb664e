//! Simplifies the conditionals and loops of scf.

pub mod conditional;
pub mod flow;
pub mod loops;
pub mod parallel;
pub mod regions;

use crate::diagnostic::{Result, reason};
use crate::ir::{Block, Op, OpView, Type, Value, ValueView};
use crate::rewrite::{Rewriter, Rewritten};

fn terminator(op: OpView<'_>, region: usize) -> Result<OpView<'_>> {
    op.module.last_op(op.body(region)?).ok_or_else(|| reason!("its region {region} has no terminator"))
}

/// Whether a region is absent, or has nothing but its terminator.
fn is_idle(op: OpView, region: usize) -> bool {
    terminator(op, region).map_or(true, |last| last.previous().is_none())
}

fn is_within(op: OpView, block: Block) -> bool {
    std::iter::once(op).chain(op.ancestors()).any(|op| op.block() == Some(block))
}

/// Whether a value that a region of `op` can see is defined in that region.
fn is_local(value: ValueView, op: Op) -> bool {
    value.block().and_then(|block| value.module.block_owner(block)) == Some(op)
}

fn types_of(rw: &Rewriter, values: &[Value]) -> Vec<Type> {
    values.iter().map(|&value| rw.type_of(value)).collect()
}

/// Builds an op like `op` but for its result types, and moves the regions over. The caller replaces `op`.
fn with_results(rw: &mut Rewriter, op: Op, types: &[Type]) -> Op {
    let view = rw.view(op);
    let (opcode, operands, attrs) = (view.opcode(), view.operand_ids(), view.attrs().clone());
    let regions: Vec<_> = view.regions().to_vec().into_iter().map(|region| rw.move_region(region)).collect();
    let new = rw.op(opcode).operands(&operands).attrs(&attrs).results(types);
    regions.into_iter().fold(new, |new, region| new.region(region)).build()
}

/// Puts the ops of one of its blocks in the place of `op`.
fn replace_with_block(rw: &mut Rewriter, op: Op, block: Block, arguments: &[Value]) -> Rewritten {
    let last = rw.module().last_op(block).ok_or_else(|| reason!("its block has no terminator"))?.id;
    rw.splice_block(block, arguments, rw.point_before(op));
    rw.replace(op, &rw.view(last).operand_ids())?;
    rw.erase(last);
    Ok(())
}

/// Makes the users of `old` use `new`, and says whether there were any.
fn forward(rw: &mut Rewriter, old: Value, new: impl FnOnce(&mut Rewriter) -> Value) -> bool {
    let is_used = rw.value(old).is_used();
    if is_used {
        let new = new(rw);
        rw.replace_all_uses(old, new);
    }
    is_used
}
