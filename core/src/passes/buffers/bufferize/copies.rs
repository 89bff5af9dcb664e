//! Gives a tensor of its own to each operand that may not work in place.

use super::analysis::{Cause, Place, PlannedCopy};
use super::sizes;
use crate::diagnostic::Result;
use crate::dialects::{bufferization, tensor};
use crate::ir::{Op, Value};
use crate::rewrite::{Rewriter, Rule};
use rustc_hash::FxHashMap;

const COPY_STILL_NEEDED: Rule = Rule::step(
    "copy_still_needed",
    "Copies a tensor, since its buffer would be overwritten while its old elements are still needed.",
);
const COPY_FOR_NEXT_ROUND: Rule = Rule::step(
    "copy_for_next_round",
    "Copies a tensor, since its buffer would be overwritten before the loop's next round reads it.",
);
const COPY_READ_ONLY: Rule = Rule::step(
    "copy_read_only",
    "Copies a tensor that would be overwritten, since it is a constant, a global or the caller's own.",
);
const AVOID_BUFFER_IN_USE: Rule = Rule::step(
    "avoid_buffer_in_use",
    "Takes a new buffer, since the old one holds a value that is still needed; nothing need be copied.",
);
const AVOID_READ_ONLY: Rule =
    Rule::step("avoid_read_only", "Takes a new buffer, since the old one may only be read; nothing need be copied.");
const COPY_CARRIED: Rule = Rule::step(
    "copy_carried",
    "Copies what a loop hands on, since it may lie in a buffer that something else uses too.",
);
const COPY_GLOBAL: Rule = Rule::step(
    "copy_global",
    "Copies a loaded variable, since a store may change it while the loaded value is still needed.",
);
const BUFFER_FOR_EVERY_WRITE: Rule = Rule::step(
    "buffer_for_every_write",
    "Takes a new buffer as copy-before-write asks, and copies the old one into it if the op reads that.",
);

pub const STEPS: &[Rule] = &[
    COPY_STILL_NEEDED,
    COPY_FOR_NEXT_ROUND,
    COPY_READ_ONLY,
    AVOID_BUFFER_IN_USE,
    AVOID_READ_ONLY,
    COPY_CARRIED,
    COPY_GLOBAL,
    BUFFER_FOR_EVERY_WRITE,
];

/// The rule for each op that stands for a new buffer, so that the log says why the buffer is there.
pub type Reasons = FxHashMap<Op, &'static Rule>;

fn rule(copy: PlannedCopy) -> &'static Rule {
    match (copy.cause, copy.keeps_elements) {
        (Cause::ReadLater, true) => &COPY_STILL_NEEDED,
        (Cause::ReadInNextRound, true) => &COPY_FOR_NEXT_ROUND,
        (Cause::ReadOnly, true) => &COPY_READ_ONLY,
        (Cause::ReadLater | Cause::ReadInNextRound, false) => &AVOID_BUFFER_IN_USE,
        (Cause::ReadOnly, false) => &AVOID_READ_ONLY,
        (Cause::CarriedByLoop | Cause::SharedAcrossRounds, _) => &COPY_CARRIED,
        (Cause::GlobalChanges, _) => &COPY_GLOBAL,
        (Cause::EveryWrite, _) => &BUFFER_FOR_EVERY_WRITE,
    }
}

pub fn copy_of(rw: &mut Rewriter, tensor: Value) -> Value {
    let ty = rw.type_of(tensor);
    rw.op(bufferization::ALLOC_TENSOR).segments(&[&[], &[tensor], &[]]).result(&ty).value()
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
