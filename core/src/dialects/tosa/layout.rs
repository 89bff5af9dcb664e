//! The ops that move elements without computing with them.

use super::attributes::AXIS;
use super::sizes::like_first_operand;
use super::syntax::operator;
use super::types::{ONE_NUMBER, OUTPUT, OUTPUT_WITH_AXES, SHAPE, TENSOR, WITH_AXES};
use super::{fold, layout_shapes};
use crate::dialects::row::{many, one, required, rows};
use crate::dialects::rules::I32_ARRAY;
use crate::ir::{Slot, Traits};

const INPUT: Slot = one("input1", WITH_AXES);

rows![
    CONCAT = operator("tosa.concat", &[many("input1", WITH_AXES)], OUTPUT_WITH_AXES)
        .doc("Joins tensors end to end along one axis.")
        .verify(layout_shapes::verify_concat)
        .infer(layout_shapes::infer_concat)
        .fold(fold::concat)
        .attributes(&[AXIS])
        .is(Traits::MOVES_ELEMENTS),
    PAD = operator("tosa.pad", &[INPUT, one("padding", SHAPE), one("pad_const", ONE_NUMBER)], OUTPUT_WITH_AXES)
        .doc("Surrounds a tensor with a constant; the padding gives the amounts before and after each axis in turn.")
        .verify(layout_shapes::verify_pad)
        .infer(layout_shapes::infer_pad)
        .fold(fold::pad)
        .is(Traits::MOVES_ELEMENTS),
    RESHAPE = operator("tosa.reshape", &[one("input1", TENSOR), one("shape", SHAPE)], OUTPUT)
        .doc("Gives the same elements, in the same order, another shape; a size of -1 is whatever is left.")
        .verify(layout_shapes::verify_reshape)
        .infer(layout_shapes::infer_reshape)
        .fold(fold::reshape)
        .is(Traits::MOVES_ELEMENTS),
    REVERSE = operator("tosa.reverse", &[INPUT], OUTPUT_WITH_AXES)
        .doc("Reverses the order of the elements along one axis.")
        .verify(layout_shapes::verify_reverse)
        .infer(like_first_operand)
        .fold(fold::reverse)
        .attributes(&[AXIS])
        .is(Traits::MOVES_ELEMENTS),
    SLICE = operator("tosa.slice", &[INPUT, one("start", SHAPE), one("size", SHAPE)], OUTPUT_WITH_AXES)
        .doc("Cuts out the box that has the given start and size on each axis.")
        .verify(layout_shapes::verify_slice)
        .infer(layout_shapes::infer_slice)
        .fold(fold::slice)
        .is(Traits::MOVES_ELEMENTS),
    TILE = operator("tosa.tile", &[INPUT, one("multiples", SHAPE)], OUTPUT_WITH_AXES)
        .doc("Repeats a tensor a given number of times along each axis.")
        .verify(layout_shapes::verify_tile)
        .infer(layout_shapes::infer_tile)
        .fold(fold::tile)
        .is(Traits::MOVES_ELEMENTS),
    TRANSPOSE = operator("tosa.transpose", &[INPUT], OUTPUT_WITH_AXES)
        .doc("Reorders the axes: axis i of the result is axis perms[i] of the input.")
        .verify(layout_shapes::verify_transpose)
        .infer(layout_shapes::infer_transpose)
        .fold(fold::transpose)
        .attributes(&[required("perms", I32_ARRAY)])
        .is(Traits::MOVES_ELEMENTS),
];
