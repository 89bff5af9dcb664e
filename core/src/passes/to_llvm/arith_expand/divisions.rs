//! The divisions that round up or down, which LLVM lacks: each divides towards zero, and then corrects by one.

use super::elements::Elements;
use crate::ir::{Op, Value};
use crate::passes::build::arith::{self, apply, compare, select};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(
        expand_signed_ceiling,
        [arith::CEILDIVSI],
        "Divides towards zero, and adds 1 where that left a remainder and the signs are the same."
    )
    .answers_to("CeilDivSIOpConverter"),
    rule!(expand_unsigned_ceiling, [arith::CEILDIVUI], "Becomes (a - 1) / b + 1, or 0 where a is 0.")
        .answers_to("CeilDivUIOpConverter"),
    rule!(
        expand_signed_floor,
        [arith::FLOORDIVSI],
        "Divides towards zero, and subtracts 1 where that left a remainder and the signs differ."
    )
    .answers_to("FloorDivSIOpConverter"),
];

pub fn expand_signed_ceiling(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (a, b) = (rw.view(op).operand(0), rw.view(op).operand(1).id);
    let (elements, ty, a) = (Elements::of(a)?, a.element().clone(), a.id);
    let [zero, one] = [0, 1].map(|number| elements.int(rw, number, &ty));
    let (quotient, is_inexact) = divide(rw, a, b);
    let is_positive = compare_signs(rw, "eq", [a, b], zero);
    let is_short = apply(rw, arith::ANDI, &[is_inexact, is_positive]);
    let next = apply(rw, arith::ADDI, &[quotient, one]);
    let rounded = select(rw, is_short, next, quotient);
    rw.replace(op, &[rounded])
}

pub fn expand_unsigned_ceiling(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (a, b) = (rw.view(op).operand(0), rw.view(op).operand(1).id);
    let (elements, ty, a) = (Elements::of(a)?, a.element().clone(), a.id);
    let zero = elements.int(rw, 0, &ty);
    let is_zero = compare(rw, "eq", a, zero);
    let one = elements.int(rw, 1, &ty);
    let before = apply(rw, arith::SUBI, &[a, one]);
    let quotient = apply(rw, arith::DIVUI, &[before, b]);
    let next = apply(rw, arith::ADDI, &[quotient, one]);
    let rounded = select(rw, is_zero, zero, next);
    rw.replace(op, &[rounded])
}

pub fn expand_signed_floor(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (a, b) = (rw.view(op).operand(0), rw.view(op).operand(1).id);
    let (elements, ty, a) = (Elements::of(a)?, a.element().clone(), a.id);
    let (quotient, is_inexact) = divide(rw, a, b);
    let zero = elements.int(rw, 0, &ty);
    let is_negative = compare_signs(rw, "ne", [a, b], zero);
    let is_over = apply(rw, arith::ANDI, &[is_inexact, is_negative]);
    let minus_one = elements.int(rw, -1, &ty);
    let previous = apply(rw, arith::ADDI, &[quotient, minus_one]);
    let rounded = select(rw, is_over, previous, quotient);
    rw.replace(op, &[rounded])
}

/// The quotient towards zero, and whether it leaves a remainder.
fn divide(rw: &mut Rewriter, a: Value, b: Value) -> (Value, Value) {
    let quotient = apply(rw, arith::DIVSI, &[a, b]);
    let product = apply(rw, arith::MULI, &[quotient, b]);
    (quotient, compare(rw, "ne", a, product))
}

fn compare_signs(rw: &mut Rewriter, predicate: &str, values: [Value; 2], zero: Value) -> Value {
    let [a, b] = values.map(|value| compare(rw, "slt", value, zero));
    compare(rw, predicate, a, b)
}
