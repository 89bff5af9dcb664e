//! Regions that run once, whose ops can stand in their place; and buffers on the stack that need no scope of their own.

use super::replace_with_block;
use crate::diagnostic::{ensure, reason};
use crate::dialects::memref::{self, is_allocation_scope};
use crate::dialects::scf;
use crate::ir::{Effects, Op, OpView, Traits, ValueView};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(inline_executed, [scf::EXECUTE_REGION], "Puts the ops or the blocks of its region in its place."),
    rule!(
        inline_stack_scope,
        [memref::ALLOCA_SCOPE],
        "Puts its ops in its place, where that makes no buffer on the stack live longer."
    )
    .answers_to("AllocaScopeInliner"),
    rule!(
        hoist_from_stack_scope,
        [memref::ALLOCA_SCOPE],
        "Moves its buffers on the stack out to the next scope, where that ends when it does."
    )
    .answers_to("AllocaScopeHoister"),
];

fn inline_executed(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    ensure!(!view.flag("no_inline"), "it is marked no_inline");
    if let [only] = *view.module.blocks(view.regions()[0]) {
        return replace_with_block(rw, op, only, &[]);
    }
    let takes_blocks = view.parent().is_some_and(|parent| parent.is_function() || parent.is(scf::EXECUTE_REGION));
    ensure!(takes_blocks, "it has several blocks, for which the op around it has no room");
    rw.replace_by_its_blocks(op)
}

/// Whether nothing but a terminator runs after the op in its region.
fn is_last(op: OpView) -> bool {
    let blocks = op.block().and_then(|block| op.module.region_of(block)).map(|region| op.module.blocks(region).len());
    blocks == Some(1) && op.next().is_some_and(|next| next.has(Traits::TERMINATOR))
}

/// Whether an op within this one may put a buffer on the stack that no scope in between frees.
fn may_grow_stack(op: OpView) -> bool {
    op.children().any(|inner| {
        let is_unknown = inner.effects() == Effects::all();
        inner.is(memref::ALLOCA) || is_unknown || (!is_allocation_scope(inner) && may_grow_stack(inner))
    })
}

fn inline_stack_scope(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let ends_with_parent = is_last(view) && view.parent().is_some_and(is_allocation_scope);
    ensure!(ends_with_parent || !may_grow_stack(view), "it may put buffers on the stack, which would live longer");
    replace_with_block(rw, op, view.body(0)?, &[])
}

fn hoist_from_stack_scope(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let between = || view.ancestors().take_while(|&outer| !is_allocation_scope(outer));
    let outermost = between().last().ok_or_else(|| reason!("the op around it is a scope itself"))?;
    ensure!(is_last(view) && between().all(is_last), "other ops run before the next scope ends");
    let is_within = |value: ValueView| {
        let owner = value.block().and_then(|block| view.module.block_owner(block)).map(|owner| rw.view(owner));
        std::iter::successors(owner, |outer| outer.parent()).any(|outer| outer.id == outermost.id)
    };
    let mut hoisted = view.module.postorder(op);
    hoisted.retain(|&inner| rw.view(inner).is(memref::ALLOCA) && !rw.view(inner).operands().any(is_within));
    ensure!(!hoisted.is_empty(), "it has no buffer on the stack whose sizes are known outside");
    rw.at(rw.point_before(outermost.id), |rw| hoisted.into_iter().for_each(|buffer| rw.move_here(buffer)));
    Ok(())
}
