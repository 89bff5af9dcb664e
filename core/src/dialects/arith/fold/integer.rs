//! Folds integer arithmetic. Constants count only on the right, where commutative ops move them.

use super::{constants, filled, has_flags, int, is_all, just};
use crate::dialects::Folded;
use crate::ir::{Attr, OpView, ValueView};
use crate::known_faults::Faults;
use crate::numeric::{self, Int, IntegerBinary, max_signed, min_signed};

pub fn integer(op: OpView, _: &mut Faults) -> Option<Folded> {
    if op.is("arith.subi") && op.operand(0).id == op.operand(1).id {
        return filled(op.result(0), 0);
    }
    by_right_operand(op).or_else(|| by_origin(op)).or_else(|| integer_constants(op)).or_else(|| {
        let is_idempotent = matches!(op.name(), "arith.andi" | "arith.ori");
        just(op.operand(0)).filter(|_| is_idempotent && op.operand(0).id == op.operand(1).id)
    })
}

/// The first result of an integer op of any dialect, from constant operands.
pub fn integer_constants(op: OpView) -> Option<Folded> {
    match numeric::integer_unary(op.name()) {
        Some(compute) => {
            constants(op, 0, &|scalars| Some(Attr::int(compute(int(&scalars[0])?), op.result(0).element())))
        }
        None if op.is("arith.ceildivsi") => pairwise(op, 0, ceil_divide),
        None => pairwise(op, 0, numeric::integer_binary(op.name())?),
    }
}

/// MLIR negates the operands on the way, and gives up on the one number that has no negation.
fn ceil_divide(a: Int, b: Int) -> Option<i128> {
    let overflows = a.signed() != 0 && a.signed().min(b.signed()) == min_signed(a.width);
    numeric::integer_binary("arith.ceildivsi")?(a, b).filter(|_| !overflows)
}

fn pairwise(op: OpView, result: usize, compute: IntegerBinary) -> Option<Folded> {
    let element = op.result(result).element();
    constants(op, result, &|scalars| Some(Attr::int(compute(int(&scalars[0])?, int(&scalars[1])?)?, element)))
}

/// A constant on the right that changes nothing, or that decides the result alone.
fn by_right_operand(op: OpView) -> Option<Folded> {
    let (lhs, rhs) = (op.operand(0), op.operand(1));
    let width = rhs.element().width()?;
    let (neutral, absorbing) = match op.name().split_once('.')?.1 {
        "addi" | "subi" | "xori" | "shli" | "shrsi" | "shrui" | "add" | "sub" => (0, None),
        "divsi" | "divui" | "ceildivsi" | "ceildivui" | "floordivsi" => (1, None),
        "mul" if is_all(rhs, 0) => return filled(op.result(0), 0),
        "muli" | "mul" => (1, Some(0)),
        "andi" | "minui" => (-1, Some(0)),
        "ori" if is_all(rhs, -1) => return filled(op.result(0), -1),
        "ori" | "maxui" => (0, Some(-1)),
        "maxsi" => (min_signed(width), Some(max_signed(width))),
        "minsi" => (max_signed(width), Some(min_signed(width))),
        "remsi" | "remui" if is_all(rhs, 1) => return filled(op.result(0), 0),
        _ => return None,
    };
    match absorbing {
        Some(absorbing) if is_all(rhs, absorbing) => just(rhs),
        _ => just(lhs).filter(|_| is_all(rhs, neutral)),
    }
}

/// Operands that are the same, or of which one was computed from the other.
fn by_origin(op: OpView) -> Option<Folded> {
    let (lhs, rhs) = (op.operand(0), op.operand(1));
    let either_way = |find: &dyn Fn(ValueView, ValueView) -> Option<Folded>| find(lhs, rhs).or_else(|| find(rhs, lhs));
    match op.name() {
        "arith.maxsi" | "arith.maxui" | "arith.minsi" | "arith.minui" if lhs.id == rhs.id => just(rhs),
        "arith.xori" if lhs.id == rhs.id => filled(op.result(0), 0),
        "arith.addi" => either_way(&|a, b| just(beside(a, "arith.subi", 1, b)?)),
        "arith.subi" => just(partner(lhs, "arith.addi", rhs)?),
        "arith.xori" => either_way(&|a, b| just(partner(a, "arith.xori", b)?)),
        "arith.divsi" | "arith.divui" => {
            let no_wrap = if op.is("arith.divsi") { "nsw" } else { "nuw" };
            just(partner(lhs, "arith.muli", rhs).filter(|_| has_flags_on(lhs, no_wrap))?)
        }
        "arith.andi" => either_way(&|a, b| complement_mask(a, b).and_then(|_| filled(op.result(0), 0)))
            .or_else(|| either_way(&|a, b| partner(a, "arith.andi", b).and(just(a)))),
        "arith.ori" => either_way(&|a, b| just(complement_mask(a, b)?)),
        _ => None,
    }
}

fn has_flags_on(product: ValueView, flag: &str) -> bool {
    product.defining_op().is_some_and(|op| has_flags(op, "overflowFlags", &[flag]))
}

/// The other operand of the op that made `value`, if that op has this name and `known` on that side.
fn beside<'m>(value: ValueView<'m>, name: &str, side: usize, known: ValueView) -> Option<ValueView<'m>> {
    value.defined_by(name).filter(|op| op.operand(side).id == known.id).map(|op| op.operand(1 - side))
}

/// As [`beside`], on either side.
fn partner<'m>(value: ValueView<'m>, name: &str, known: ValueView) -> Option<ValueView<'m>> {
    beside(value, name, 1, known).or_else(|| beside(value, name, 0, known))
}

/// The constant of all ones, if `value` is `of` with its bits flipped by that.
fn complement_mask<'m>(value: ValueView<'m>, of: ValueView) -> Option<ValueView<'m>> {
    beside(value, "arith.xori", 0, of).filter(|&mask| is_all(mask, -1))
}

/// The ops that give a carry or a high half too.
pub fn extended(op: OpView, _: &mut Faults) -> Option<Folded> {
    let (lhs, rhs) = (op.operand(0), op.operand(1));
    let zero = |result| filled(op.result(result), 0);
    let both = match op.name() {
        "arith.addui_extended" if is_all(rhs, 0) => [just(lhs)?, zero(1)?],
        "arith.mului_extended" if is_all(rhs, 1) => [just(lhs)?, zero(1)?],
        _ if is_all(rhs, 0) => [zero(0)?, zero(1)?],
        name => [integer_constants(op)?, pairwise(op, 1, numeric::integer_excess(name)?)?],
    };
    Some(Folded::Each(both.into()))
}
