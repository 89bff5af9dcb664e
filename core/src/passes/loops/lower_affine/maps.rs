//! Computes affine expressions. Their divisions round down or up, where arith's round towards zero.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::affine;
use crate::dialects::affine::Applied;
use crate::ir::{AffineExpr, AffineOp, Op, Opcode, Value};
use crate::passes::build::arith;
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(compute_map, [affine::APPLY], "Becomes the arithmetic that its map spells.")
        .answers_to("AffineApplyLowering"),
    rule!(
        compute_extreme,
        [affine::MIN, affine::MAX],
        "Becomes the arithmetic for each result of its map, and a chain of minima or maxima."
    ),
];

fn compute_map(rw: &mut Rewriter, op: Op) -> Rewritten {
    let values = computed(rw, &map_of(rw, op)?)?;
    rw.replace(op, &values)
}

fn compute_extreme(rw: &mut Rewriter, op: Op) -> Rewritten {
    let choose = if rw.view(op).is(affine::MIN) { arith::MINSI } else { arith::MAXSI };
    let chosen = extreme(rw, &map_of(rw, op)?, choose)?;
    rw.replace(op, &[chosen])
}

fn map_of(rw: &Rewriter, op: Op) -> Result<Applied> {
    Applied::of(rw.view(op)).ok_or_else(|| reason!("it has no map"))
}

/// The value of each result.
pub fn computed(rw: &mut Rewriter, applied: &Applied) -> Result<Vec<Value>> {
    applied.results.iter().map(|expr| compute(rw, expr, applied)).collect()
}

/// The result that a chain of `choose` picks.
pub fn extreme(rw: &mut Rewriter, applied: &Applied, choose: Opcode) -> Result<Value> {
    let chosen = computed(rw, applied)?.into_iter().reduce(|best, next| arith::apply(rw, choose, &[best, next]));
    chosen.ok_or_else(|| reason!("its map gives no result to choose"))
}

pub fn compute(rw: &mut Rewriter, expr: &AffineExpr, applied: &Applied) -> Result<Value> {
    let operand = |list: &[Value], at: usize| list.get(at).copied().ok_or_else(|| reason!("it lacks an operand"));
    let (op, (lhs, rhs)) = match expr {
        AffineExpr::Dim(position) => return operand(&applied.dims, *position),
        AffineExpr::Symbol(position) => return operand(&applied.symbols, *position),
        AffineExpr::Const(number) => return Ok(arith::index(rw, *number)),
        AffineExpr::Binary(op, sides) => (*op, &**sides),
    };
    if let (AffineOp::Mod | AffineOp::FloorDiv | AffineOp::CeilDiv, AffineExpr::Const(divisor)) = (op, rhs) {
        ensure!(*divisor > 0, "its map divides by {divisor}, but a divisor must be positive");
    }
    let (lhs, rhs) = (compute(rw, lhs, applied)?, compute(rw, rhs, applied)?);
    Ok(match op {
        AffineOp::Add => arith::apply(rw, arith::ADDI, &[lhs, rhs]),
        AffineOp::Mul => arith::without_overflow(rw, arith::MULI, [lhs, rhs], false).value(),
        AffineOp::Mod => modulo(rw, lhs, rhs),
        AffineOp::FloorDiv => divide_down(rw, lhs, rhs),
        AffineOp::CeilDiv => divide_up(rw, lhs, rhs),
    })
}

fn minus(rw: &mut Rewriter, lhs: Value, rhs: Value) -> Value {
    arith::apply(rw, arith::SUBI, &[lhs, rhs])
}

/// The remainder, raised by the modulus if it is negative.
fn modulo(rw: &mut Rewriter, value: Value, modulus: Value) -> Value {
    let remainder = arith::apply(rw, arith::REMSI, &[value, modulus]);
    let zero = arith::index(rw, 0);
    let is_negative = arith::compare(rw, "slt", remainder, zero);
    let raised = arith::apply(rw, arith::ADDI, &[remainder, modulus]);
    arith::select(rw, is_negative, raised, remainder)
}

/// For a negative `x`, that is `-1 - (-1 - x) / divisor`.
fn divide_down(rw: &mut Rewriter, x: Value, divisor: Value) -> Value {
    let [zero, minus_one] = [0, -1].map(|number| arith::index(rw, number));
    let is_negative = arith::compare(rw, "slt", x, zero);
    let mirrored = minus(rw, minus_one, x);
    let dividend = arith::select(rw, is_negative, mirrored, x);
    let quotient = arith::apply(rw, arith::DIVSI, &[dividend, divisor]);
    let mirrored_back = minus(rw, minus_one, quotient);
    arith::select(rw, is_negative, mirrored_back, quotient)
}

/// For a positive `x`, that is `(x - 1) / divisor + 1`, and otherwise `-(-x / divisor)`.
fn divide_up(rw: &mut Rewriter, x: Value, divisor: Value) -> Value {
    let [zero, one] = [0, 1].map(|number| arith::index(rw, number));
    let is_not_positive = arith::compare(rw, "sle", x, zero);
    let (negated, lowered) = (minus(rw, zero, x), minus(rw, x, one));
    let dividend = arith::select(rw, is_not_positive, negated, lowered);
    let quotient = arith::apply(rw, arith::DIVSI, &[dividend, divisor]);
    let (negated_back, raised) = (minus(rw, zero, quotient), arith::apply(rw, arith::ADDI, &[quotient, one]));
    arith::select(rw, is_not_positive, negated_back, raised)
}
