//! Builds TOSA ops that treat the bits of a signless tensor as unsigned numbers.
//!
//! None of them can overflow, so the rewritten program is defined wherever the original was.

use crate::diagnostic::{Result, ensure};
use crate::dialects::tosa::stored;
use crate::ir::{Attr, Dense, Opcode, Type, Value};
use crate::numeric::{max_unsigned, min_signed};
use crate::passes::build::tosa;
use crate::rewrite::Rewriter;

pub fn width(rw: &Rewriter, x: Value) -> u32 {
    stored(rw.value(x)).width().unwrap_or(0)
}

/// The narrowest of TOSA's accumulators that holds every unsigned number of that width.
pub fn roomy(width: u32) -> Option<Type> {
    [32, 64].into_iter().find(|&room| room > width).map(Type::int)
}

/// A constant of the elements of `x`, which broadcasts to it.
pub fn constant_like(rw: &mut Rewriter, x: Value, number: impl FnOnce(&Type) -> Attr) -> Result<Value> {
    let ty = rw.type_of(x);
    if ty.rank().is_none() && ty.element().is_int() {
        // Broadcasting needs equal ranks, so where the rank is unknown `x` itself lends its shape.
        let number = number(ty.element());
        return Ok(clamp(rw, x, number.clone(), number));
    }
    let ranked = rw.value(x).ranked().map_err(|reason| reason.run_first("tosa-infer-shapes"))?;
    let ty = Type::tensor(&vec![1; ranked.rank()], &ranked.element);
    Ok(tosa::constant(rw, Dense::splat(ty.clone(), number(&ranked.element)), &ty))
}

/// An elementwise op whose result is a `ty`.
pub fn apply(rw: &mut Rewriter, opcode: Opcode, operands: &[Value], ty: &Type) -> Value {
    rw.op(opcode).operands(operands).result(ty).value()
}

/// An elementwise op of `x` and a number.
pub fn with_number(rw: &mut Rewriter, opcode: Opcode, x: Value, number: i128) -> Result<Value> {
    let number = constant_like(rw, x, |element| Attr::int(number, element))?;
    Ok(apply(rw, opcode, &[x, number], &rw.type_of(x)))
}

pub fn cast(rw: &mut Rewriter, x: Value, element: &Type) -> Value {
    let ty = rw.type_of(x);
    if ty.element() == element { x } else { apply(rw, tosa::CAST, &[x], &ty.with_element(element)) }
}

/// Flips the top bit, which takes 0 to 255 to -128 to 127 in the same order, and back. A zero point stays a constant.
pub fn flip(rw: &mut Rewriter, x: Value) -> Result<Value> {
    let (ty, top_bit) = (rw.type_of(x), min_signed(width(rw, x)));
    match rw.value(x).constant_int().filter(|_| ty.static_shape().is_some()) {
        Some(known) => Ok(tosa::constant(rw, Dense::splat(ty.clone(), Attr::int(known ^ top_bit, ty.element())), &ty)),
        None => with_number(rw, tosa::BITWISE_XOR, x, top_bit),
    }
}

/// Extends with zeros, if `element` is wider.
pub fn extend(rw: &mut Rewriter, x: Value, element: &Type) -> Result<Value> {
    let narrow = width(rw, x);
    if element.width() <= Some(narrow) {
        return Ok(x);
    }
    let extended = cast(rw, x, element);
    with_number(rw, tosa::BITWISE_AND, extended, max_unsigned(narrow) as i128)
}

/// Takes signed numbers to the nearest unsigned ones of a narrower type.
pub fn saturate(rw: &mut Rewriter, x: Value, element: &Type) -> Value {
    let ty = rw.type_of(x);
    let [low, high] = [0, max_unsigned(element.width().unwrap_or(0)) as i128].map(|it| Attr::int(it, ty.element()));
    let clamped = clamp(rw, x, low, high);
    cast(rw, clamped, element)
}

