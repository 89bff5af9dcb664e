//! `optimize-allocation-liveness`: frees each buffer right after its last use, so that fewer exist at once.

use crate::diagnostic::Result;
use crate::dialects::{builtin, memref};
use crate::ir::{Op, OpView, Traits, Value, ValueView};
use crate::known_faults::FREED_WHILE_HELD;
use crate::passes::buffers::aliases::{Aliases, frees, is_allocated};
use crate::passes::build::arith;
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};
use rustc_hash::FxHashMap;

pub static PASS: Pass = Pass {
    name: "optimize-allocation-liveness",
    title: "OptimizeAllocationLivenessPass",
    doc: "Moves each memref.dealloc up to the last use of its buffer, which lowers the peak of memory.",
    scope: Scope::Function,
    options: &[],
    lowers: false,
    rules: &[&[FREE_AFTER_LAST_USE]],
    run,
};

const FREE_AFTER_LAST_USE: Rule = Rule::step(
    "free_after_last_use",
    "Moves the one deallocation of a buffer to just after the last op of its block that uses it or a view of it.",
);

fn run(rw: &mut Rewriter, function: Op, _: &Rules) -> Result {
    let (aliases, ops) = (Aliases::within(rw.view(function)), rw.module().postorder(function));
    // Only deallocations move, and no buffer's last use is that of another allocation.
    let positions: FxHashMap<_, _> = ops.iter().copied().zip(0usize..).collect();
    for allocation in ops {
        let buffer = rw.view(allocation).result(0);
        let Some(dealloc) = dealloc_beside(buffer) else { continue };
        let views = aliases.of(buffer.id);
        let users = views.iter().flat_map(|&view| rw.value(view).users()).filter(|user| user.id != dealloc.id);
        let in_block =
            users.map(|user| std::iter::once(user).chain(user.ancestors()).find(|op| op.block() == dealloc.block()));
        // A user in another block, or one that ends this block, leaves no place that is after all uses.
        let Some(in_block) = in_block.collect::<Option<Vec<_>>>() else { continue };
        let last = in_block.into_iter().max_by_key(|user| positions.get(&user.id));
        let next = last.filter(|last| !last.has(Traits::TERMINATOR)).and_then(OpView::next);
        let Some(next) = next.map(|next| next.id).filter(|&next| next != dealloc.id) else { continue };
        let (dealloc, is_held) = (dealloc.id, views.iter().any(|&view| is_held_out_of_sight(rw, view)));
        rw.working_on(dealloc, &FREE_AFTER_LAST_USE, |rw| {
            if !is_held || rw.reproduce(&FREED_WHILE_HELD) {
                rw.at(rw.point_before(next), |rw| rw.move_here(dealloc));
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// The only op that frees an allocation, if that is in its block.
fn dealloc_beside(buffer: ValueView) -> Option<OpView> {
    let mut deallocs = is_allocated(buffer).then(|| buffer.users().filter(|&user| frees(user)))?;
    let only = deallocs.next().filter(|_| deallocs.next().is_none())?;
    (only.is(memref::DEALLOC) && only.block() == buffer.block()).then_some(only)
}

/// Whether the memory may be reached through something that is no view: a stored buffer, a cast, or its address.
fn is_held_out_of_sight(rw: &Rewriter, buffer: Value) -> bool {
    rw.value(buffer).users().any(|user| match user.opcode() {
        memref::STORE => user.operand(0).id == buffer,
        memref::EXTRACT_ALIGNED_POINTER_AS_INDEX => {
            user.result(0).users().any(|user| user.is(arith::INDEX_CAST) || user.is(arith::INDEX_CASTUI))
        }
        opcode => opcode == builtin::UNREALIZED_CONVERSION_CAST,
    })
}
