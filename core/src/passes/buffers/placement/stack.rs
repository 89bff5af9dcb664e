//! `promote-buffers-to-stack`: small buffers that stay within their function need no heap.

use super::{allocations, is_freed};
use crate::diagnostic::Result;
use crate::dialects::memref;
use crate::ir::{Control, Op, OpView, Value, element_count};
use crate::known_faults::STACK_BUFFER_ESCAPES;
use crate::passes::buffers::aliases::Aliases;
use crate::passes::{OptionKind, Pass, PassOption, Scope};
use crate::rewrite::{Rewriter, Rule, Rules, Settings};

const MOST_BYTES: &str = "max-alloc-size-in-bytes";
const MOST_AXES: &str = "max-rank-of-allocated-memref";

pub static PASS: Pass = Pass {
    name: "promote-buffers-to-stack",
    title: "PromoteBuffersToStackPass",
    doc: "Puts small buffers on the stack, unless they are freed or outlive their function.",
    scope: Scope::Function,
    options: &[
        PassOption::new(MOST_BYTES, OptionKind::Integer, "1024", "The size up to which a static buffer is small."),
        PassOption::new(
            MOST_AXES,
            OptionKind::Integer,
            "1",
            "The rank up to which a buffer is small if each dynamic size is the rank of another buffer.",
        ),
    ],
    lowers: false,
    rules: &[&[PROMOTE]],
    run,
};

const PROMOTE: Rule = Rule::step("promote_to_stack", "Turns the memref.alloc of a small buffer into a memref.alloca.");

fn run(rw: &mut Rewriter, function: Op, _: &Rules) -> Result {
    let aliases = Aliases::within(rw.view(function));
    for op in allocations(rw.view(function)) {
        let view = rw.view(op);
        let is_freed_directly = view.result(0).users().any(|user| user.is(memref::DEALLOC));
        if !view.is(memref::ALLOC) || is_freed_directly || !is_small(view, &rw.settings) {
            continue;
        }
        let aliases = aliases.of(view.result(0).id);
        let Some(scope) = enclosing_scope(view, &aliases) else { continue };
        let is_innermost =
            view.ancestors().find(|&op| memref::is_allocation_scope(op)).is_some_and(|op| op.id == scope);
        let is_sound = is_innermost && !is_freed(view, &aliases) && !is_stored(view, &aliases);
        rw.working_on(op, &PROMOTE, |rw| {
            if is_sound || rw.reproduce(&STACK_BUFFER_ESCAPES) { promote(rw, op) } else { Ok(()) }
        })?;
    }
    Ok(())
}

fn promote(rw: &mut Rewriter, op: Op) -> Result {
    let view = rw.view(op);
    let (operands, attrs, ty) = (view.operand_ids(), view.attrs().clone(), view.result(0).ty().clone());
    let buffer = rw.op(memref::ALLOCA).operands(&operands).attrs(&attrs).result(&ty).value();
    rw.replace(op, &[buffer])
}

fn is_small(allocation: OpView, settings: &Settings) -> bool {
    let ty = allocation.result(0).ty();
    let Some(shape) = ty.static_shape() else {
        let has_few_axes = ty.rank().is_some_and(|rank| rank as i64 <= settings.integer(MOST_AXES));
        return has_few_axes && allocation.operands().all(|size| size.defined_by(memref::RANK).is_some());
    };
    let bits = element_count(shape).zip(memref::element_bits(ty.element())).and_then(|(n, bits)| n.checked_mul(bits));
    bits.is_some_and(|bits| bits <= settings.integer(MOST_BYTES).saturating_mul(8))
}

/// The nearest op around the allocation that frees its stack when it ends, and that the buffer does not leave.
/// There is none if a loop lies between, whose every round would take more of the stack.
fn enclosing_scope(allocation: OpView, aliases: &[Value]) -> Option<Op> {
    let leaves = |scope: OpView| {
        let mut users = aliases.iter().flat_map(|&alias| allocation.module.value(alias).users());
        users.any(|user| {
            matches!(user.control(), Some(Control::Return | Control::Yield))
                && user.parent().is_some_and(|parent| parent.id == scope.id)
        })
    };
    for outer in allocation.ancestors() {
        if memref::is_allocation_scope(outer) && !leaves(outer) {
            return Some(outer.id);
        }
        if !outer.is_conditional() {
            break;
        }
    }
    None
}

/// Whether one of the buffers becomes an element of another, where nothing follows it.
fn is_stored(allocation: OpView, aliases: &[Value]) -> bool {
    aliases.iter().any(|&alias| {
        allocation.module.value(alias).users().any(|user| user.is(memref::STORE) && user.operand(0).id == alias)
    })
}
