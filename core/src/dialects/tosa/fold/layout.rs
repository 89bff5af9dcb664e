//! Folders of the ops that move elements without computing.

use super::logic::has_unit_axis;
use super::{filled, input_if, is_all, is_number, splat_of};
use crate::dialects::{Folded, tosa};
use crate::ir::{DYNAMIC, OpView, ValueView, element_count};
use crate::known_faults::{Faults, RESIZE_AS_COPY};
use crate::limits;

/// Takes over the operands of the concatenations along the same axis that feed this one.
pub fn concat(op: OpView, _: &mut Faults) -> Option<Folded> {
    let inner = |operand| {
        let inner = ValueView::defined_by(operand, tosa::CONCAT)?;
        (inner.attr("axis") == op.attr("axis")).then_some(inner)
    };
    op.operands().find_map(inner)?;
    let mut operands = Vec::new();
    for operand in op.operands() {
        operands.extend(inner(operand).map_or_else(|| vec![operand.id], OpView::operand_ids));
        if operands.len() > limits::MERGED_OPERANDS {
            return None;
        }
    }
    Some(Folded::InPlace(operands, op.attrs().clone()))
}

pub fn pad(op: OpView, _: &mut Faults) -> Option<Folded> {
    input_if(op, is_all(op.operand(1), 0))
}

pub fn tile(op: OpView, _: &mut Faults) -> Option<Folded> {
    input_if(op, is_all(op.operand(1), 1))
}

pub fn resize(op: OpView, faults: &mut Faults) -> Option<Folded> {
    let [y_up, y_down, x_up, x_down] = op.operand(1).constant_ints().ok()?.try_into().ok()?;
    let same = input_if(op, y_up == y_down && x_up == x_down && op.operands().skip(2).all(|shift| is_all(shift, 0)))?;
    let weighs = op.case("mode").ok()? == "BILINEAR" && (op.result(0).element().is_float() || [y_up, x_up] != [1, 1]);
    (!weighs || faults.reproduce(&RESIZE_AS_COPY)).then_some(same)
}

pub fn reshape(op: OpView, _: &mut Faults) -> Option<Folded> {
    let (input, shape, result) = (op.operand(0), op.operand(1), op.result(0).ty());
    input.ty().rank()?;
    // Two dynamic sizes may trade elements, though the type stays.
    let dynamic_sizes = result.shape()?.iter().filter(|&&size| size == DYNAMIC).count();
    if let Some(same) = input_if(op, dynamic_sizes < 2) {
        return Some(same);
    }
    if let Some(inner) = input.defined_by(tosa::RESHAPE) {
        return Some(Folded::InPlace(vec![inner.operand(0).id, shape.id], op.attrs().clone()));
    }
    let dense = input.constant()?.as_dense().filter(|_| is_number(input.element()))?;
    let same_count = element_count(result.static_shape()?) == element_count(dense.ty().shape()?);
    // Weights that something else uses too would be printed twice.
    let is_cheap = dense.is_splat() || (input.has_one_use() && shape.constant().is_some());
    (same_count && is_cheap).then(|| Folded::Constant(dense.retyped(result.clone()).into()))
}

pub fn reverse(op: OpView, _: &mut Faults) -> Option<Folded> {
    let input = op.operand(0);
    match input.constant() {
        Some(values) if splat_of(input).is_some() && input.ty() == op.result(0).ty() => {
            Some(Folded::Constant(values.clone()))
        }
        _ => input_if(op, has_unit_axis(op)),
    }
}

pub fn slice(op: OpView, _: &mut Faults) -> Option<Folded> {
    let (input, sizes) = (op.operand(0), op.result(0).ty().static_shape()?);
    input_if(op, true).or_else(|| filled(op, splat_of(input)?)).or_else(|| {
        let dense = input.constant()?.as_dense().filter(|_| element_count(sizes) == Some(1))?;
        let start = op.operand(1).constant_ints().ok()?;
        let index = start.iter().zip(dense.ty().shape()?).try_fold(0usize, |index, (&at, &size)| {
            (0..size).contains(&at).then_some(index.checked_mul(size as usize)?.checked_add(at as usize)?)
        })?;
        filled(op, dense.get(index))
    })
}

pub fn transpose(op: OpView, _: &mut Faults) -> Option<Folded> {
    let is_identity = op.ints("perms").ok()?.iter().zip(0..).all(|(&from, to)| from == to);
    splat_of(op.operand(0)).and_then(|scalar| filled(op, scalar)).or_else(|| input_if(op, is_identity))
}
