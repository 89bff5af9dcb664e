//! Which of its buffers an op reads and which it writes, for the passes that move or drop single loads and stores.

use crate::dialects::linalg::Structured;
use crate::dialects::memref;
use crate::ir::{Effects, OpView, Value};

/// Each buffer on which the op itself has that effect. `None` stands for memory that the op does not name.
pub fn affected(op: OpView, effect: Effects) -> Vec<Option<Value>> {
    if !op.effects().contains(effect) {
        return Vec::new();
    }
    let buffers = op.operands().enumerate().filter(|(_, operand)| operand.ty().is_memref());
    if op.effects().is_all() || buffers.clone().next().is_none() {
        return vec![None];
    }
    buffers.filter(|&(position, _)| on_operand(op, position).contains(effect)).map(|(_, it)| Some(it.id)).collect()
}

fn on_operand(op: OpView, position: usize) -> Effects {
    if op.is(memref::COPY) {
        return if position == 0 { Effects::READS } else { Effects::WRITES };
    }
    if Structured::of(op).is_none() {
        return op.effects();
    }
    let element = op.entry(0).and_then(|body| op.module.arguments(body).get(position));
    let mut effects = Effects::empty();
    effects.set(Effects::READS, element.is_none_or(|&element| op.module.value(element).is_used()));
    effects.set(Effects::WRITES, op.destinations().contains(&position));
    effects
}
