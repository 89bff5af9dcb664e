//! Arithmetic on floats.

use super::{FAST_MATH, FLOATS, fold, like_result};
use crate::dialects::row::{Row, one, op};
use crate::ir::{Slot, Traits};

const OPERAND: &[Slot] = &[like_result("operand", FLOATS)];
const OPERANDS: &[Slot] = &[like_result("lhs", FLOATS), like_result("rhs", FLOATS)];
const RESULT: &[Slot] = &[one("result", FLOATS)];

pub const fn unary(name: &'static str, doc: &'static str) -> Row {
    op(name)
        .doc(doc)
        .operands(OPERAND)
        .results(RESULT)
        .attributes(FAST_MATH)
        .is(Traits::PURE)
        .template(" $operand{{ fastmath$fastmath}}$attrs : $type(result)")
        .fold(fold::float)
}

pub const fn binary(name: &'static str, doc: &'static str) -> Row {
    unary(name, doc).operands(OPERANDS).template(" $lhs, $rhs{{ fastmath$fastmath}}$attrs : $type(result)")
}

const fn commutative(name: &'static str, doc: &'static str) -> Row {
    binary(name, doc).is(Traits::COMMUTATIVE)
}

pub const ROWS: &[Row] = &[
    unary("arith.negf", "Flips the sign of a float."),
    commutative("arith.addf", "Adds two floats."),
    binary("arith.subf", "Subtracts the second float from the first."),
    commutative("arith.mulf", "Multiplies two floats."),
    binary("arith.divf", "Divides the first float by the second."),
    binary("arith.remf", "Gives the remainder of a float division, which has the sign of the dividend."),
    commutative("arith.maximumf", "Gives the larger of two floats, or NaN if either is NaN."),
    commutative("arith.minimumf", "Gives the smaller of two floats, or NaN if either is NaN."),
    commutative("arith.maxnumf", "Gives the larger of two floats, or the other one if one is NaN."),
    commutative("arith.minnumf", "Gives the smaller of two floats, or the other one if one is NaN."),
];
