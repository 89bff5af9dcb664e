//! The ops that combine the elements along one axis.

use super::attributes::{AXIS, NAN_MODE};
use super::fold;
use super::syntax::operator;
use super::types::{OUTPUT, OUTPUT_WITH_AXES, WITH_AXES};
use crate::dialects::row::{Row, one};
use crate::ir::Slot;

const INPUT: &[Slot] = &[one("input", WITH_AXES)];

const fn reduction(name: &'static str) -> Row {
    operator(name, INPUT, OUTPUT_WITH_AXES).attributes(&[AXIS]).fold(fold::reduce)
}

pub const ROWS: &[Row] = &[
    reduction("tosa.reduce_all").doc("Is true where all elements along one axis are; the axis keeps size 1."),
    reduction("tosa.reduce_any").doc("Is true where any element along one axis is; the axis keeps size 1."),
    reduction("tosa.reduce_max")
        .doc("Takes the largest element along one axis, which keeps size 1.")
        .attributes(&[AXIS, NAN_MODE]),
    reduction("tosa.reduce_min")
        .doc("Takes the smallest element along one axis, which keeps size 1.")
        .attributes(&[AXIS, NAN_MODE]),
    reduction("tosa.reduce_product").doc("Multiplies the elements along one axis, which keeps size 1."),
    reduction("tosa.reduce_sum").doc("Adds the elements along one axis, which keeps size 1."),
    operator("tosa.argmax", INPUT, OUTPUT)
        .doc("Gives the index of the first largest element along one axis, and drops that axis.")
        .fold(fold::argmax)
        .attributes(&[AXIS, NAN_MODE]),
];
