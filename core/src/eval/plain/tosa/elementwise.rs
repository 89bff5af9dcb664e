//! Ops that compute each element from the elements at the same place, after broadcasting.

use super::call::Call;
use super::layout::strided;
use super::number::{Format, Number, Numbers, Search};
use crate::diagnostic::{Result, ensure, refuse};
use crate::dialects::math;
use crate::dialects::tosa;
use crate::eval::buffer::packed;
use crate::eval::tensor::Tensor;
use crate::ir::{Attr, Opcode, Type};
use crate::numeric::{apply_scale, float_unary, wrap_unsigned};

/// The first operands, with each size of 1 stretched to the size that the others have.
fn broadcast<const COUNT: usize>(call: &mut Call) -> Result<[Tensor; COUNT]> {
    let Some(operands) = call.operands.first_chunk::<COUNT>() else { refuse!("it has too few operands") };
    let mut shape = operands[0].shape.clone();
    for other in operands.iter().map(|operand| &operand.shape) {
        let fits = shape.len() == other.len() && shape.iter().zip(other).all(|(&a, &b)| a == b || a == 1 || b == 1);
        ensure!(fits, "the sizes {shape:?} and {other:?} do not broadcast");
        shape.iter_mut().zip(other).filter(|(size, _)| **size == 1).for_each(|(size, &other)| *size = other);
    }
    let mut stretched = operands.clone();
    for operand in stretched.iter_mut().filter(|operand| operand.shape != shape) {
        let steps = packed(&operand.shape, 1).into_iter().zip(&operand.shape);
        let steps: Vec<_> = steps.map(|(stride, &size)| if size == 1 { 0 } else { stride }).collect();
        *operand = strided(call, operand, shape.clone(), 0, steps)?;
    }
    Ok(stretched)
}

pub fn unary<N: Number, R: Number>(call: &mut Call, compute: &dyn Fn(N) -> Result<R>) -> Result<Tensor> {
    let elements = call.elements::<N>(0)?;
    call.generate(&call.operand(0)?.shape, |index| compute(elements.at(index)))
}

fn binary<N: Number, R: Number>(call: &mut Call, compute: &dyn Fn(N, N) -> Result<R>) -> Result<Tensor> {
    let [first, second] = broadcast(call)?;
    let (left, right) = (Numbers::<N>::of(&first)?, Numbers::<N>::of(&second)?);
    call.generate(&first.shape, |index| compute(left.at(index), right.at(index)))
}

pub fn select<N: Number>(call: &mut Call) -> Result<Tensor> {
    let [condition, first, second] = broadcast(call)?;
    let (chosen, first, second) =
        (Numbers::<i64>::of(&condition)?, Numbers::<N>::of(&first)?, Numbers::<N>::of(&second)?);
    call.generate(&condition.shape, |index| Ok(if chosen.at(index) != 0 { first.at(index) } else { second.at(index) }))
}

impl Search {
    pub fn of(call: &Call, largest: bool) -> Result<Self> {
        Ok(Self { largest, ignores_nan: call.ignores_nan(), format: Format::of(&call.operand(0)?.element) })
    }
}

fn extreme<N: Number>(call: &mut Call) -> Result<Tensor> {
    let search = Search::of(call, call.op.is(tosa::MAXIMUM))?;
    binary(call, &|a: N, b| Ok(a.extreme(b, &search)))
}

fn clamp<N: Number>(call: &mut Call, read: fn(&Attr) -> Option<N>) -> Result<Tensor> {
    let (min, max) = (call.op.read("min_val", read)?, call.op.read("max_val", read)?);
    let (larger, smaller) = (Search::of(call, true)?, Search::of(call, false)?);
    unary(call, &|x: N| Ok(x.extreme(min, &larger).extreme(max, &smaller)))
}

pub fn on_floats(call: &mut Call) -> Result<Tensor> {
    let format = call.result_format();
    let function: fn(f64) -> f64 = match call.op.opcode() {
        tosa::ADD => return combine_floats(call, |a, b| a + b),
        tosa::SUB => return combine_floats(call, |a, b| a - b),
        tosa::POW => return combine_floats(call, libm::pow),
        tosa::MUL => return product_shift(call).and_then(|_| combine_floats(call, |a, b| a * b)),
        tosa::MAXIMUM | tosa::MINIMUM => return extreme::<f64>(call),
        tosa::CLAMP => return clamp(call, |bound| Some(bound.as_float()?.value())),
        tosa::EQUAL => return binary(call, &|a: f64, b| Ok(i64::from(a == b))),
        tosa::GREATER => return binary(call, &|a: f64, b| Ok(i64::from(a > b))),
        tosa::GREATER_EQUAL => return binary(call, &|a: f64, b| Ok(i64::from(a >= b))),
        tosa::NEGATE => call.zero_point::<f64>(1).and(call.zero_point::<f64>(2)).map(|_| |x: f64| -x)?,
        tosa::ABS => f64::abs,
        tosa::RECIPROCAL => f64::recip,
        tosa::SIGMOID => |x| 1.0 / (1.0 + libm::exp(-x)),
        opcode => match math_twin(opcode).and_then(|twin| float_unary(twin.name())) {
            Some(function) => function,
            None => refuse!("TOSA defines it on integers, and not on {}", call.operand(0)?.element),
        },
    };
    unary(call, &|x| Ok(format.round(function(x))))
}

