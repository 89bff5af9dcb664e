//! Arithmetic on floats.

use super::{FAST_MATH, FLOATS, fold, like_result};
use crate::dialects::row::{Row, one, op, rows};
use crate::ir::{Opcode, Slot, Traits};

const OPERAND: &[Slot] = &[like_result("operand", FLOATS)];
const OPERANDS: &[Slot] = &[like_result("lhs", FLOATS), like_result("rhs", FLOATS)];
const RESULT: &[Slot] = &[one("result", FLOATS)];

pub const fn unary(opcode: Opcode, doc: &'static str) -> Row {
    op(opcode)
        .doc(doc)
        .operands(OPERAND)
        .results(RESULT)
        .attributes(FAST_MATH)
        .is(Traits::PURE.union(Traits::SCALARIZABLE))
        .template(" $operand{{ fastmath$fastmath}}$attrs : $type(result)")
        .fold(fold::float)
}

pub const fn binary(opcode: Opcode, doc: &'static str) -> Row {
    unary(opcode, doc).operands(OPERANDS).template(" $lhs, $rhs{{ fastmath$fastmath}}$attrs : $type(result)")
}

const fn commutative(opcode: Opcode, doc: &'static str) -> Row {
    binary(opcode, doc).is(Traits::COMMUTATIVE)
}

rows![
    NEGF = unary("arith.negf", "Flips the sign of a float."),
    ADDF = commutative("arith.addf", "Adds two floats."),
    SUBF = binary("arith.subf", "Subtracts the second float from the first."),
    MULF = commutative("arith.mulf", "Multiplies two floats."),
    DIVF = binary("arith.divf", "Divides the first float by the second."),
    REMF = binary("arith.remf", "Gives the remainder of a float division, which has the sign of the dividend."),
    MAXIMUMF = commutative("arith.maximumf", "Gives the larger of two floats, or NaN if either is NaN."),
    MINIMUMF = commutative("arith.minimumf", "Gives the smaller of two floats, or NaN if either is NaN."),
    MAXNUMF = commutative("arith.maxnumf", "Gives the larger of two floats, or the other one if one is NaN."),
    MINNUMF = commutative("arith.minnumf", "Gives the smaller of two floats, or the other one if one is NaN."),
];
