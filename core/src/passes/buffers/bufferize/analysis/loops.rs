//! The copies that loops need. The analysis takes a loop's arguments and results to share a buffer with nothing but
//! their own init, so any other buffer is copied before it is handed on.

use super::access::{Operand, Relation, arguments, yielded};
use super::order::is_in_block;
use super::{Analysis, Cause, Place, PlannedCopy};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::Bufferize;
use crate::ir::{Def, OpView, Value};
use crate::passes::buffers::bufferize::interface::how;
use crate::passes::buffers::bufferize::options::{LOOP_ALLOCS, PASS_NAME};

impl Analysis<'_, '_> {
    pub(super) fn plan_loop(&self, op: OpView, may_allocate: bool, copies: &mut Vec<PlannedCopy>) -> Result {
        for region in 0..op.regions().len() {
            let handed_on: Vec<_> = (0..).map_while(|position| yielded(op, region, position)).collect();
            for (position, &operand) in handed_on.iter().enumerate() {
                let value = self.accesses.value(operand);
                if !value.ty().is_tensor() {
                    continue;
                }
                if !may_allocate && !self.accesses.hands_back(op, region, position) {
                    let (name, span) = (op.name(), op.module.op(operand.op).span());
                    return Err(reason!(
                        "'{name}' cannot be bufferized: its value {position} moves to another buffer in each round"
                    )
                    .help(format!("give {} the option {LOOP_ALLOCS}", PASS_NAME))
                    .at(span));
                }
                if let Some(cause) = self.cause_to_copy(op, region, position, &handed_on) {
                    ensure!(
                        value.ty().rank().is_some(),
                        "it needs a copy of its value {position}, but that is unranked"
                    );
                    copies.push(PlannedCopy { place: Place::Before(operand), cause, keeps_elements: true });
                }
            }
        }
        Ok(())
    }

    fn cause_to_copy(&self, op: OpView, region: usize, position: usize, handed_on: &[Operand]) -> Option<Cause> {
        let value = self.accesses.value(handed_on[position]).id;
        let is_own = || self.stays_in_region(op, region, position, value);
        let is_foreign = match how(op) == Bufferize::For {
            true => !is_own(),
            false => region == 0 && self.accesses.loop_relation(op, position) != Relation::Same,
        };
        if is_foreign {
            return Some(Cause::CarriedByLoop);
        }
        if self.accesses.hands_back(op, region, position) {
            return None;
        }
        // What is left goes to the first region uncopied, which is wrong if that writes to it under any name.
        let (first, phase) = (op.entry(0)?, self.order.phase(op));
        let is_written = |value: &Value| {
            let writes = self.sharing.group(*value).map(|group| group.writes.during(phase..=phase));
            writes.into_iter().flatten().any(|write| is_in_block(op.module.op(write.op), first))
        };
        let receiver_is_written = |at| arguments(op, 0).get(at + op.counters()).is_some_and(is_written);
        let mut twins = (0..handed_on.len())
            .filter(|&at| at != position && self.sharing.may_share(self.accesses.value(handed_on[at]).id, value));
        let is_unsafe = twins.any(|at| receiver_is_written(at) || receiver_is_written(position))
            || (!is_own() && (receiver_is_written(position) || is_written(&value)));
        is_unsafe.then_some(Cause::SharedAcrossRounds)
    }

    /// Whether a value shares its buffer only with what the region makes or was given: in an `scf.for`, at that
    /// position.
    fn stays_in_region(&self, op: OpView, region: usize, position: usize, value: Value) -> bool {
        let (Some(body), Some(group)) = (op.entry(region), self.sharing.group(value)) else { return true };
        let is_inside = |inner| is_in_block(op.module.op(inner), body);
        group.members.iter().all(|&member| match op.module.value(member).def() {
            Def::Argument(block, index) if block == body => {
                how(op) != Bufferize::For || index as usize == position + op.counters()
            }
            Def::Argument(block, _) => op.module.block_owner(block).is_some_and(is_inside),
            Def::Result(maker, _) => is_inside(maker),
            Def::Pending => true,
        })
    }
}
