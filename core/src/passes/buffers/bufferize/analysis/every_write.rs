//! The plan without an analysis: each op that writes gets a new buffer, so no tensor's buffer ever changes.

use super::access::{Accesses, tensor_operands};
use super::planned::{Cause, Place, PlannedCopy};
use crate::diagnostic::{Result, reason};
use crate::dialects::{Bufferize, memref};
use crate::ir::{Effects, Op, OpView};
use crate::passes::buffers::aliases::Aliases;
use crate::passes::buffers::bufferize::interface::{how, refusal};
use crate::passes::buffers::bufferize::options::COPY_BEFORE_WRITE;
use std::cell::LazyCell;

pub fn plan(accesses: &Accesses, root: Op) -> Result<Vec<PlannedCopy>> {
    let (mut copies, aliases) = (Vec::new(), LazyCell::new(|| Aliases::within(accesses.module.op(root))));
    for op in accesses.module.postorder(root).into_iter().map(|op| accesses.module.op(op)) {
        // An earlier, partial bufferization leaves these without saying that they are only read.
        if how(op) == Bufferize::ToBuffer && is_only_read(op, &aliases) {
            continue;
        }
        for operand in tensor_operands(op).filter(|_| !accesses.is_opaque(op)) {
            let writes = accesses.writes(operand);
            let is_pinned = matches!(how(op), Bufferize::Materialize | Bufferize::ToBuffer)
                || accesses.value(operand).ty().rank().is_none();
            if how(op) == Bufferize::GlobalStore || (writes && is_pinned) {
                let reason = reason!("it writes to a buffer that no copy can stand for");
                return Err(refusal(op, reason.help(format!("leave out the option {COPY_BEFORE_WRITE}"))));
            }
            if writes {
                let keeps_elements = accesses.reads(operand);
                copies.push(PlannedCopy { place: Place::Before(operand), cause: Cause::EveryWrite, keeps_elements });
            }
        }
    }
    Ok(copies)
}

/// Whether nothing changes or frees the buffer that the op gives, through any view of it.
fn is_only_read(op: OpView, aliases: &Aliases) -> bool {
    let module = op.module;
    let mut uses = aliases.of(op.result(0).id).into_iter().flat_map(|alias| module.uses(alias));
    uses.all(|used| {
        let (user, position) = module.user(used);
        let user = module.op(user);
        let targets = if user.is(memref::COPY) { 1..2 } else { user.destinations() };
        let is_source = !targets.is_empty() && !targets.contains(&position);
        is_source || !user.effects().intersects(Effects::WRITES | Effects::FREES)
    })
}
