//! A slice can leave out axes of size 1 by itself. The reshape that this calls for may then cancel against another.

use crate::diagnostic::{Result, ensure};
use crate::ir::{Op, Type};
use crate::passes::build::tensor;
use crate::passes::general::canonicalize::tensor::reshapes::reshape;
use crate::passes::general::canonicalize::tensor::{like, replace_through_casts, valid};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};
use std::ops::Range;

pub const RULES: &[Rule] = &[
    rule!(
        extract_without_unit_axes,
        [tensor::EXTRACT_SLICE],
        "Cuts the slice without its axes of size 1, and expands."
    )
    .answers_to("RankReducedExtractSliceOp"),
    rule!(insert_without_unit_axes, [tensor::INSERT_SLICE], "Collapses the slice's axes of size 1, and inserts that.")
        .answers_to("RankReducedInsertSliceOp"),
];

/// The type without its axes of size 1, and the groups in which each joins the next larger axis, or else the last.
fn squeezed(ty: &Type) -> Result<(Type, Vec<Range<usize>>)> {
    let shape = ty.shape().unwrap_or(&[]);
    ensure!(shape.contains(&1), "its slice has no axis of size 1");
    let (mut ends, sizes): (Vec<_>, Vec<i64>) = (1..).zip(shape).filter(|&(_, &size)| size != 1).unzip();
    ends.last_mut().into_iter().for_each(|last| *last = shape.len());
    let starts = [0].into_iter().chain(ends.iter().copied());
    Ok((ty.with_shape(&sizes), starts.zip(&ends).map(|(start, &end)| start..end).collect()))
}

fn extract_without_unit_axes(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (operands, full) = (rw.view(op).operand_ids(), rw.view(op).result(0).ty().clone());
    let (ty, groups) = squeezed(&full)?;
    let slice = like(rw, op).operands(&operands).result(&ty).value();
    let groups: Vec<_> = groups.into_iter().map(Vec::from_iter).collect();
    let expanded = tensor::expand_shape(rw, valid(rw, slice)?, &groups, &full);
    replace_through_casts(rw, op, &[expanded])
}

fn insert_without_unit_axes(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (mut operands, whole) = (rw.view(op).operand_ids(), rw.view(op).result(0).ty().clone());
    let (ty, groups) = squeezed(rw.view(op).operand(0).ty())?;
    let collapsed = reshape(rw, operands[0], &groups, &[], &ty);
    operands[0] = valid(rw, collapsed)?;
    let inserted = like(rw, op).operands(&operands).result(&whole).value();
    replace_through_casts(rw, op, &[inserted])
}
