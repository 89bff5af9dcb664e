//! Ops that change the element type.

use super::call::Call;
use super::elementwise::unary;
use super::number::{Format, range, scale};
use crate::diagnostic::{Result, ensure};
use crate::eval::leaning::may_lean;
use crate::eval::tensor::Tensor;
use crate::ir::Type;
use crate::numeric::{Int, wrap_signed, wrap_unsigned};

pub fn cast(call: &mut Call) -> Result<Tensor> {
    let (from, to) = (Format::of(&call.operand(0)?.element), call.result_format());
    match (&from.ty, &to.ty) {
        (Type::Float(_), Type::Float(_)) => unary(call, &|x| Ok(to.round(x))),
        (Type::Float(_), &Type::I1) => unary(call, &|x: f64| Ok(i64::from(x != 0.0))),
        (Type::Float(_), _) => unary(call, &|x: f64| {
            ensure!(!x.is_nan(), "it casts NaN to {}, which TOSA leaves undefined", to.ty);
            Ok(to.saturate(x.round_ties_even() as i128))
        }),
        (_, &Type::Float(kind)) => unary(call, &|x| Ok(Int::new(from.read(x), 128).to_float(true, kind).value())),
        (_, &Type::I1) => unary(call, &|x: i64| Ok(i64::from(x != 0))),
        _ => unary(call, &|x| Ok(to.wrap(from.read(x)))),
    }
}

/// One side of a rescale. An attribute says whether it is unsigned, whatever its type says.
struct Side {
    width: u32,
    is_unsigned: bool,
    zero_point: i64,
}

impl Side {
    fn of(call: &Call, element: &Type, flag: &str, operand: usize) -> Result<Self> {
        let mut side = Self { width: Format::of(element).width, is_unsigned: call.op.flag(flag), zero_point: 0 };
        side.zero_point = side.read(call.single(operand)?);
        let allowed = match (side.width, side.is_unsigned) {
            (8, _) => return Ok(side),
            (16, true) => &[0, 32768][..],
            _ => &[0],
        };
        let zero_point = side.zero_point;
        ensure!(
            allowed.contains(&zero_point),
            "{} is {zero_point}, but {element} allows only {allowed:?}",
            call.role(operand)
        );
        Ok(side)
    }

    fn read(&self, stored: i64) -> i64 {
        match self.is_unsigned {
            true => wrap_unsigned(stored.into(), self.width) as i64,
            false => wrap_signed(stored.into(), self.width) as i64,
        }
    }
}

/// `INEXACT_ROUND` allows a range of results, and that of `SINGLE_ROUND` is among them.
pub fn rescale(call: &mut Call) -> Result<Tensor> {
    let (input, elements, result) = (call.operand(0)?, call.elements::<i64>(0)?, call.result_format());
    let from = Side::of(call, &input.element, "input_unsigned", 3)?;
    let to = Side::of(call, &result.ty, "output_unsigned", 4)?;
    let channels = input.shape.last().copied().filter(|_| call.op.flag("per_channel")).unwrap_or(1);
    let (multipliers, shifts) = (call.exactly::<i64>(1, channels)?, call.exactly::<i64>(2, channels)?);
    let (scale32, double_round) = (call.op.flag("scale32"), call.op.case("rounding_mode")? == "DOUBLE_ROUND");
    let (accumulator, (min, max)) = (Format::of(&Type::I32), range(to.width, to.is_unsigned));
    let leaning = call.machine.budget.observer.leaning().filter(|_| may_lean(call.op));
    call.generate(&input.shape, |index| {
        let stored = from.read(elements.at(index));
        ensure!(stored >= 0 || !from.is_unsigned, "it scales {}, which overflows i64", stored as u64);
        let (value, channel) = (stored - from.zero_point, index % channels);
        let scaled = scale(value, multipliers[channel], shifts[channel], scale32, double_round)?;
        let product = || libm::scalbn(value as f64 * multipliers[channel] as f64, -shifts[channel] as i32);
        let scaled = leaning.map_or(scaled, |leaning| leaning.rescaled(index, product()));
        let moved = accumulator.fit((scaled + to.zero_point).into(), format_args!("{scaled} + {}", to.zero_point))?;
        Ok(result.wrap(i128::from(moved).clamp(min, max)))
    })
}
