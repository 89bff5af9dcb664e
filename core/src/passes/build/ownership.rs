//! Builds `bufferization.dealloc`, and the conditions and conditionals that go with it.

use super::arith;
use crate::diagnostic::Result;
use crate::dialects::{bufferization, scf};
use crate::ir::{Attr, Op, OpView, Type, Value};
use crate::rewrite::Rewriter;

/// A buffer, and the condition on which it is to be freed.
#[derive(Clone, Copy, PartialEq)]
pub struct Owned {
    pub buffer: Value,
    pub condition: Value,
}

/// The operands of a `bufferization.dealloc`.
pub struct Dealloc {
    pub owned: Vec<Owned>,
    pub retained: Vec<Value>,
}

impl Dealloc {
    pub fn of(op: OpView) -> Self {
        let pairs = op.slot("memrefs").zip(op.slot("conditions"));
        Self {
            owned: pairs.map(|(buffer, condition)| Owned { buffer: buffer.id, condition: condition.id }).collect(),
            retained: op.slot("retained").map(|buffer| buffer.id).collect(),
        }
    }
}

/// Gives for each retained buffer whether it is owned afterwards.
pub fn dealloc(rw: &mut Rewriter, owned: &[Owned], retained: &[Value]) -> Vec<Value> {
    let (buffers, conditions): (Vec<_>, Vec<_>) = owned.iter().map(|it| (it.buffer, it.condition)).unzip();
    let results = vec![Type::I1; retained.len()];
    rw.op(bufferization::DEALLOC).segments(&[&buffers, &conditions, retained]).results(&results).values()
}

/// Changes what a `bufferization.dealloc` frees.
pub fn set_owned(rw: &mut Rewriter, op: Op, owned: &[Owned]) {
    let (buffers, conditions): (Vec<_>, Vec<_>) = owned.iter().map(|it| (it.buffer, it.condition)).unzip();
    let retained = Dealloc::of(rw.view(op)).retained;
    set_slots(rw, op, &[&buffers, &conditions, &retained]);
}

/// Changes the operands of an op with several slots of free length.
pub fn set_slots(rw: &mut Rewriter, op: Op, slots: &[&[Value]]) {
    rw.set_operands(op, &slots.concat());
    let sizes: Vec<_> = slots.iter().map(|slot| slot.len() as i64).collect();
    rw.set_attr(op, crate::ir::SEGMENT_SIZES, Attr::i32s(&sizes));
}

pub fn truth(rw: &mut Rewriter, value: bool) -> Value {
    arith::constant(rw, Attr::bool(value))
}

/// An `scf.if` without results or an `else`.
pub fn when(rw: &mut Rewriter, condition: Value, then: impl FnOnce(&mut Rewriter)) -> Result {
    let then = rw.region(&[], |rw, _| {
        then(rw);
        rw.op(scf::YIELD).build();
        Ok(())
    })?;
    let otherwise = rw.empty_region();
    rw.op(scf::IF).operands(&[condition]).region(then).region(otherwise).build();
    Ok(())
}

/// An `scf.if` with one result of that type.
pub fn either(
    rw: &mut Rewriter,
    condition: Value,
    ty: &Type,
    then: impl FnOnce(&mut Rewriter) -> Value,
    otherwise: impl FnOnce(&mut Rewriter) -> Value,
) -> Result<Value> {
    let end = |value, rw: &mut Rewriter| {
        rw.op(scf::YIELD).operands(&[value]).build();
        Ok(())
    };
    let then = rw.region(&[], |rw, _| end(then(rw), rw))?;
    let otherwise = rw.region(&[], |rw, _| end(otherwise(rw), rw))?;
    Ok(rw.op(scf::IF).operands(&[condition]).result(ty).region(then).region(otherwise).value())
}

/// An `scf.for` over `[from, to, step]`. Its body gets the counter and the carried values, and gives the next of those.
pub fn counted_loop(
    rw: &mut Rewriter,
    bounds: [Value; 3],
    carried: &[Value],
    body: impl FnOnce(&mut Rewriter, Value, &[Value]) -> Result<Vec<Value>>,
) -> Result<Op> {
    let types: Vec<_> = carried.iter().map(|&value| rw.type_of(value)).collect();
    let region = rw.region(&[&[Type::Index], &types[..]].concat(), |rw, arguments| {
        let next = body(rw, arguments[0], &arguments[1..])?;
        rw.op(scf::YIELD).operands(&next).build();
        Ok(())
    })?;
    Ok(rw.op(scf::FOR).operands(&bounds).operands(carried).results(&types).region(region).build())
}
