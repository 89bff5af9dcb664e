//! Casts between f32 and the small float types, as integer arithmetic on their bits.

use super::elements::{Elements, cast_elements};
use super::four_bit_floats;
use crate::diagnostic::{Result, ensure, reason};
use crate::ir::{Attr, Op, OpView, Type, Value};
use crate::known_faults::EXPANDED_CAST;
use crate::numeric::FloatKind;
use crate::passes::build::arith::{self, apply, compare, select};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};
use std::cmp::Ordering;

pub const RULES: &[Rule] = &[
    rule!(expand_widening, [arith::EXTF], "Builds the bits of an f32 from those of a bf16, f4E2M1FN or f8E8M0FNU."),
    rule!(expand_narrowing, [arith::TRUNCF], "Rounds the bits of an f32 to those of a bf16, f4E2M1FN or f8E8M0FNU."),
];

const FRACTION_BITS: i64 = 23;
/// The bits of 2^-127 as an f32, where it is subnormal. It is the smallest f8E8M0FNU.
const SMALLEST_POWER: i64 = 1 << (FRACTION_BITS - 1);
const INFINITY: i64 = 0xff << FRACTION_BITS;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    BF16,
    F4E2M1,
    F8E8M0,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::BF16, Self::F4E2M1, Self::F8E8M0];

    pub const fn option(self) -> &'static str {
        match self {
            Self::BF16 => "include-bf16",
            Self::F4E2M1 => "include-f4e2m1",
            Self::F8E8M0 => "include-f8e8m0",
        }
    }

    /// The small side of an `arith.extf` or `arith.truncf` that can be expanded.
    pub fn of_cast(op: OpView) -> Option<Self> {
        let (from, to) = (op.operand(0).element(), op.result(0).element());
        match if op.is(arith::EXTF) { (from, to) } else { (to, from) } {
            (Type::Float(FloatKind::BF16), &Type::F32) => Some(Self::BF16),
            (Type::Float(FloatKind::F4E2M1FN), _) => Some(Self::F4E2M1),
            (Type::Float(FloatKind::F8E8M0FNU), _) => Some(Self::F8E8M0),
            _ => None,
        }
    }
}

struct Cast {
    format: Format,
    elements: Elements,
    input: Value,
    to: Type,
    /// The flags for a cast between f32 and a third type. MLIR keeps them only for f8E8M0FNU.
    fast_math: Option<Attr>,
}

impl Cast {
    fn of(op: OpView) -> Result<Self> {
        let (input, to) = (op.operand(0), op.result(0).element().clone());
        let format = Format::of_cast(op).ok_or_else(|| reason!("it casts no small float"))?;
        let fast_math = op.attr("fastmath").filter(|_| format == Format::F8E8M0).cloned();
        Ok(Self { format, elements: Elements::of(input)?, input: input.id, to, fast_math })
    }

    /// Casts a float to another type, of which one is f32.
    fn resize(&self, rw: &mut Rewriter, value: Value, element: &Type) -> Value {
        let opcode = match rw.value(value).element().width().cmp(&element.width()) {
            Ordering::Less => arith::EXTF,
            Ordering::Equal => return value,
            Ordering::Greater => arith::TRUNCF,
        };
        let ty = rw.type_of(value).with_element(element);
        let cast = rw.op(opcode).operands(&[value]).result(&ty);
        self.fast_math.iter().fold(cast, |cast, flags| cast.attr("fastmath", flags.clone())).value()
    }
}

fn expand_widening(rw: &mut Rewriter, op: Op) -> Rewritten {
    let cast = Cast::of(rw.view(op))?;
    let bits = match cast.format {
        Format::BF16 => widen_bf16(rw, &cast.elements, cast.input),
        Format::F4E2M1 => four_bit_floats::widen(rw, &cast.elements, cast.input),
        Format::F8E8M0 => widen_exponent(rw, &cast.elements, cast.input),
    };
    let single = cast_elements(rw, arith::BITCAST, bits, &Type::F32);
    let result = cast.resize(rw, single, &cast.to);
    rw.replace(op, &[result])
}

fn expand_narrowing(rw: &mut Rewriter, op: Op) -> Rewritten {
    let cast = Cast::of(rw.view(op))?;
    let is_as_mlir_22 = cast.format != Format::BF16 && rw.reproduce(&EXPANDED_CAST);
    let ignores_mode = is_as_mlir_22 && cast.format == Format::F4E2M1;
    ensure!(ignores_mode || rw.view(op).attr("roundingmode").is_none(), "the expansion has no rounding modes");
    let from = rw.value(cast.input).element();
    ensure!(
        is_as_mlir_22 || from.width() <= Some(32),
        "the expansion goes through f32, so it would round {from} twice"
    );

    let single = cast.resize(rw, cast.input, &Type::F32);
    let narrow = match (cast.format, is_as_mlir_22) {
        (Format::BF16, _) => round_to_bf16,
        (Format::F4E2M1, false) => four_bit_floats::round,
        (Format::F4E2M1, true) => four_bit_floats::round_as_mlir_22,
        (Format::F8E8M0, false) => round_to_exponent,
        (Format::F8E8M0, true) => cut_to_exponent,
    };
    let bits = narrow(rw, &cast.elements, single);
    let result = cast_elements(rw, arith::BITCAST, bits, &cast.to);
    rw.replace(op, &[result])
}

