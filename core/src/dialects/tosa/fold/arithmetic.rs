//! Folders of the ops that compute numbers.

use super::{filled, input_if, is_all, is_number, just, signed, splat_of};
use crate::dialects::{Folded, tosa};
use crate::ir::{Attr, DYNAMIC, OpView, Type, ValueView};
use crate::known_faults::{self, Faults};
use crate::numeric::{Float, wrap_signed, wrap_unsigned};

pub fn add(op: OpView, faults: &mut Faults) -> Option<Folded> {
    let [lhs, rhs] = numbers(op)?;
    without_identity(op, lhs, rhs, 0, faults)
        .or_else(|| without_identity(op, rhs, lhs, 0, faults))
        .or_else(|| combine_splats(op, i128::wrapping_add, |a, b| a + b))
}

pub fn sub(op: OpView, faults: &mut Faults) -> Option<Folded> {
    let [lhs, rhs] = numbers(op)?;
    without_identity(op, lhs, rhs, 0, faults).or_else(|| combine_splats(op, i128::wrapping_sub, |a, b| a - b))
}

pub fn intdiv(op: OpView, _: &mut Faults) -> Option<Folded> {
    let [lhs, rhs] = numbers(op).filter(|[lhs, rhs]| lhs.ty() == rhs.ty())?;
    if is_all(lhs, 0) {
        return filled(op, splat_of(lhs)?);
    }
    input_if(op, is_all(rhs, 1))
        .or_else(|| filled(op, Attr::int(lhs.constant_int()?.checked_div(rhs.constant_int()?)?, lhs.element())))
}

pub fn mul(op: OpView, faults: &mut Faults) -> Option<Folded> {
    let widens_i32 = *op.operand(0).element() == Type::I32 && *op.result(0).element() != Type::I32;
    let loses_shift = widens_i32 && op.operand(2).constant_int() != Some(0);
    product(op, faults).filter(|_| !loses_shift || faults.reproduce(&known_faults::PRODUCT_IN_32_BITS))
}

fn product(op: OpView, faults: &mut Faults) -> Option<Folded> {
    let [lhs, rhs] = numbers(op)?;
    // MLIR 22 shifts only a product whose result is an i32.
    let shift = if *op.result(0).element() == Type::I32 { op.operand(2).constant_int()? } else { 0 };
    let shift = shift.max(0) as u32;
    let mut simplify = |value, factor| {
        times_zero(op, value, factor, faults)
            .or_else(|| without_identity(op, value, factor, 1i64.checked_shl(shift)?, faults))
    };
    simplify(rhs, lhs).or_else(|| simplify(lhs, rhs)).or_else(|| match (splat_of(lhs)?, splat_of(rhs)?) {
        (Attr::Float(a), Attr::Float(b)) => filled(op, Attr::Float(a.combine(b, |a, b| a * b))),
        (a, b) => integer_product(op, &a, &b, shift, faults),
    })
}

pub fn abs(op: OpView, _: &mut Faults) -> Option<Folded> {
    input_if(op, op.operand(0).defined_by(tosa::ABS).is_some())
}

pub fn negate(op: OpView, faults: &mut Faults) -> Option<Folded> {
    let inner = op.operand(0).defined_by(tosa::NEGATE)?;
    let mut zero_points = [op, inner].into_iter().flat_map(|negation| negation.operands().skip(1));
    let folded = just(op, inner.operand(0)).filter(|_| zero_points.all(|zero_point| is_all(zero_point, 0)))?;
    // From 32 bits on, negating the minimum is undefined rather than saturating.
    let element = op.result(0).element();
    let saturates = !element.is_float() && element.width().is_none_or(|width| width < 32);
    (!saturates || faults.reproduce(&known_faults::DOUBLE_NEGATION)).then_some(folded)
}

pub fn reciprocal(op: OpView, _: &mut Faults) -> Option<Folded> {
    let divisor = splat_of(op.operand(0))?.as_float()?;
    filled(op, Attr::Float(Float::new(divisor.kind, 1.0).combine(divisor, |a, b| a / b)))
}