/// The op of the math dialect that computes the same function.
fn math_twin(opcode: Opcode) -> Option<Opcode> {
    Some(match opcode {
        tosa::CEIL => math::CEIL,
        tosa::FLOOR => math::FLOOR,
        tosa::EXP => math::EXP,
        tosa::LOG => math::LOG,
        tosa::RSQRT => math::RSQRT,
        tosa::SIN => math::SIN,
        tosa::COS => math::COS,
        tosa::TANH => math::TANH,
        tosa::ERF => math::ERF,
        _ => return None,
    })
}

fn combine_floats(call: &mut Call, compute: fn(f64, f64) -> f64) -> Result<Tensor> {
    let format = call.result_format();
    binary(call, &|a, b| Ok(format.round(compute(a, b))))
}

fn product_shift(call: &Call) -> Result<i64> {
    let (shift, input) = (call.single::<i64>(2)?, Format::of(&call.operand(0)?.element));
    ensure!((0..64).contains(&shift), "its shift is {shift}, but must be from 0 to 63");
    ensure!(shift == 0 || input.ty == Type::I32, "its shift is {shift}, but must be 0 for {}", input.ty);
    Ok(shift)
}

pub fn on_integers(call: &mut Call) -> Result<Tensor> {
    let (input, result) = (Format::of(&call.operand(0)?.element), call.result_format());
    let each = |call: &mut Call, compute: &dyn Fn(i128) -> Result<i64>| unary(call, &|x| compute(input.read(x)));
    let pairs = |call: &mut Call, compute: &dyn Fn(i128, i128) -> Result<i64>| {
        binary(call, &|a, b| compute(input.read(a), input.read(b)))
    };
    let bits = |x: i128| wrap_unsigned(x, input.width);
    let distance = |by: i128| {
        ensure!(
            (0..input.width.into()).contains(&by),
            "it shifts by {by}, but {} allows 0 to {}",
            input.ty,
            input.width - 1
        );
        Ok(by as u32)
    };
    match call.op.opcode() {
        tosa::ABS => each(call, &|x| result.fit(x.abs(), format_args!("the absolute value of {x}"))),
        tosa::BITWISE_NOT | tosa::LOGICAL_NOT => each(call, &|x| Ok(result.wrap(!x))),
        tosa::CLZ => each(call, &|x| Ok(result.wrap((bits(x).leading_zeros() + input.width - 128).into()))),
        tosa::CLAMP => clamp(call, |bound| Some(bound.as_int()? as i64)),
        tosa::NEGATE => {
            let offset = i128::from(call.zero_point::<i64>(1)?) + i128::from(call.zero_point::<i64>(2)?);
            // It is computed in i32, so only the narrower types have room to saturate.
            each(call, &|x| match input.width {
                ..32 => Ok(result.saturate(offset - x)),
                _ => result.fit(-x, format_args!("the negation of {x}")),
            })
        }
        tosa::ADD => pairs(call, &|a, b| result.fit(a + b, format_args!("{a} + {b}"))),
        tosa::SUB => pairs(call, &|a, b| result.fit(a - b, format_args!("{a} - {b}"))),
        tosa::MUL => match product_shift(call)? {
            0 => pairs(call, &|a, b| Ok(result.wrap(a.wrapping_mul(b)))),
            shift => binary(call, &|a, b| {
                let Some(product) = apply_scale(a, b, shift, false) else { refuse!("{a} * {b} overflows i64") };
                result.fit(product, format_args!("{a} * {b} / 2^{shift}"))
            }),
        },
        tosa::INTDIV => pairs(call, &|a, b| {
            ensure!(b != 0, "it divides {a} by zero");
            result.fit(a / b, format_args!("{a} / {b}"))
        }),
        tosa::MAXIMUM | tosa::MINIMUM => extreme::<i64>(call),
        tosa::BITWISE_AND | tosa::LOGICAL_AND => pairs(call, &|a, b| Ok(result.wrap(a & b))),
        tosa::BITWISE_OR | tosa::LOGICAL_OR => pairs(call, &|a, b| Ok(result.wrap(a | b))),
        tosa::BITWISE_XOR | tosa::LOGICAL_XOR => pairs(call, &|a, b| Ok(result.wrap(a ^ b))),
        tosa::LOGICAL_LEFT_SHIFT => pairs(call, &|a, b| Ok(result.wrap(a << distance(b)?))),
        tosa::LOGICAL_RIGHT_SHIFT => pairs(call, &|a, b| Ok(result.wrap((bits(a) >> distance(b)?) as i128))),
        tosa::ARITHMETIC_RIGHT_SHIFT => {
            let rounds = i128::from(call.op.flag("round"));
            pairs(call, &|a, b| distance(b).map(|by| result.wrap((a + (rounds << by >> 1)) >> by)))
        }
        tosa::EQUAL => pairs(call, &|a, b| Ok((a == b).into())),
        tosa::GREATER => pairs(call, &|a, b| Ok((a > b).into())),
        tosa::GREATER_EQUAL => pairs(call, &|a, b| Ok((a >= b).into())),
        _ => refuse!("TOSA defines it on floats, and not on {}", input.ty),
    }
}
