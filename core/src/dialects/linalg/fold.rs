//! The folders of the linalg ops.

use super::Structured;
use super::verify::would_stay_in_bounds;
use crate::dialects::{Folded, memref};
use crate::ir::{Attr, OpView, Type, ValueView};
use crate::known_faults::Faults;

/// A structured op can work on what a `memref.cast` was given, if that has a rank, and its sizes do not contradict the
/// other operands'.
pub fn memref_casts(op: OpView, _: &mut Faults) -> Option<Folded> {
    op.operands().find_map(|operand| operand.defined_by(memref::CAST))?;
    let uncast = |operand: ValueView| {
        let source = operand.defined_by(memref::CAST).map(|cast| cast.operand(0));
        source.filter(|source| source.ty().rank().is_some()).unwrap_or(operand).id
    };
    let operands: Vec<_> = op.operands().map(uncast).collect();
    let uncast = |index: usize| op.operand(index).standing_for(uncast(op.operand(index)));
    (operands != op.operand_ids() && would_stay_in_bounds(Structured::of(op)?, uncast).is_ok())
        .then(|| Folded::InPlace(operands, op.attrs().clone()))
}

pub fn transpose(op: OpView, _: &mut Faults) -> Option<Folded> {
    (op.results().len() == 1 && op.ints("permutation").ok()?.is_sorted()).then(|| Folded::Value(op.operand(0).id))
}

/// A loop that runs once is always at 0.
pub fn index(op: OpView, _: &mut Faults) -> Option<Folded> {
    let ranges = Structured::of(op.parent()?)?.loop_ranges()?;
    let range = ranges.get(usize::try_from(op.int("dim").ok()?).ok()?)?;
    (*range == 1).then(|| Folded::Constant(Attr::int(0, &Type::Index)))
}