/// The first two operands, if they and the result are ranked tensors of plain numbers.
fn numbers(op: OpView<'_>) -> Option<[ValueView<'_>; 2]> {
    let operands = [op.operand(0), op.operand(1)];
    let is_plain = |value: ValueView| value.ty().rank().is_some() && is_number(value.element());
    operands.into_iter().chain(op.results()).all(is_plain).then_some(operands)
}

/// Folds to `value` if `other` is full of the op's identity.
fn without_identity(
    op: OpView,
    value: ValueView,
    other: ValueView,
    identity: i64,
    faults: &mut Faults,
) -> Option<Folded> {
    let folded = just(op, value).filter(|_| is_all(other, identity))?;
    if changes_a_zero(op, value, other) && !faults.reproduce(&known_faults::SIGN_OF_ZERO) {
        return None;
    }
    let mut sizes = value.ty().shape()?.iter().zip(other.ty().shape()?);
    let may_broadcast = sizes.any(|(&size, &other)| size == DYNAMIC && other != 1);
    (!may_broadcast || faults.reproduce(&known_faults::IDENTITY_THAT_BROADCASTS)).then_some(folded)
}

/// Whether adding or subtracting `zero` may turn a -0 in `value` into +0.
fn changes_a_zero(op: OpView, value: ValueView, zero: ValueView) -> bool {
    let float = |value| splat_of(value).and_then(|scalar| scalar.as_float());
    let is_minus_zero = |float: Float| float.value() == 0.0 && float.value().is_sign_negative();
    let Some(zero) = float(zero).filter(|zero| zero.value() == 0.0) else { return false };
    let adds_plus_zero = is_minus_zero(zero) == op.is(tosa::SUB);
    adds_plus_zero && is_minus_zero(float(value).unwrap_or(Float::new(zero.kind, -0.0)))
}

fn times_zero(op: OpView, value: ValueView, factor: ValueView, faults: &mut Faults) -> Option<Folded> {
    let zero = splat_of(factor).filter(|_| is_all(factor, 0) && value.ty() == op.result(0).ty())?;
    let folded = filled(op, zero.clone())?;
    let is_exact = zero.as_float().is_none_or(|zero| {
        let known = splat_of(value).and_then(|scalar| scalar.as_float());
        known.is_some_and(|known| known.combine(zero, |a, b| a * b) == zero)
    });
    (is_exact || faults.reproduce(&known_faults::FLOAT_TIMES_ZERO)).then_some(folded)
}

fn combine_splats(op: OpView, ints: fn(i128, i128) -> i128, floats: fn(f64, f64) -> f64) -> Option<Folded> {
    let scalar = match (splat_of(op.operand(0))?, splat_of(op.operand(1))?) {
        (Attr::Float(a), Attr::Float(b)) => Attr::Float(a.combine(b, floats)),
        (a, b) => Attr::int(ints(a.as_int()?, b.as_int()?), op.result(0).element()),
    };
    filled(op, scalar)
}

fn integer_product(op: OpView, a: &Attr, b: &Attr, shift: u32, faults: &mut Faults) -> Option<Folded> {
    let element = op.result(0).element();
    op.result(0).ty().static_shape()?;
    if shift > 0 {
        let half = 1i64.checked_shl(shift - 1).filter(|_| shift < 64)?;
        let shifted = signed(a)?.checked_mul(signed(b)?)?.checked_add(half.into())? >> shift;
        return filled(op, Attr::int(shifted, element)).filter(|_| wrap_signed(shifted, 32) == shifted);
    }
    let product = a.as_int()?.wrapping_mul(b.as_int()?);
    let right = Attr::int(product, element);
    let cut = Attr::int(wrap_unsigned(product, a.ty()?.width()?) as i128, element);
    filled(op, if cut != right && faults.reproduce(&known_faults::WIDENING_PRODUCT) { cut } else { right })
}