/// A bf16 is the upper half of an f32.
fn widen_bf16(rw: &mut Rewriter, elements: &Elements, input: Value) -> Value {
    let half = cast_elements(rw, arith::BITCAST, input, &Type::I16);
    let lower_half = cast_elements(rw, arith::EXTUI, half, &Type::I32);
    let sixteen = elements.int(rw, 16, &Type::I32);
    apply(rw, arith::SHLI, &[lower_half, sixteen])
}

/// Adds just under half a step, or half a step to an odd number, so that the carry rounds ties to even.
fn round_to_bf16(rw: &mut Rewriter, elements: &Elements, single: Value) -> Value {
    let is_nan = compare(rw, "une", single, single);
    let under_half = elements.int(rw, 0x7fff, &Type::I32);
    let nan = elements.int(rw, 0x7fc0, &Type::I16);
    let [sixteen, one] = [16, 1].map(|number| elements.int(rw, number, &Type::I32));
    let bits = cast_elements(rw, arith::BITCAST, single, &Type::I32);
    let upper_half = apply(rw, arith::SHRUI, &[bits, sixteen]);
    let odd_bit = apply(rw, arith::ANDI, &[upper_half, one]);
    let bias = apply(rw, arith::ADDI, &[odd_bit, under_half]);
    let biased = apply(rw, arith::ADDI, &[bits, bias]);
    let shifted = apply(rw, arith::SHRUI, &[biased, sixteen]);
    let rounded = cast_elements(rw, arith::TRUNCI, shifted, &Type::I16);
    select(rw, is_nan, nan, rounded)
}

/// An f8E8M0FNU is the exponent of an f32, where all ones mean NaN and all zeros 2^-127.
fn widen_exponent(rw: &mut Rewriter, elements: &Elements, input: Value) -> Value {
    let exponent = cast_elements(rw, arith::BITCAST, input, &Type::I8);
    let small_nan = elements.int(rw, -1, &Type::I8);
    let [nan, shift] = [-1, FRACTION_BITS].map(|number| elements.int(rw, number, &Type::I32));
    let wide = cast_elements(rw, arith::EXTUI, exponent, &Type::I32);
    let mut bits = apply(rw, arith::SHLI, &[wide, shift]);
    if !rw.reproduce(&EXPANDED_CAST) {
        let smallest = elements.int(rw, SMALLEST_POWER, &Type::I32);
        bits = apply(rw, arith::MAXUI, &[bits, smallest]);
    }
    let is_nan = compare(rw, "eq", exponent, small_nan);
    select(rw, is_nan, nan, bits)
}

fn cut_to_exponent(rw: &mut Rewriter, elements: &Elements, single: Value) -> Value {
    let bits = cast_elements(rw, arith::BITCAST, single, &Type::I32);
    exponent_of(rw, elements, bits)
}

fn exponent_of(rw: &mut Rewriter, elements: &Elements, bits: Value) -> Value {
    let shift = elements.int(rw, FRACTION_BITS, &Type::I32);
    let exponent = apply(rw, arith::SHRUI, &[bits, shift]);
    cast_elements(rw, arith::TRUNCI, exponent, &Type::I8)
}

/// Rounds up from 1.5 times a power of two. The sign is dropped, and what is too large becomes NaN.
fn round_to_exponent(rw: &mut Rewriter, elements: &Elements, single: Value) -> Value {
    let [zero, half, first_tie, infinity, mask] =
        [0, SMALLEST_POWER, SMALLEST_POWER / 2 * 3, INFINITY, i32::MAX.into()]
            .map(|number| elements.int(rw, number, &Type::I32));
    let bits = cast_elements(rw, arith::BITCAST, single, &Type::I32);
    let magnitude = apply(rw, arith::ANDI, &[bits, mask]);
    let bounded = apply(rw, arith::MINUI, &[magnitude, infinity]);
    let is_smallest = compare(rw, "ult", bounded, first_tie);
    let bias = select(rw, is_smallest, zero, half);
    let biased = apply(rw, arith::ADDI, &[bounded, bias]);
    exponent_of(rw, elements, biased)
}
