//! Folds float arithmetic.

use super::{constants, has_flags, just, may_be_constant, uniform_float};
use crate::dialects::{Folded, arith};
use crate::ir::{Attr, OpView};
use crate::known_faults::Faults;
use crate::numeric::{self, Float};

pub fn float(op: OpView, _: &mut Faults) -> Option<Folded> {
    identity(op).or_else(|| float_constants(op, |_| true, op.is(arith::NEGF)))
}

fn identity(op: OpView) -> Option<Folded> {
    let (lhs, rhs) = (op.operand(0), op.operand(1));
    let neutral = match op.opcode() {
        arith::NEGF => return just(lhs.defined_by(arith::NEGF)?.operand(0)),
        arith::MAXIMUMF | arith::MINIMUMF | arith::MAXNUMF | arith::MINNUMF if lhs.id == rhs.id => {
            return just(rhs);
        }
        arith::MAXNUMF | arith::MINNUMF => return just(lhs).filter(|_| uniform_float(rhs).is_some_and(f64::is_nan)),
        arith::MULF if uniform_float(rhs)? == 0.0 && has_flags(op, "fastmath", &["nnan", "nsz"]) => return just(rhs),
        arith::ADDF => -0.0,
        arith::SUBF => 0.0,
        arith::MULF | arith::DIVF => 1.0,
        arith::MAXIMUMF => f64::NEG_INFINITY,
        arith::MINIMUMF => f64::INFINITY,
        _ => return None,
    };
    just(lhs).filter(|_| uniform_float(rhs).is_some_and(|value| value.total_cmp(&neutral).is_eq()))
}

/// The result of a float op of any dialect, from constants whose first operand `is_folded` allows.
/// An op that only `sets_sign` keeps the other bits of a NaN.
pub fn float_constants(op: OpView, is_folded: fn(f64) -> bool, sets_sign: bool) -> Option<Folded> {
    may_be_constant(op).then_some(())?;
    let (unary, binary) = (numeric::float_unary(op.name()), numeric::float_binary(op.name()));
    constants(op, 0, &|scalars| {
        let (a, b) = (scalars.first()?.as_float().filter(|a| is_folded(a.value()))?, scalars.last()?.as_float()?);
        let value = match unary {
            Some(compute) => compute(a.value()),
            None => binary?(a.value(), b.value()),
        };
        // Which NaN the hardware gives differs between machines, so it is chosen here.
        Some(Attr::Float(match [a, b].into_iter().find(|operand| operand.value().is_nan()) {
            _ if !value.is_nan() => Float::new(a.kind, value),
            _ if sets_sign => a.with_sign_of(value),
            Some(nan) => nan.quieted(),
            None => Float::new(a.kind, f64::NAN),
        }))
    })
}
