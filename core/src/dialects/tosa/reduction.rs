//! The ops that combine the elements along one axis.

use super::attributes::{AXIS, NAN_MODE};
use super::elements::ensure_same_element;
use super::fold;
use super::sizes::{axis_within, ensure_result_shape, ensure_result_size, shape_of};
use super::syntax::operator;
use super::types::{OUTPUT, OUTPUT_WITH_AXES, WITH_AXES};
use crate::diagnostic::{Result, ensure, refuse};
use crate::dialects::row::{Inferred, Row, one, rows};
use crate::dialects::{OpSet, tosa};
use crate::ir::{OpView, Opcode, Slot};

/// The ops that keep their axis with size 1.
pub const REDUCTIONS: OpSet = OpSet::Where(|row| Combiner::of(row.spec.opcode).is_ok());

/// How a reduction makes one element of two.
#[derive(Clone, Copy, PartialEq)]
pub enum Combiner {
    All,
    Any,
    Max,
    Min,
    Product,
    Sum,
}

impl Combiner {
    pub fn of(reduction: Opcode) -> Result<Self> {
        Ok(match reduction {
            tosa::REDUCE_ALL => Self::All,
            tosa::REDUCE_ANY => Self::Any,
            tosa::REDUCE_MAX => Self::Max,
            tosa::REDUCE_MIN => Self::Min,
            tosa::REDUCE_PRODUCT => Self::Product,
            tosa::REDUCE_SUM => Self::Sum,
            _ => refuse!("it is no reduction"),
        })
    }
}

const INPUT: &[Slot] = &[one("input", WITH_AXES)];

const fn reduction(opcode: Opcode) -> Row {
    operator(opcode, INPUT, OUTPUT_WITH_AXES)
        .attributes(&[AXIS])
        .verify(verify_reduction)
        .infer(infer)
        .fold(fold::reduce)
}

rows![
    REDUCE_ALL =
        reduction("tosa.reduce_all").doc("Is true where all elements along one axis are; the axis keeps size 1."),
    REDUCE_ANY =
        reduction("tosa.reduce_any").doc("Is true where any element along one axis is; the axis keeps size 1."),
    REDUCE_MAX = reduction("tosa.reduce_max")
        .doc("Takes the largest element along one axis, which keeps size 1.")
        .attributes(&[AXIS, NAN_MODE]),
    REDUCE_MIN = reduction("tosa.reduce_min")
        .doc("Takes the smallest element along one axis, which keeps size 1.")
        .attributes(&[AXIS, NAN_MODE]),
    REDUCE_PRODUCT =
        reduction("tosa.reduce_product").doc("Multiplies the elements along one axis, which keeps size 1."),
    REDUCE_SUM = reduction("tosa.reduce_sum").doc("Adds the elements along one axis, which keeps size 1."),
    ARGMAX = operator("tosa.argmax", INPUT, OUTPUT)
        .doc("Gives the index of the first largest element along one axis, and drops that axis.")
        .verify(verify_argmax)
        .infer(infer)
        .fold(fold::argmax)
        .attributes(&[AXIS, NAN_MODE]),
];

/// The input's shape with size 1 on the axis, or for `argmax` without it.
fn reduced_shape(op: OpView) -> Result<Option<Vec<i64>>> {
    let Some(mut shape) = shape_of(op.operand(0)) else { return Ok(None) };
    let axis = axis_within(op, op.operands())?;
    shape.splice(axis..=axis, (!op.is(tosa::ARGMAX)).then_some(1));
    Ok(Some(shape))
}

fn infer(op: OpView) -> Result<Inferred> {
    Ok(vec![reduced_shape(op)?])
}

fn verify_shape(op: OpView) -> Result {
    let Some(shape) = reduced_shape(op)? else { return Ok(()) };
    ensure_result_shape(op, &shape, format_args!("reducing axis {} of {}", op.int("axis")?, op.operand(0).ty()))
}

fn verify_reduction(op: OpView) -> Result {
    verify_shape(op)?;
    let axis = axis_within(op, op.results())?;
    ensure_result_size(op, axis, Some(1), &|| "that is the axis which it reduces".to_owned())?;
    ensure_same_element([op.operand(0), op.result(0)])
}

fn verify_argmax(op: OpView) -> Result {
    let element = op.result(0).element();
    ensure!(element.is_int(), "its result holds indices, so it must hold integers and not {element}");
    verify_shape(op)
}
