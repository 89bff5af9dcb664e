//! `tosa.rescale`: subtract a zero point, scale, add a zero point, and saturate.

use super::{dims, numeric, require_declared, signless};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::{builtin, tosa};
use crate::ir::{AffineMap, Dense, Op, OpView, Opcode, Ranked, Type, Value, ValueView};
use crate::known_faults::{RESCALE_LOSES_FACTOR, UNSIGNED_AS_SIGNED};
use crate::numeric::{max_signed, max_unsigned, min_signed, wrap_unsigned};
use crate::passes::build::arith::{self, apply, cast};
use crate::passes::build::tosa::apply_scale;
use crate::passes::build::{linalg, tensor};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[rule!(
    lower_rescale,
    [tosa::RESCALE],
    "Wraps tosa.apply_scale in a linalg.generic that also moves the zero points and saturates."
)
.answers_to("RescaleConverter")];

const RETYPE: Opcode = builtin::UNREALIZED_CONVERSION_CAST;

/// A multiplier, shift or zero point: one number, or one for each channel.
enum Parameter {
    Known(Vec<i64>),
    Unknown(Ranked),
}

impl Parameter {
    fn of(value: ValueView) -> Result<Self> {
        let ranked = super::signless_numeric(value)?;
        ensure!(
            ranked.rank() == 1 && ranked.element.is_int(),
            "{} must be a list of integers, but is {}",
            value.role(),
            ranked.ty
        );
        Ok(value.constant_ints().map_or(Self::Unknown(ranked), Self::Known))
    }
}

/// Where the body finds a parameter: in hand, or as the element of that input.
#[derive(Clone, Copy)]
enum Source<T> {
    Known(T),
    Input(usize),
}

/// The inputs of the `linalg.generic`, as they are gathered.
struct Inputs {
    rank: usize,
    values: Vec<Value>,
    maps: Vec<AffineMap>,
}

impl Inputs {
    fn push<T>(&mut self, value: Value, per_channel: bool) -> Source<T> {
        self.values.push(value);
        self.maps.push(AffineMap::picking(self.rank, self.rank.checked_sub(1).filter(|_| per_channel)));
        Source::Input(self.values.len() - 1)
    }

    fn add_unknown<T>(&mut self, rw: &mut Rewriter, tensor: &Ranked) -> Source<T> {
        let single = match tensor.shape[..] {
            [1] => tensor.id,
            // Without channels, a list of dynamic size can have only one number.
            _ if self.rank == 0 => tensor::cast(rw, tensor.id, &tensor.ty.with_shape(&[1])),
            _ => return self.push(tensor.id, true),
        };
        let scalar = tensor::collapse_shape(rw, single, &[], &Type::tensor(&[], &tensor.element));
        self.push(scalar, false)
    }

    fn add_factor(&mut self, rw: &mut Rewriter, factor: &Parameter, ty: &Type) -> Source<Value> {
        match factor {
            Parameter::Known(only) if only.len() == 1 => Source::Known(arith::int(rw, only[0], ty)),
            Parameter::Known(all) => {
                let constant = arith::constant(rw, Dense::from_i64s(Type::tensor(&[all.len() as i64], ty), all).into());
                self.push(constant, true)
            }
            Parameter::Unknown(tensor) => self.add_unknown(rw, tensor),
        }
    }

    fn add_zero_point(&mut self, rw: &mut Rewriter, zero_point: &Parameter) -> Source<i64> {
        match zero_point {
            Parameter::Known(numbers) => Source::Known(numbers.first().copied().unwrap_or(0)),
            Parameter::Unknown(tensor) => self.add_unknown(rw, tensor),
        }
    }
}

/// The input's or the result's integers.
struct Side {
    declared: Type,
    width: u32,
    unsigned: bool,
    /// At least 32 bits, which is what `tosa.apply_scale` takes.
    working: Type,
}

impl Side {
    fn of(op: OpView, value: ValueView, flag: &str) -> Result<Self> {
        let Type::Int(int) = numeric(value)?.element else {
            return Err(reason!("{} must have integer elements", value.role()));
        };
        Ok(Self {
            declared: Type::Int(int),
            width: int.width,
            unsigned: op.flag(flag),
            working: Type::int(int.width.max(32)),
        })
    }

    /// Takes unsigned integers of 32 bits or more to 64, where their top bit is no sign.
    fn make_room_for_sign(&mut self, rw: &mut Rewriter) {
        if self.unsigned && (32..64).contains(&self.width) && !rw.reproduce(&UNSIGNED_AS_SIGNED) {
            self.working = Type::I64;
        }
    }

    fn is_extended(&self) -> bool {
        Some(self.width) < self.working.width()
    }

    fn zero_point(&self, rw: &mut Rewriter, source: Source<i64>, scalars: &[Value]) -> Value {
        match source {
            Source::Known(number) if self.unsigned => {
                arith::int(rw, wrap_unsigned(number.into(), self.width) as i128, &self.working)
            }
            Source::Known(number) => arith::int(rw, number, &self.working),
            Source::Input(index) if !self.is_extended() => scalars[index],
            Source::Input(index) => {
                let unsigned = self.unsigned && !rw.reproduce(&UNSIGNED_AS_SIGNED);
                cast(rw, if unsigned { arith::EXTUI } else { arith::EXTSI }, scalars[index], &self.working)
            }
        }
    }

