//! Folders of the ops that compare, choose and reduce.

use super::{filled, input_if, just, signed, splat_of};
use crate::dialects::Folded;
use crate::dialects::tosa::elements::read_as_signed;
use crate::ir::{Attr, OpView};
use crate::known_faults::Faults;
use std::cmp::Ordering;

pub fn equal(op: OpView, faults: &mut Faults) -> Option<Folded> {
    let (lhs, rhs) = (op.operand(0), op.operand(1));
    // A float may be NaN, which does not equal itself.
    if lhs.id == rhs.id && lhs.element().is_int() {
        return filled(op, Attr::bool(true));
    }
    compare_splats(op, Ordering::is_eq, faults)
}

pub fn greater(op: OpView, faults: &mut Faults) -> Option<Folded> {
    compare_splats(op, Ordering::is_gt, faults)
}

pub fn greater_equal(op: OpView, faults: &mut Faults) -> Option<Folded> {
    compare_splats(op, Ordering::is_ge, faults)
}

fn compare_splats(op: OpView, holds: fn(Ordering) -> bool, faults: &mut Faults) -> Option<Folded> {
    op.result(0).ty().static_shape()?;
    let answer = match (splat_of(op.operand(0))?, splat_of(op.operand(1))?) {
        (Attr::Float(a), Attr::Float(b)) => a.value().partial_cmp(&b.value()).is_some_and(holds),
        (a, b) => {
            let as_signed = holds(signed(&a)?.cmp(&signed(&b)?));
            let right = holds(a.as_int().cmp(&b.as_int()));
            if as_signed != right && faults.reproduce(read_as_signed(&a.ty()?)) { as_signed } else { right }
        }
    };
    filled(op, Attr::bool(answer))
}

pub fn select(op: OpView, _: &mut Faults) -> Option<Folded> {
    let (condition, on_true, on_false) = (op.operand(0), op.operand(1), op.operand(2));
    let sizes = condition.ty().static_shape()?;
    if op.operand_types().any(|ty| ty.shape() != Some(sizes)) {
        return None;
    }
    just(op, if on_true.id == on_false.id || condition.constant_int()? != 0 { on_true } else { on_false })
}

/// Serves every reduction: one over a single element changes nothing.
pub fn reduce(op: OpView, _: &mut Faults) -> Option<Folded> {
    input_if(op, has_unit_axis(op))
}

pub fn argmax(op: OpView, _: &mut Faults) -> Option<Folded> {
    op.operand(0).ty().static_shape().filter(|_| has_unit_axis(op))?;
    filled(op, Attr::int(0, op.result(0).element()))
}

/// Whether the input has size 1 along the op's axis.
pub(super) fn has_unit_axis(op: OpView) -> bool {
    let axis = op.int("axis").ok().and_then(|axis| usize::try_from(axis).ok());
    axis.and_then(|axis| op.operand(0).ty().shape()?.get(axis)) == Some(&1)
}
