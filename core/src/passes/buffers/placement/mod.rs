//! The passes that change where a buffer is allocated: earlier, outside a loop, or on the stack.

mod block_tree;
pub mod hoist;
pub mod stack;

use crate::dialects::memref;
use crate::ir::{Effects, Op, OpView, Value};

/// The allocations within a function that these passes look at. As in MLIR, one that several ops free is left alone.
fn allocations(function: OpView) -> Vec<Op> {
    let mut ops = function.module.postorder(function.id);
    ops.retain(|&op| {
        let op = function.module.op(op);
        memref::is_allocation(op) && op.result(0).users().filter(|user| user.is(memref::DEALLOC)).count() < 2
    });
    ops
}

/// Whether some op frees one of these buffers. A call may do anything, but by convention frees no argument.
fn is_freed(allocation: OpView, aliases: &[Value]) -> bool {
    let frees = |user: OpView| user.effects().contains(Effects::FREES) && !user.effects().is_all();
    aliases.iter().any(|&alias| allocation.module.value(alias).users().any(frees))
}