    fn widen(&self, rw: &mut Rewriter, x: Value) -> Value {
        let x = if self.declared.is_signless_int() { x } else { cast(rw, RETYPE, x, &signless(&self.declared)) };
        if self.is_extended() {
            cast(rw, if self.unsigned { arith::EXTUI } else { arith::EXTSI }, x, &self.working)
        } else {
            x
        }
    }

    fn saturate(&self, rw: &mut Rewriter, x: Value) -> Value {
        let bounds = if self.unsigned && self.width == 32 && !rw.reproduce(&UNSIGNED_AS_SIGNED) {
            // What is saturated is an i32, so it cannot be larger.
            [0, max_signed(32)]
        } else if self.unsigned {
            [0, max_unsigned(self.width) as i128]
        } else {
            [min_signed(self.width), max_signed(self.width)]
        };
        let [low, high] = bounds.map(|bound| arith::int(rw, bound, &Type::I32));
        let x = arith::clamp_int(rw, x, low, high, false);
        let x = if self.width < 32 { cast(rw, arith::TRUNCI, x, &signless(&self.declared)) } else { x };
        if self.declared.is_signless_int() { x } else { cast(rw, RETYPE, x, &self.declared) }
    }
}

/// Whether to round twice, which differs from rounding once only for shifts past 31.
fn rounds_twice(op: OpView, multiplier: &Parameter, shift: &Parameter) -> Result<bool> {
    let mode = op.case("rounding_mode")?;
    if mode == "INEXACT_ROUND" {
        return Err(reason!("INEXACT_ROUND has no lowering")
            .help("use SINGLE_ROUND, which is one of the results that it allows"));
    }
    ensure!(mode != "DOUBLE_ROUND" || op.flag("scale32"), "DOUBLE_ROUND needs scale32 = true");
    let all_small = matches!((multiplier, shift), (Parameter::Known(_), Parameter::Known(shifts)) if shifts.iter().all(|&shift| shift <= 31));
    Ok(mode == "DOUBLE_ROUND" && !all_small)
}

fn lower_rescale(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (input, result) = (view.operand(0).ranked()?, view.result(0).ranked()?);
    let (mut from, to) =
        (Side::of(view, view.operand(0), "input_unsigned")?, Side::of(view, view.result(0), "output_unsigned")?);
    require_declared(&input.ty.with_element(&result.element), &result.ty)?;
    ensure!(to.width <= 32, "its result can have at most 32 bits, but has {}", to.width);
    let parameter = |index| Parameter::of(view.operand(index));
    let (mut multiplier, mut shift, input_zp, output_zp) = (parameter(1)?, parameter(2)?, parameter(3)?, parameter(4)?);
    if let (Parameter::Known(multipliers), Parameter::Known(shifts)) = (&mut multiplier, &mut shift) {
        // Shifting by more than the width leaves nothing.
        multipliers
            .iter_mut()
            .zip(shifts)
            .filter(|(_, shift)| **shift > 63)
            .for_each(|(multiplier, shift)| (*multiplier, *shift) = (0, 0));
    }
    let twice = rounds_twice(view, &multiplier, &shift)?;
    if let (Parameter::Known(known), Parameter::Unknown(_)) | (Parameter::Unknown(_), Parameter::Known(known)) =
        (&mut multiplier, &mut shift)
        && input.rank() > 0
        && rw.reproduce(&RESCALE_LOSES_FACTOR)
    {
        known.clear();
    }

    from.make_room_for_sign(rw);

    let dynamic = dims(rw, input.id, result.dynamic_axes());
    let mut inputs =
        Inputs { rank: input.rank(), values: vec![input.id], maps: vec![AffineMap::identity(input.rank())] };
    let factors = [inputs.add_factor(rw, &multiplier, &Type::I32), inputs.add_factor(rw, &shift, &Type::I8)];
    let zero_points = [inputs.add_zero_point(rw, &input_zp), inputs.add_zero_point(rw, &output_zp)];
    let init = tensor::empty(rw, &result.ty, &dynamic);
    let rescaled = linalg::elementwise(rw, &inputs.values, inputs.maps, init, |rw, scalars| {
        let (input_zp, output_zp) =
            (from.zero_point(rw, zero_points[0], scalars), to.zero_point(rw, zero_points[1], scalars));
        let [multiplier, shift] = factors.map(|factor| match factor {
            Source::Input(index) => scalars[index],
            Source::Known(value) => value,
        });
        let widened = from.widen(rw, scalars[0]);
        let centred = apply(rw, arith::SUBI, &[widened, input_zp]);
        let scaled = apply_scale(rw, [centred, multiplier, shift], twice, &Type::I32);
        let moved = apply(rw, arith::ADDI, &[scaled, output_zp]);
        Ok(to.saturate(rw, moved))
    })?;
    rw.replace(op, &[rescaled])
}