fn clamp(rw: &mut Rewriter, x: Value, low: Attr, high: Attr) -> Value {
    let ty = rw.type_of(x);
    rw.op(tosa::CLAMP).operands(&[x]).attr("min_val", low).attr("max_val", high).result(&ty).value()
}

/// Adds without a wider type, as `(a | b) + (a & b)`. Where the sum fits, the second term has no top bit.
pub fn add(rw: &mut Rewriter, a: Value, b: Value, ty: &Type) -> Result<Value> {
    let [either, both] = [tosa::BITWISE_OR, tosa::BITWISE_AND].map(|opcode| apply(rw, opcode, &[a, b], ty));
    moved_by(rw, tosa::ADD, either, both)
}

/// Subtracts without a wider type, as `(a & !b) - (b & !a)`. Where `a` is the greater, the second term has no top bit.
pub fn subtract(rw: &mut Rewriter, a: Value, b: Value, ty: &Type) -> Result<Value> {
    let differing = apply(rw, tosa::BITWISE_XOR, &[a, b], ty);
    let [only_a, only_b] = [a, b].map(|x| apply(rw, tosa::BITWISE_AND, &[differing, x], ty));
    moved_by(rw, tosa::SUB, only_a, only_b)
}

/// Adds or subtracts a `distance` that has no top bit, and so reads the same as a signed number.
fn moved_by(rw: &mut Rewriter, opcode: Opcode, x: Value, distance: Value) -> Result<Value> {
    let flipped = flip(rw, x)?;
    let moved = apply(rw, opcode, &[flipped, distance], &rw.type_of(x));
    flip(rw, moved)
}

pub fn to_float(rw: &mut Rewriter, x: Value, float: &Type) -> Result<Value> {
    if let Some(roomy) = roomy(width(rw, x)) {
        let extended = extend(rw, x, &roomy)?;
        return Ok(cast(rw, extended, float));
    }
    ensure!(float.width() <= Some(64), "no signed integer is wide enough to take its elements to {float}");
    // A number with its top bit set is halved, and doubled as a float. Its last bit still decides the rounding.
    let half = with_number(rw, tosa::LOGICAL_RIGHT_SHIFT, x, 1)?;
    let last_bit = with_number(rw, tosa::BITWISE_AND, x, 1)?;
    let half = apply(rw, tosa::BITWISE_OR, &[half, last_bit], &rw.type_of(x));
    let [small, half] = [x, half].map(|integer| cast(rw, integer, float));
    let large = apply(rw, tosa::ADD, &[half, half], &rw.type_of(half));
    choose_from(rw, x, 0.0, small, large)
}

pub fn from_float(rw: &mut Rewriter, x: Value, element: &Type) -> Result<Value> {
    if let Some(roomy) = element.width().and_then(roomy) {
        let rounded = cast(rw, x, &roomy);
        return Ok(saturate(rw, rounded, element));
    }
    // The upper half of the range is converted without its top bit.
    let x = if width(rw, x) < 64 { cast(rw, x, &Type::F64) } else { x };
    let top_bit = -(min_signed(64) as f64);
    let offset = constant_like(rw, x, |float| Attr::number(top_bit, float))?;
    let rest = apply(rw, tosa::SUB, &[x, offset], &rw.type_of(x));
    let [small, rest] = [x, rest].map(|float| cast(rw, float, element));
    let (small, large) = (with_number(rw, tosa::MAXIMUM, small, 0)?, flip(rw, rest)?);
    choose_from(rw, x, top_bit, large, small)
}

/// `then` where `x` is at least `bound`.
fn choose_from(rw: &mut Rewriter, x: Value, bound: f64, then: Value, otherwise: Value) -> Result<Value> {
    let bound = constant_like(rw, x, |element| Attr::number(bound, element))?;
    let reaches = apply(rw, tosa::GREATER_EQUAL, &[x, bound], &rw.type_of(x).with_element(&Type::I1));
    Ok(apply(rw, tosa::SELECT, &[reaches, then, otherwise], &rw.type_of(then)))
}
