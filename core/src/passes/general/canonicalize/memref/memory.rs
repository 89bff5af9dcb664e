//! Allocations that get static sizes, and allocations and copies that do nothing.

use crate::diagnostic::ensure;
use crate::dialects::memref;
use crate::dialects::shaped::shape_of;
use crate::ir::{Op, OpView};
use crate::passes::build::Extent;
use crate::passes::general::canonicalize::tensor::{nothing_to_learn, replace_through_casts, settled};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(constant_buffer_sizes, [memref::ALLOC, memref::ALLOCA], "Moves sizes that are constants into the type.")
        .answers_to("SimplifyAllocConst"),
    rule!(
        erase_unread_buffer,
        [memref::ALLOC, memref::ALLOCA],
        "Erases a buffer that is only stored to and freed, with those ops."
    )
    .answers_to("SimplifyDeadAlloc"),
    rule!(erase_idle_copy, [memref::COPY], "Erases a copy of no elements, or of a buffer onto itself."),
];

fn constant_buffer_sizes(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let given = Extent::join(shape_of(view.result(0)), view.slot("dynamicSizes"));
    let (shape, dynamic) = Extent::split(&given.into_iter().map(|size| settled(rw, size, 0)).collect::<Vec<_>>());
    if shape == shape_of(view.result(0)) {
        return Err(nothing_to_learn());
    }
    let symbols: Vec<_> = view.slot("symbolOperands").map(|symbol| symbol.id).collect();
    let (ty, attrs) = (view.result(0).ty().with_shape(&shape), view.attrs().clone());
    let buffer = rw.op(view.opcode()).attrs(&attrs).segments(&[&dynamic, &symbols]).result(&ty).value();
    replace_through_casts(rw, op, &[buffer])
}

fn erase_unread_buffer(rw: &mut Rewriter, op: Op) -> Rewritten {
    let buffer = rw.view(op).result(0);
    let reads_nothing =
        |user: OpView| user.is(memref::DEALLOC) || (user.is(memref::STORE) && user.operand(0).id != buffer.id);
    ensure!(buffer.users().all(reads_nothing), "its buffer may be read");
    let users: Vec<_> = buffer.users().map(|user| user.id).collect();
    users.into_iter().chain([op]).for_each(|op| rw.erase(op));
    Ok(())
}

fn erase_idle_copy(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let is_empty = view.operands().any(|buffer| shape_of(buffer).contains(&0));
    ensure!(is_empty || view.operand(0).id == view.operand(1).id, "it may move elements");
    rw.erase(op);
    Ok(())
}
