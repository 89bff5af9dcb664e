//! Gives a tensor of its own to each operand that may not work in place.

use super::analysis::{Cause, Place, PlannedCopy};
use super::sizes;
use crate::diagnostic::Result;
use crate::dialects::{bufferization, tensor};
use crate::ir::{Op, Opcode, Value};
use crate::rewrite::Rewriter;
use rustc_hash::FxHashMap;

/// Stands for a copy of its operand until the tensors become buffers.
pub const COPY: Opcode = bufferization::ALLOC_TENSOR;

/// The rule for each op that stands for a new buffer, so that the log says why the buffer is there.
pub type Reasons = FxHashMap<Op, &'static str>;

fn rule(copy: PlannedCopy) -> &'static str {
    match (copy.cause, copy.keeps_elements) {
        (Cause::ReadLater, true) => "copy_still_needed",
        (Cause::ReadInNextRound, true) => "copy_for_next_round",
        (Cause::ReadOnly, true) => "copy_read_only",
        (Cause::ReadLater | Cause::ReadInNextRound, false) => "avoid_buffer_in_use",
        (Cause::ReadOnly, false) => "avoid_read_only",
        (Cause::CarriedByLoop | Cause::SharedAcrossRounds, _) => "copy_carried",
        (Cause::GlobalChanges, _) => "copy_global",
    }
}

pub fn copy_of(rw: &mut Rewriter, tensor: Value) -> Value {
    let ty = rw.type_of(tensor);
    rw.op(COPY).operands(&[tensor]).result(&ty).value()
}

pub fn insert(rw: &mut Rewriter, copies: &[PlannedCopy]) -> Result<Reasons> {
    let mut reasons = Reasons::default();
    for &copy in copies {
        let (op, old) = match copy.place {
            Place::Before(operand) => (operand.op, rw.view(operand.op).operand(operand.index).id),
            Place::After(op) => (op, rw.view(op).result(0).id),
        };
        rw.working_on(op, rule(copy), |rw| {
            let point = if copy.place == Place::After(op) { rw.point_after(old) } else { rw.point_before(op) };
            let new =
                rw.at(point, |rw| if copy.keeps_elements { copy_of(rw, old) } else { sizes::empty_like(rw, old) });
            let maker = rw.value(new).defining_op().map(|maker| maker.id);
            reasons.extend(maker.map(|maker| (maker, rule(copy))));
            match copy.place {
                Place::Before(operand) => rw.set_operand(op, operand.index, new),
                Place::After(_) => {
                    rw.replace_uses_where(old, new, |user| Some(user.id) != maker && !user.is(tensor::DIM))
                }
            }
            Ok(())
        })?;
    }
    Ok(reasons)
}
