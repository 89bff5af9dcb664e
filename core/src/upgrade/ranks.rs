//! Operands whose rank is no longer allowed.

use super::site::Site;
use super::step::{Step, step};
use crate::diagnostic::Result;
use crate::dialects::shaped::reassociation;
use crate::dialects::{tensor, tosa};
use crate::ir::{Attr, DYNAMIC, OpView, Opcode, Value};

#[rustfmt::skip]
const BROADCASTING: &[Opcode] = &[
    tosa::ADD, tosa::SUB, tosa::MUL, tosa::INTDIV, tosa::POW, tosa::MAXIMUM, tosa::MINIMUM, tosa::BITWISE_AND,
    tosa::BITWISE_OR, tosa::BITWISE_XOR, tosa::ARITHMETIC_RIGHT_SHIFT, tosa::LOGICAL_LEFT_SHIFT,
    tosa::LOGICAL_RIGHT_SHIFT, tosa::LOGICAL_AND, tosa::LOGICAL_OR, tosa::LOGICAL_XOR, tosa::EQUAL, tosa::GREATER,
    tosa::GREATER_EQUAL, tosa::SELECT,
];

pub const STEPS: &[Step] = &[
    step!(
        equal_ranks,
        "16 to 19",
        BROADCASTING,
        "an input of a lower rank is reshaped, with leading axes of size 1, before it broadcasts",
    ),
    step!(scalar_rank, "16 to 20", &[tosa::PAD, tosa::MUL], "a pad_const or a shift has rank 1, not rank 0"),
];

/// A ranked tensor with `count` axes of size 1 put in before axis `at`.
pub fn with_unit_axes(site: &mut Site, tensor: Value, at: usize, count: usize) -> Result<Value> {
    let old = site.module.type_of(tensor).clone();
    let old_shape = old.shape().unwrap_or(&[]);
    let mut shape = old_shape.to_vec();
    shape.splice(at..at, vec![1; count]);
    let dynamic: Vec<_> = (0..old_shape.len()).filter(|&axis| old_shape[axis] == DYNAMIC).collect();
    if dynamic.len() < 2 {
        let sizes = site.shape(&shape)?;
        return Ok(site.build(tosa::RESHAPE, &[tensor, sizes], &[], old.with_shape(&shape)));
    }
    // A reshape can leave only one size open.
    let start = |axis: usize| if axis > at { axis + count } else { axis };
    let groups: Vec<_> = (0..old_shape.len()).map(|axis| (start(axis)..start(axis + 1)).collect()).collect();
    let operands: Vec<_> =
        [tensor].into_iter().chain(dynamic.into_iter().map(|axis| site.size(tensor, axis))).collect();
    let attrs = [("reassociation", reassociation::attribute(&groups)), ("static_output_shape", Attr::i64s(&shape))];
    Ok(site.build(tensor::EXPAND_SHAPE, &operands, &attrs, old.with_shape(&shape)))
}

/// How many axes each input lacks, if some do and they would then broadcast.
fn missing_axes(op: OpView) -> Option<Vec<usize>> {
    let inputs = op.operand_types().take(if op.is(tosa::SELECT) { 3 } else { 2 });
    let shapes = inputs.clone().filter(|ty| ty.is_tensor()).filter_map(|ty| ty.shape());
    // An unranked input may be the one that has the result's rank.
    let of_result = op.result(0).ty().rank().filter(|_| inputs.clone().any(|ty| ty.rank().is_none()));
    let rank = shapes.clone().map(<[i64]>::len).chain(of_result).max().unwrap_or(0);
    let broadcasts = |from_end: usize| {
        let mut large = shapes.clone().filter_map(|shape| shape.iter().nth_back(from_end)).filter(|&&size| size > 1);
        large.next().is_none_or(|first| large.all(|size| size == first))
    };
    if shapes.clone().all(|shape| shape.len() == rank) || !(0..rank).all(broadcasts) {
        return None;
    }
    Some(inputs.map(|ty| ty.rank().filter(|_| ty.is_tensor()).map_or(0, |own| rank - own)).collect())
}

fn equal_ranks(site: &mut Site) -> Result<bool> {
    let Some(missing) = missing_axes(site.op()) else { return Ok(false) };
    for (index, count) in missing.into_iter().enumerate().filter(|&(_, count)| count > 0) {
        let raised = with_unit_axes(site, site.op().operand(index).id, 0, count)?;
        site.replace_operand(index, Some(raised));
    }
    Ok(true)
}

fn scalar_rank(site: &mut Site) -> Result<bool> {
    let scalar = site.op().operand(2);
    if !scalar.ty().is_tensor() || scalar.ty().rank() != Some(0) {
        return Ok(false);
    }
    // The verifier and the lowerings look for a constant here, and not through a reshape.
    let (id, element) = (scalar.id, scalar.element().clone());
    let raised = match scalar.constant().and_then(Attr::as_dense) {
        Some(dense) => site.constant(dense.retyped(dense.ty().with_shape(&[1])), &element),
        None => with_unit_axes(site, id, 0, 1)?,
    };
    site.replace_operand(2, Some(raised));
    // A pad with a value of its own made no use of its zero point.
    site.take("quantization_info");
    Ok(true)
}
