//! Arithmetic on integers. The types carry no sign: each op says how it reads the bits.

use super::{BOOLEANS, INTEGERS, OVERFLOW, ensure_same_shape, fold, like_result, slot_name};
use crate::dialects::row::{Row, one, op, optional};
use crate::dialects::rules::UNIT_ATTR;
use crate::ir::{AttrSpec, Slot, Traits};

const OPERANDS: &[Slot] = &[like_result("lhs", INTEGERS), like_result("rhs", INTEGERS)];
const RESULT: &[Slot] = &[one("result", INTEGERS)];
const EXACT: &[AttrSpec] = &[optional("isExact", UNIT_ATTR)];
const ALIKE: &[Slot] = &[one("lhs", INTEGERS), one("rhs", INTEGERS).same_as("lhs")];
const HALVES: &[Slot] = &[one("low", INTEGERS).same_as("lhs"), one("high", INTEGERS).same_as("lhs")];

pub const fn binary(name: &'static str, doc: &'static str) -> Row {
    op(name)
        .doc(doc)
        .operands(OPERANDS)
        .results(RESULT)
        .is(Traits::PURE)
        .template(" $lhs, $rhs$attrs : $type(result)")
        .fold(fold::integer)
}

const fn commutative(name: &'static str, doc: &'static str) -> Row {
    binary(name, doc).is(Traits::COMMUTATIVE)
}

const fn overflowing(name: &'static str, doc: &'static str) -> Row {
    binary(name, doc).attributes(OVERFLOW).template(" $lhs, $rhs{{ overflow$overflowFlags}}$attrs : $type(result)")
}

const fn truncating(name: &'static str, doc: &'static str) -> Row {
    binary(name, doc).attributes(EXACT).template(" $lhs, $rhs{{ exact$isExact}}$attrs : $type(result)")
}

const fn extended(name: &'static str, doc: &'static str) -> Row {
    commutative(name, doc)
        .operands(ALIKE)
        .results(HALVES)
        .template(" $lhs, $rhs$attrs : $type(lhs)")
        .result_name(slot_name)
        .fold(fold::extended)
}

pub const ROWS: &[Row] = &[
    overflowing("arith.addi", "Adds two integers, wrapping around on overflow.").is(Traits::COMMUTATIVE),
    overflowing("arith.subi", "Subtracts the second integer from the first, wrapping around on overflow."),
    overflowing("arith.muli", "Multiplies two integers, wrapping around on overflow.").is(Traits::COMMUTATIVE),
    truncating("arith.divsi", "Divides signed integers, rounding toward zero."),
    truncating("arith.divui", "Divides unsigned integers, rounding down."),
    binary("arith.ceildivsi", "Divides signed integers, rounding up."),
    binary("arith.ceildivui", "Divides unsigned integers, rounding up."),
    binary("arith.floordivsi", "Divides signed integers, rounding down."),
    binary("arith.remsi", "Gives the remainder of a signed division, which has the sign of the dividend."),
    binary("arith.remui", "Gives the remainder of an unsigned division."),
    commutative("arith.andi", "Keeps the bits that are set in both integers."),
    commutative("arith.ori", "Keeps the bits that are set in either integer."),
    commutative("arith.xori", "Keeps the bits that are set in exactly one of two integers."),
    overflowing("arith.shli", "Shifts an integer left, filling with zeros."),
    truncating("arith.shrsi", "Shifts an integer right, filling with its sign bit."),
    truncating("arith.shrui", "Shifts an integer right, filling with zeros."),
    commutative("arith.maxsi", "Gives the larger of two signed integers."),
    commutative("arith.maxui", "Gives the larger of two unsigned integers."),
    commutative("arith.minsi", "Gives the smaller of two signed integers."),
    commutative("arith.minui", "Gives the smaller of two unsigned integers."),
    extended("arith.mulsi_extended", "Multiplies signed integers, and gives both halves of the full product."),
    extended("arith.mului_extended", "Multiplies unsigned integers, and gives both halves of the full product."),
    extended("arith.addui_extended", "Adds unsigned integers, and gives the sum and the carry.")
        .results(&[one("sum", INTEGERS).same_as("lhs"), one("overflow", BOOLEANS)])
        .template(" $lhs, $rhs$attrs : $type(lhs), $type(overflow)")
        .verify(|op| ensure_same_shape(op.result(0), op.result(1))),
];
