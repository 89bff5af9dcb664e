//! The folder of `tosa.cast`.

use super::{filled, input_if, is_number, splat_of};
use crate::dialects::Folded;
use crate::ir::{Attr, OpView, Type};
use crate::known_faults::{self, Faults};
use crate::numeric::{Float, Int, max_signed, max_unsigned, min_signed};

pub fn cast(op: OpView, faults: &mut Faults) -> Option<Folded> {
    input_if(op, true).or_else(|| {
        let (input, result) = (op.operand(0), op.result(0));
        let scalar = splat_of(input).filter(|_| is_number(input.element()) && result.ty().static_shape().is_some())?;
        filled(op, convert(scalar, result.element(), faults)?)
    })
}

fn convert(scalar: Attr, to: &Type, faults: &mut Faults) -> Option<Attr> {
    Some(match (scalar, to) {
        (Attr::Float(float), Type::Float(kind)) => Attr::Float(float.convert(*kind)),
        (Attr::Float(float), &Type::I1) => {
            let (right, rounded) = (Attr::int(float.value() != 0.0, to), round_and_saturate(float, to)?);
            if rounded != right && faults.reproduce(&known_faults::CAST_FLOAT_TO_BOOL) { rounded } else { right }
        }
        (Attr::Float(float), Type::Int(_)) => round_and_saturate(float, to)?,
        (Attr::Int(1, Type::I1), Type::Float(_)) if faults.reproduce(&known_faults::CAST_TRUE_TO_FLOAT) => {
            Attr::number(-1.0, to)
        }
        (Attr::Int(int, _), Type::Float(kind)) => Attr::Float(Int::new(int, 128).to_float(true, *kind)),
        (Attr::Int(int, _), &Type::I1) => Attr::bool(int != 0),
        (Attr::Int(int, _), Type::Int(_)) => {
            let differs_from_bool = to.width() == Some(1) && int != 0 && int % 2 == 0;
            Attr::int(
                if differs_from_bool && faults.reproduce(&known_faults::UNSIGNED_BIT_AS_BOOL) { 1 } else { int },
                to,
            )
        }
        _ => return None,
    })
}

/// NaN gives 0.
fn round_and_saturate(float: Float, to: &Type) -> Option<Attr> {
    let width = to.width()?;
    let (least, most) = match to.is_unsigned_int() {
        true => (0, max_unsigned(width).try_into().ok()?),
        false => (min_signed(width), max_signed(width)),
    };
    Some(Attr::int((float.value().round_ties_even() as i128).clamp(least, most), to))
}
