//! A run that rounds otherwise, where an op has several right results and no tensor of its own to be moved in.
//!
//! Check makes such runs to learn how far a right program can be from the interpreter's values.

use super::meaning::meaning;
use crate::dialects::linalg::Structured;
use crate::dialects::{arith, math, tosa};
use crate::ir::{OpView, Opcode};
use crate::numeric::FloatKind;

/// The functions that libraries do not round correctly.
#[rustfmt::skip]
pub const APPROXIMATED: [Opcode; 26] = [
    math::EXP, math::EXP2, math::LOG, math::LOG2, math::LOG10, math::POWF, math::FPOWI, math::RSQRT, math::CBRT,
    math::ERF, math::ERFC, math::SIN, math::COS, math::TAN, math::ASIN, math::ACOS, math::ATAN, math::ATAN2,
    math::SINH, math::COSH, math::TANH, math::ASINH, math::ACOSH, math::ATANH, math::EXPM1, math::LOG1P,
];

/// Which results go up and which go down. Its complement leans the other way throughout.
#[derive(Clone, Copy)]
pub struct Leaning(pub u64);

/// Whether a [`Leaning`] bears on the op. A linalg op has a bound of its own for the functions in its body.
pub fn may_lean(op: OpView) -> bool {
    let is_in_linalg = || op.parent().is_some_and(|parent| Structured::of(parent).is_some());
    match meaning(op) {
        tosa::RESCALE => op.case("rounding_mode").is_ok_and(|mode| mode == "INEXACT_ROUND"),
        opcode => APPROXIMATED.contains(&opcode) && (waives_digits_near_zero(op) || !is_in_linalg()),
    }
}

/// The flag `afn` allows `exp(x) - 1` and `log(1 + x)`, which are rounded as a number near 1 is.
pub fn waives_digits_near_zero(op: OpView) -> bool {
    matches!(op.opcode(), math::EXPM1 | math::LOG1P) && arith::has_flags(op, "fastmath", &["afn"])
}

impl Leaning {
    /// 1 or -1.
    fn sign(self, key: u64) -> f64 {
        if self.0 >> (key % 61) & 1 == 0 { 1.0 } else { -1.0 }
    }

    /// What a function gives for the bits `operand`, where the right `value` is missed by a rounding or two.
    pub fn approximated(self, is_rough: bool, kind: FloatKind, operand: u64, value: f64) -> f64 {
        // Every library has these right.
        if !value.is_finite() || value == 0.0 || value.abs() == 1.0 {
            return value;
        }
        let size = if is_rough { value.abs().max(1.0) } else { value.abs() };
        kind.round(value + self.sign(operand) * kind.epsilon() * size)
    }

    /// The element at `index` of an inexact rescale, whose `product` may have been worked out in `f32`. That takes
    /// three roundings, and a tie may go either way.
    pub fn rescaled(self, index: usize, product: f64) -> i64 {
        let error = 1.5 * FloatKind::F32.epsilon() * product.abs();
        (product + self.sign(index as u64) * error).round() as i64
    }
}
