//! The ops that change the type or the scale of elements.

use super::attributes::{BLOCK_SIZE, ROUNDING_MODES};
use super::fold;
use super::syntax::operator;
use super::types::{
    BLOCK_DATA, BLOCK_SCALES, I8_LIKE, INTEGER_LIKE, MULTIPLIERS, OUTPUT, SHIFTS, TENSOR, WITH_AXES, ZERO_POINT,
};
use crate::dialects::row::{Row, one, required};
use crate::dialects::rules::BOOL_ATTR;
use crate::ir::{AttrRule, AttrSpec, Slot};

const ROUNDING_MODE: AttrSpec = required("rounding_mode", AttrRule::Enum(&ROUNDING_MODES));
const RESCALED: &[Slot] = &[
    one("input", TENSOR),
    one("multiplier", MULTIPLIERS),
    one("shift", SHIFTS),
    one("input_zp", ZERO_POINT),
    one("output_zp", ZERO_POINT),
];
const SCALED: &[Slot] = &[one("value", INTEGER_LIKE), one("multiplier", INTEGER_LIKE), one("shift", I8_LIKE)];
const BLOCKS_IN: &[Slot] = &[one("input_data", BLOCK_DATA), one("input_scale", BLOCK_SCALES)];
const BLOCKS_OUT: &[Slot] = &[one("output_data", BLOCK_DATA), one("output_scale", BLOCK_SCALES)];

pub const ROWS: &[Row] = &[
    operator("tosa.cast", &[one("input", TENSOR)], OUTPUT)
        .doc("Converts each element to the result's element type.")
        .fold(fold::cast),
    operator("tosa.rescale", RESCALED, OUTPUT)
        .doc("Computes (x - input_zp) * multiplier / 2^shift + output_zp in integers, rounded and limited to fit.")
        .attributes(&[
            required("scale32", BOOL_ATTR),
            ROUNDING_MODE,
            required("per_channel", BOOL_ATTR),
            required("input_unsigned", BOOL_ATTR),
            required("output_unsigned", BOOL_ATTR),
        ]),
    operator("tosa.apply_scale", SCALED, &[one("output", INTEGER_LIKE)])
        .doc("Computes value * multiplier / 2^shift with rounding: the step that a lowered rescale takes per element.")
        .attributes(&[ROUNDING_MODE]),
    operator("tosa.cast_from_block_scaled", BLOCKS_IN, &[one("output_data", WITH_AXES)])
        .doc("Multiplies each block of narrow numbers along the last axis by its scale.")
        .attributes(&[BLOCK_SIZE]),
    operator("tosa.cast_to_block_scaled", &[one("input_data", WITH_AXES)], BLOCKS_OUT)
        .doc("Splits each block along the last axis into narrow numbers and one scale that they share.")
        .attributes(&[BLOCK_SIZE]),
];
