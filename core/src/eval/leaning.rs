//! A run that rounds otherwise, where an op has several right results and no tensor of its own to be moved in.
//!
//! Check makes such runs to learn how far a right program can be from the interpreter's values.

use super::meaning::meaning;
use crate::dialects::linalg::Structured;
use crate::dialects::{math, tosa};
use crate::ir::{OpView, Opcode};
use crate::numeric::FloatKind;

/// The functions that libraries do not round correctly.
#[rustfmt::skip]
const APPROXIMATED: [Opcode; 24] = [
    math::EXP, math::EXP2, math::LOG, math::LOG2, math::LOG10, math::POWF, math::FPOWI, math::RSQRT, math::CBRT,
    math::ERF, math::ERFC, math::SIN, math::COS, math::TAN, math::ASIN, math::ACOS, math::ATAN, math::ATAN2,
    math::SINH, math::COSH, math::TANH, math::ASINH, math::ACOSH, math::ATANH,
];

/// MLIR computes these by way of a number near 1, whose rounding is then that of their result.
const BY_WAY_OF_ONE: [Opcode; 2] = [math::EXPM1, math::LOG1P];

/// Which results go up and which go down. Its complement leans the other way throughout.
#[derive(Clone, Copy)]
pub struct Leaning(pub u64);

/// Whether a [`Leaning`] bears on the op. A linalg op has a bound of its own for the functions in its body.
pub fn may_lean(op: OpView) -> bool {
    let is_in_linalg = || op.parent().is_some_and(|parent| Structured::of(parent).is_some());
    match meaning(op) {
        tosa::RESCALE => op.case("rounding_mode").is_ok_and(|mode| mode == "INEXACT_ROUND"),
        opcode => BY_WAY_OF_ONE.contains(&opcode) || (APPROXIMATED.contains(&opcode) && !is_in_linalg()),
    }
}

impl Leaning {
    /// 1 or -1.
    fn sign(self, key: u64) -> f64 {
        if self.0 >> (key % 61) & 1 == 0 { 1.0 } else { -1.0 }
    }

    /// What a function gives for the bits `operand`, where the right `value` is missed by a rounding or two.
    pub fn approximated(self, function: Opcode, kind: FloatKind, operand: u64, value: f64) -> f64 {
        // Every library has these right.
        if !value.is_finite() || value == 0.0 || value.abs() == 1.0 {
            return value;
        }
        let size = if BY_WAY_OF_ONE.contains(&function) { value.abs().max(1.0) } else { value.abs() };
        kind.round(value + self.sign(operand) * kind.epsilon() * size)
    }

    /// The element at `index` of an inexact rescale, whose `product` may have been worked out in `f32`. That takes
    /// three roundings, and a tie may go either way.
    pub fn rescaled(self, index: usize, product: f64) -> i64 {
        let error = 1.5 * FloatKind::F32.epsilon() * product.abs();
        (product + self.sign(index as u64) * error).round() as i64
    }
}
