//! What `tosa.cast` does to one element.

use super::signless;
use crate::dialects::{builtin, math};
use crate::ir::{Type, Value};
use crate::known_faults::{FLOAT_OUT_OF_RANGE, TRUE_AS_MINUS_ONE, UNSIGNED_AS_SIGNED};
use crate::numeric::{FloatKind, max_signed, max_unsigned, min_signed};
use crate::passes::build::arith::{self, apply, cast, compare, select};
use crate::rewrite::Rewriter;

/// `from` and `to` are as declared; `x` and the result have no signedness.
pub fn convert(rw: &mut Rewriter, x: Value, from: &Type, to: &Type) -> Value {
    let target = signless(to);
    match (from, to) {
        _ if signless(from) == target => x,
        (Type::Float(kind), &Type::I1) if !kind.has_sign() && !rw.reproduce(&FLOAT_OUT_OF_RANGE) => {
            arith::int(rw, 1, to)
        }
        (_, &Type::I1) => {
            let zero = arith::number(rw, 0.0, &signless(from));
            compare(rw, if from.is_float() { "une" } else { "ne" }, x, zero)
        }
        (&Type::I1, _) => cast(rw, if to.is_float() { arith::UITOFP } else { arith::EXTUI }, x, &target),
        (Type::Float(_), Type::Float(_)) => resize_float(rw, x, from, to),
        (Type::Float(kind), _) => saturate(rw, x, *kind, to),
        (_, Type::Float(_)) if from.is_unsigned_int() => {
            // It changes nothing, but MLIR 22 prints it.
            let same = cast(rw, builtin::UNREALIZED_CONVERSION_CAST, x, &signless(from));
            cast(rw, arith::UITOFP, same, to)
        }
        (_, Type::Float(_)) => cast(rw, arith::SITOFP, x, to),
        _ => resize_int(rw, x, from, &target),
    }
}

/// Extends or truncates an integer that was declared as `from`.
pub fn resize_int(rw: &mut Rewriter, x: Value, from: &Type, to: &Type) -> Value {
    let opcode = match from.width().cmp(&to.width()) {
        std::cmp::Ordering::Equal => return x,
        std::cmp::Ordering::Greater => arith::TRUNCI,
        std::cmp::Ordering::Less if from.is_unsigned_int() && !rw.reproduce(&UNSIGNED_AS_SIGNED) => arith::EXTUI,
        std::cmp::Ordering::Less => arith::EXTSI,
    };
    cast(rw, opcode, x, to)
}

/// As [`resize_int`], where the integer may be a boolean.
pub fn resize_number(rw: &mut Rewriter, x: Value, from: &Type, to: &Type) -> Value {
    match *from == Type::I1 && from != to && !rw.reproduce(&TRUE_AS_MINUS_ONE) {
        true => cast(rw, arith::EXTUI, x, to),
        false => resize_int(rw, x, from, to),
    }
}

/// arith has no op between two floats of one width, so those go through `f32`, which holds both exactly.
fn resize_float(rw: &mut Rewriter, x: Value, from: &Type, to: &Type) -> Value {
    let x = if from.width() == to.width() { cast(rw, arith::EXTF, x, &Type::F32) } else { x };
    cast(rw, if from.width() < to.width() { arith::EXTF } else { arith::TRUNCF }, x, to)
}

pub fn clamp_float(rw: &mut Rewriter, x: Value, low: Value, high: Value) -> Value {
    let lowered = apply(rw, arith::MINIMUMF, &[x, high]);
    apply(rw, arith::MAXIMUMF, &[lowered, low])
}

/// A float of at most 8 bits that is no NaN, as an `f32`. LLVM has no such types, so MLIR 22 cannot take an
/// `arith.extf` of them any further. Where the bits hold only a sign and a finite magnitude, they are moved instead.
fn number_as_f32(rw: &mut Rewriter, x: Value, kind: FloatKind) -> Value {
    if kind.has_infinity() || !kind.has_sign() {
        return cast(rw, arith::EXTF, x, &Type::F32);
    }
    let bits = cast(rw, arith::BITCAST, x, &Type::int(kind.width()));
    let bits = cast(rw, arith::EXTSI, bits, &Type::I32);
    let distance = FloatKind::F32.precision() - kind.precision();
    let sign_and_magnitude = min_signed(32) | max_signed(kind.width()) << distance;
    let [distance, mask] = [distance.into(), sign_and_magnitude].map(|number| arith::int(rw, number, &Type::I32));
    let aligned = apply(rw, arith::SHLI, &[bits, distance]);
    let masked = apply(rw, arith::ANDI, &[aligned, mask]);
    let unbiased = cast(rw, arith::BITCAST, masked, &Type::F32);
    let bias = arith::number(rw, kind.smallest_normal() / FloatKind::F32.smallest_normal(), &Type::F32);
    apply(rw, arith::MULF, &[unbiased, bias])
}

/// Rounds to the nearest integer, and gives the type's bound for a number beyond it.
fn saturate(rw: &mut Rewriter, x: Value, kind: FloatKind, to: &Type) -> Value {
    let (float, int, width) = (Type::Float(kind), signless(to), to.width().unwrap_or(64));
    let (convert, bits, least, most) = match to.is_unsigned_int() && !rw.reproduce(&UNSIGNED_AS_SIGNED) {
        true => (arith::FPTOUI, width, 0, max_unsigned(width.min(127)) as i128),
        false => (arith::FPTOSI, width.saturating_sub(1), min_signed(width), max_signed(width)),
    };
    let finite_values_fit = bits as i32 > libm::ilogb(kind.largest());
    let rounds_past_largest = kind.largest().fract() != 0.0;
    let lacks_a_number = (finite_values_fit && !kind.has_infinity()) || rounds_past_largest || !kind.has_sign();
    if lacks_a_number && !rw.reproduce(&FLOAT_OUT_OF_RANGE) {
        let widened = number_as_f32(rw, x, kind);
        return saturate(rw, widened, FloatKind::F32, to);
    }
    let rounded = apply(rw, math::ROUNDEVEN, &[x]);
    // Only the infinities need care.
    if finite_values_fit {
        let zero = (least == 0).then(|| arith::number(rw, 0.0, &float));
        let rounded = zero.map_or(rounded, |zero| apply(rw, arith::MAXIMUMF, &[rounded, zero]));
        let converted = cast(rw, convert, rounded, &int);
        let infinities = [f64::INFINITY, f64::NEG_INFINITY].map(|infinity| arith::number(rw, infinity, &float));
        let [too_large, too_small] = infinities.map(|infinity| compare(rw, "ueq", rounded, infinity));
        let [least, most] = [least, most].map(|bound| arith::int(rw, bound, &int));
        let capped = select(rw, too_large, most, converted);
        return select(rw, too_small, least, capped);
    }
    let low = arith::number(rw, least as f64, &float);
    if kind.precision() >= bits {
        let high = arith::number(rw, most as f64, &float);
        let clamped = clamp_float(rw, rounded, low, high);
        return cast(rw, convert, clamped, &int);
    }
    // The largest integer is no float, but the power of two after it is.
    let past_the_end = arith::number(rw, most as f64 + 1.0, &float);
    let most = arith::int(rw, most, &int);
    let raised = apply(rw, arith::MAXIMUMF, &[rounded, low]);
    let converted = cast(rw, convert, raised, &int);
    let too_large = compare(rw, "uge", rounded, past_the_end);
    select(rw, too_large, most, converted)
}
