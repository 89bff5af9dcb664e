//! The plan without an analysis: each op that writes gets a new buffer, so no tensor's buffer ever changes.

use super::access::{Accesses, tensor_operands};
use super::planned::{Cause, Place, PlannedCopy};
use crate::diagnostic::{Result, reason};
use crate::dialects::Bufferize;
use crate::ir::Op;
use crate::passes::buffers::bufferize::interface::{how, refusal};
use crate::passes::buffers::bufferize::options::COPY_BEFORE_WRITE;

pub fn plan(accesses: &Accesses, root: Op) -> Result<Vec<PlannedCopy>> {
    let mut copies = Vec::new();
    for op in accesses.module.postorder(root).into_iter().map(|op| accesses.module.op(op)) {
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
