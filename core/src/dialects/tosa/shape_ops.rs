//! The ops that compute with `!tosa.shape` values, which are known before the program runs.

use super::attributes::AXIS;
use super::syntax::operator;
use super::types::{ONE_I32, SHAPE, WITH_AXES};
use crate::dialects::row::{Row, many, one};
use crate::ir::Slot;

const INPUT: &[Slot] = &[one("input", SHAPE)];
const INPUTS: &[Slot] = &[one("input1", SHAPE), one("input2", SHAPE)];
const OUTPUT: &[Slot] = &[one("output", SHAPE)];

const fn by_entry(name: &'static str, operands: &'static [Slot]) -> Row {
    operator(name, operands, OUTPUT)
}

pub const ROWS: &[Row] = &[
    by_entry("tosa.add_shape", INPUTS).doc("Adds two shapes, entry by entry."),
    by_entry("tosa.sub_shape", INPUTS).doc("Subtracts the second shape from the first, entry by entry."),
    by_entry("tosa.mul_shape", INPUTS).doc("Multiplies two shapes, entry by entry."),
    by_entry("tosa.div_ceil_shape", INPUTS).doc("Divides two shapes, entry by entry, rounding up."),
    by_entry("tosa.div_floor_shape", INPUTS).doc("Divides two shapes, entry by entry, rounding down."),
    by_entry("tosa.mod_shape", INPUTS).doc("Takes the remainders of dividing two shapes, entry by entry."),
    by_entry("tosa.max_shape", INPUTS).doc("Takes the larger of each pair of entries of two shapes."),
    by_entry("tosa.min_shape", INPUTS).doc("Takes the smaller of each pair of entries of two shapes."),
    by_entry("tosa.exp2_shape", INPUT).doc("Raises 2 to the power of each entry of a shape."),
    by_entry("tosa.log2_ceil_shape", INPUT).doc("Takes the base-2 logarithm of each entry of a shape, rounding up."),
    by_entry("tosa.log2_floor_shape", INPUT).doc("Takes the base-2 logarithm of each entry of a shape, rounding down."),
    operator("tosa.concat_shape", &[many("input", SHAPE)], OUTPUT).doc("Joins shapes end to end."),
    operator("tosa.slice_shape", &[one("input", SHAPE), one("start", ONE_I32), one("size", ONE_I32)], OUTPUT)
        .doc("Cuts a run of entries out of a shape."),
    operator("tosa.dim", &[one("input1", WITH_AXES)], OUTPUT)
        .doc("Gives the size of one axis of a tensor, as a shape of one entry.")
        .attributes(&[AXIS]),
];
