//! Folds integer arithmetic. Constants count only on the right, where commutative ops move them.

use super::{constants, filled, has_flags, int, is_all, just, may_be_constant};
use crate::dialects::{Folded, arith};
use crate::ir::{Attr, OpView, Opcode, ValueView};
use crate::known_faults::Faults;
use crate::numeric::{self, Int, IntegerBinary, max_signed, min_signed};

pub fn integer(op: OpView, _: &mut Faults) -> Option<Folded> {
    if op.is(arith::SUBI) && op.operand(0).id == op.operand(1).id {
        return filled(op.result(0), 0);
    }
    by_right_operand(op).or_else(|| by_origin(op)).or_else(|| integer_constants(op)).or_else(|| {
        let is_idempotent = matches!(op.opcode(), arith::ANDI | arith::ORI);
        just(op.operand(0)).filter(|_| is_idempotent && op.operand(0).id == op.operand(1).id)
    })
}

/// The first result of an integer op of any dialect, from constant operands.
pub fn integer_constants(op: OpView) -> Option<Folded> {
    may_be_constant(op).then_some(())?;
    match numeric::integer_unary(op.name()) {
        Some(compute) => {
            constants(op, 0, &|scalars| Some(Attr::int(compute(int(&scalars[0])?), op.result(0).element())))
        }
        None if op.is(arith::CEILDIVSI) => pairwise(op, 0, ceil_divide),
        None => pairwise(op, 0, numeric::integer_binary(op.name())?),
    }
}

/// MLIR negates the operands on the way, and gives up on the one number that has no negation.
fn ceil_divide(a: Int, b: Int) -> Option<i128> {
    let overflows = a.signed() != 0 && a.signed().min(b.signed()) == min_signed(a.width);
    numeric::integer_binary(arith::CEILDIVSI.name())?(a, b).filter(|_| !overflows)
}

fn pairwise(op: OpView, result: usize, compute: IntegerBinary) -> Option<Folded> {
    let element = op.result(result).element();
    constants(op, result, &|scalars| Some(Attr::int(compute(int(&scalars[0])?, int(&scalars[1])?)?, element)))
}

/// A constant on the right that changes nothing, or that decides the result alone.
fn by_right_operand(op: OpView) -> Option<Folded> {
    let (lhs, rhs) = (op.operand(0), op.operand(1));
    let width = rhs.element().width()?;
    let (neutral, absorbing) = match op.opcode() {
        arith::ADDI | arith::SUBI | arith::XORI | arith::SHLI | arith::SHRSI | arith::SHRUI => (0, None),
        arith::DIVSI | arith::DIVUI | arith::CEILDIVSI | arith::CEILDIVUI | arith::FLOORDIVSI => (1, None),
        arith::MULI => (1, Some(0)),
        arith::ANDI | arith::MINUI => (-1, Some(0)),
        arith::ORI if is_all(rhs, -1) => return filled(op.result(0), -1),
        arith::ORI | arith::MAXUI => (0, Some(-1)),
        arith::MAXSI => (min_signed(width), Some(max_signed(width))),
        arith::MINSI => (max_signed(width), Some(min_signed(width))),
        arith::REMSI | arith::REMUI if is_all(rhs, 1) => return filled(op.result(0), 0),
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
    match op.opcode() {
        arith::MAXSI | arith::MAXUI | arith::MINSI | arith::MINUI if lhs.id == rhs.id => just(rhs),
        arith::XORI if lhs.id == rhs.id => filled(op.result(0), 0),
        arith::ADDI => either_way(&|a, b| just(beside(a, arith::SUBI, 1, b)?)),
        arith::SUBI => just(partner(lhs, arith::ADDI, rhs)?),
        arith::XORI => either_way(&|a, b| just(partner(a, arith::XORI, b)?)),
        arith::DIVSI | arith::DIVUI => {
            let no_wrap = if op.is(arith::DIVSI) { "nsw" } else { "nuw" };
            just(partner(lhs, arith::MULI, rhs).filter(|_| has_flags_on(lhs, no_wrap))?)
        }
        arith::ANDI => either_way(&|a, b| complement_mask(a, b).and_then(|_| filled(op.result(0), 0)))
            .or_else(|| either_way(&|a, b| partner(a, arith::ANDI, b).and(just(a)))),
        arith::ORI => either_way(&|a, b| just(complement_mask(a, b)?)),
        _ => None,
    }
}

fn has_flags_on(product: ValueView, flag: &str) -> bool {
    product.defining_op().is_some_and(|op| has_flags(op, "overflowFlags", &[flag]))
}

/// The other operand of the op that made `value`, if that is such an op and `known` on that side.
fn beside<'m>(value: ValueView<'m>, opcode: Opcode, side: usize, known: ValueView) -> Option<ValueView<'m>> {
    value.defined_by(opcode).filter(|op| op.operand(side).id == known.id).map(|op| op.operand(1 - side))
}

/// As [`beside`], on either side.
fn partner<'m>(value: ValueView<'m>, opcode: Opcode, known: ValueView) -> Option<ValueView<'m>> {
    beside(value, opcode, 1, known).or_else(|| beside(value, opcode, 0, known))
}

/// The constant of all ones, if `value` is `of` with its bits flipped by that.
fn complement_mask<'m>(value: ValueView<'m>, of: ValueView) -> Option<ValueView<'m>> {
    beside(value, arith::XORI, 0, of).filter(|&mask| is_all(mask, -1))
}

/// The ops that give a carry or a high half too.
pub fn extended(op: OpView, _: &mut Faults) -> Option<Folded> {
    let (lhs, rhs) = (op.operand(0), op.operand(1));
    let zero = |result| filled(op.result(result), 0);
    let both = match op.opcode() {
        arith::ADDUI_EXTENDED if is_all(rhs, 0) => [just(lhs)?, zero(1)?],
        arith::MULUI_EXTENDED if is_all(rhs, 1) => [just(lhs)?, zero(1)?],
        _ if is_all(rhs, 0) => [zero(0)?, zero(1)?],
        _ => [integer_constants(op)?, pairwise(op, 1, numeric::integer_excess(op.name())?)?],
    };
    Some(Folded::Each(both.into()))
}
