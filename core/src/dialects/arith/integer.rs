//! Arithmetic on integers. The types carry no sign: each op says how it reads the bits.

use super::{BOOLEANS, INTEGERS, OVERFLOW, ensure_same_shape, fold, like_result, slot_name};
use crate::dialects::row::{Row, one, op, optional, rows};
use crate::dialects::rules::UNIT_ATTR;
use crate::ir::{AttrSpec, Hazard, Opcode, Slot, Traits};

const OPERANDS: &[Slot] = &[like_result("lhs", INTEGERS), like_result("rhs", INTEGERS)];
const RESULT: &[Slot] = &[one("result", INTEGERS)];
const EXACT: &[AttrSpec] = &[optional("isExact", UNIT_ATTR)];
const ALIKE: &[Slot] = &[one("lhs", INTEGERS), one("rhs", INTEGERS).same_as("lhs")];
const HALVES: &[Slot] = &[one("low", INTEGERS).same_as("lhs"), one("high", INTEGERS).same_as("lhs")];

pub const fn binary(opcode: Opcode, doc: &'static str) -> Row {
    op(opcode)
        .doc(doc)
        .operands(OPERANDS)
        .results(RESULT)
        .is(Traits::PURE.union(Traits::SCALARIZABLE))
        .template(" $lhs, $rhs$attrs : $type(result)")
        .fold(fold::integer)
}

const fn commutative(opcode: Opcode, doc: &'static str) -> Row {
    binary(opcode, doc).is(Traits::COMMUTATIVE)
}

const fn overflowing(opcode: Opcode, doc: &'static str) -> Row {
    binary(opcode, doc).attributes(OVERFLOW).template(" $lhs, $rhs{{ overflow$overflowFlags}}$attrs : $type(result)")
}

const fn truncating(opcode: Opcode, doc: &'static str) -> Row {
    binary(opcode, doc).attributes(EXACT).template(" $lhs, $rhs{{ exact$isExact}}$attrs : $type(result)")
}

const fn extended(opcode: Opcode, doc: &'static str) -> Row {
    commutative(opcode, doc)
        .operands(ALIKE)
        .results(HALVES)
        .template(" $lhs, $rhs$attrs : $type(lhs)")
        .result_name(slot_name)
        .fold(fold::extended)
}

rows![
    ADDI = overflowing("arith.addi", "Adds two integers, wrapping around on overflow.").is(Traits::COMMUTATIVE),
    SUBI = overflowing("arith.subi", "Subtracts the second integer from the first, wrapping around on overflow."),
    MULI = overflowing("arith.muli", "Multiplies two integers, wrapping around on overflow.").is(Traits::COMMUTATIVE),
    DIVSI = truncating("arith.divsi", "Divides signed integers, rounding toward zero.").hazard(Hazard::SignedDivisor),
    DIVUI = truncating("arith.divui", "Divides unsigned integers, rounding down.").hazard(Hazard::UnsignedDivisor),
    CEILDIVSI = binary("arith.ceildivsi", "Divides signed integers, rounding up.").hazard(Hazard::SignedDivisor),
    CEILDIVUI = binary("arith.ceildivui", "Divides unsigned integers, rounding up.").hazard(Hazard::UnsignedDivisor),
    FLOORDIVSI = binary("arith.floordivsi", "Divides signed integers, rounding down.").hazard(Hazard::SignedDivisor),
    REMSI = binary("arith.remsi", "Gives the remainder of a signed division, which has the sign of the dividend.")
        .hazard(Hazard::SignedDivisor),
    REMUI = binary("arith.remui", "Gives the remainder of an unsigned division.").hazard(Hazard::UnsignedDivisor),
    ANDI = commutative("arith.andi", "Keeps the bits that are set in both integers."),
    ORI = commutative("arith.ori", "Keeps the bits that are set in either integer."),
    XORI = commutative("arith.xori", "Keeps the bits that are set in exactly one of two integers."),
    SHLI = overflowing("arith.shli", "Shifts an integer left, filling with zeros."),
    SHRSI = truncating("arith.shrsi", "Shifts an integer right, filling with its sign bit."),
    SHRUI = truncating("arith.shrui", "Shifts an integer right, filling with zeros."),
    MAXSI = commutative("arith.maxsi", "Gives the larger of two signed integers."),
    MAXUI = commutative("arith.maxui", "Gives the larger of two unsigned integers."),
    MINSI = commutative("arith.minsi", "Gives the smaller of two signed integers."),
    MINUI = commutative("arith.minui", "Gives the smaller of two unsigned integers."),
    MULSI_EXTENDED =
        extended("arith.mulsi_extended", "Multiplies signed integers, and gives both halves of the full product."),
    MULUI_EXTENDED =
        extended("arith.mului_extended", "Multiplies unsigned integers, and gives both halves of the full product."),
    ADDUI_EXTENDED = extended("arith.addui_extended", "Adds unsigned integers, and gives the sum and the carry.")
        .results(&[one("sum", INTEGERS).same_as("lhs"), one("overflow", BOOLEANS)])
        .template(" $lhs, $rhs$attrs : $type(lhs), $type(overflow)")
        .verify(|op| ensure_same_shape(op.result(0), op.result(1))),
];
