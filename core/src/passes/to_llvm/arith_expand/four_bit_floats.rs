//! Between the bits of an f32 and those of an f4E2M1FN: a sign, and the position of the magnitude in a list of eight.

use super::elements::{Elements, cast_elements};
use crate::ir::{Attr, Type, Value};
use crate::passes::build::arith::{self, apply, compare, select};
use crate::rewrite::Rewriter;

const I4: Type = Type::int(4);
const MAGNITUDES: [f32; 8] = [0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0];
const SIGN_BIT: i64 = 1 << 31;

fn bits_of(number: f32) -> i64 {
    number.to_bits().into()
}

/// Adds three parts: the sign, the bits of 0, 0.5 or 2, and the two lowest bits as the steps from there.
pub fn widen(rw: &mut Rewriter, elements: &Elements, input: Value) -> Value {
    let bits = cast_elements(rw, arith::BITCAST, input, &I4);
    let [zero, one, two, four, seven] = [0, 1, 2, 4, 7].map(|number| elements.int(rw, number, &I4));
    let position = apply(rw, arith::ANDI, &[bits, seven]);

    let shift = elements.int(rw, 20, &Type::I32);
    let lowest_bits = apply(rw, arith::SHLI, &[position, two]);
    let is_half = compare(rw, "eq", position, one);
    let steps = select(rw, is_half, zero, lowest_bits);
    let steps = cast_elements(rw, arith::EXTUI, steps, &Type::I32);
    let steps = apply(rw, arith::SHLI, &[steps, shift]);

    let [nothing, large, small] = [0.0, 2.0, 0.5].map(|number| elements.int(rw, bits_of(number), &Type::I32));
    let is_large = compare(rw, "uge", position, four);
    let start = select(rw, is_large, large, small);
    let is_zero = compare(rw, "eq", position, zero);
    let start = select(rw, is_zero, nothing, start);

    let minus = elements.int(rw, SIGN_BIT, &Type::I32);
    let eight = elements.int(rw, 8, &I4);
    let is_negative = compare(rw, "uge", bits, eight);
    let sign = select(rw, is_negative, minus, nothing);

    let magnitude = apply(rw, arith::ADDI, &[steps, start]);
    apply(rw, arith::ADDI, &[magnitude, sign])
}

/// Finds the last midpoint between two magnitudes that the number has passed. A tie goes to the even position.
pub fn round(rw: &mut Rewriter, elements: &Elements, single: Value) -> Value {
    let bits = cast_elements(rw, arith::BITCAST, single, &Type::I32);
    let [mask, minus] = [SIGN_BIT - 1, SIGN_BIT].map(|number| elements.int(rw, number, &Type::I32));
    let magnitude = apply(rw, arith::ANDI, &[bits, mask]);
    let mut position = elements.int(rw, 0, &I4);
    for (upper, pair) in (1..).zip(MAGNITUDES.windows(2)) {
        let midpoint = elements.int(rw, bits_of(pair.iter().sum::<f32>() / 2.0), &Type::I32);
        let has_passed = compare(rw, if upper % 2 == 0 { "uge" } else { "ugt" }, magnitude, midpoint);
        let upper = elements.int(rw, upper, &I4);
        position = select(rw, has_passed, upper, position);
    }
    let is_negative = compare(rw, "uge", bits, minus);
    let eight = elements.int(rw, 8, &I4);
    let negated = apply(rw, arith::ORI, &[position, eight]);
    select(rw, is_negative, negated, position)
}

/// Packs the sign, the exponent and the first bit of the fraction, and adds 1 if the next bit is set. So it rounds
/// ties away from zero, and below 0.5 it loses the sign.
pub fn round_as_mlir_22(rw: &mut Rewriter, elements: &Elements, single: Value) -> Value {
    let word = |rw: &mut Rewriter, number| elements.int(rw, number, &Type::I32);
    let [one, three] = [1, 3].map(|number| elements.int(rw, number, &I4));
    let first_bit_shift = word(rw, 22);
    let [exponent_of_half, exponent_of_quarter] = [0, -1].map(|number| elements.int(rw, number, &Type::I8));
    let no_fraction = word(rw, 0);
    let [largest, lowest] = [6.0, -6.0].map(|number| elements.constant(rw, Attr::number(number, &Type::F32)));
    let clamped = apply(rw, arith::MINNUMF, &[single, largest]);
    let clamped = apply(rw, arith::MAXNUMF, &[clamped, lowest]);
    let bits = cast_elements(rw, arith::BITCAST, clamped, &Type::I32);

    let sign_shift = word(rw, 31);
    let sign = apply(rw, arith::SHRUI, &[bits, sign_shift]);
    let sign = cast_elements(rw, arith::TRUNCI, sign, &I4);
    let packed = apply(rw, arith::SHLI, &[sign, three]);

    let [bias, exponent_shift] = [126, 23].map(|number| word(rw, number));
    let exponent = apply(rw, arith::SHRUI, &[bits, exponent_shift]);
    let exponent = apply(rw, arith::SUBI, &[exponent, bias]);
    let field = cast_elements(rw, arith::TRUNCI, exponent, &I4);
    let field = apply(rw, arith::SHLI, &[field, one]);
    let packed = apply(rw, arith::ADDI, &[packed, field]);

    let first_bit_mask = word(rw, 1 << 22);
    let first_bit = apply(rw, arith::ANDI, &[bits, first_bit_mask]);
    let first_bit = apply(rw, arith::SHRUI, &[first_bit, first_bit_shift]);
    let first_bit = cast_elements(rw, arith::TRUNCI, first_bit, &I4);
    let packed = apply(rw, arith::ADDI, &[packed, first_bit]);

    let fraction_mask = word(rw, (1 << 23) - 1);
    let exponent = cast_elements(rw, arith::TRUNCI, exponent, &Type::I8);
    let is_below_one = compare(rw, "sle", exponent, exponent_of_half);
    let is_from_quarter = compare(rw, "eq", exponent, exponent_of_quarter);
    let fraction = apply(rw, arith::ANDI, &[bits, fraction_mask]);
    let has_fraction = compare(rw, "ugt", fraction, no_fraction);
    let is_over_quarter = apply(rw, arith::ANDI, &[is_from_quarter, has_fraction]);
    let is_from_half = compare(rw, "eq", exponent, exponent_of_half);
    let [before_zero, before_half] = [-1, 0].map(|number| elements.int(rw, number, &I4));
    let cut = select(rw, is_below_one, before_zero, packed);
    let cut = select(rw, is_over_quarter, before_half, cut);
    let cut = select(rw, is_from_half, packed, cut);

    let [rest_mask, half_step] = [(1 << 22) - 1, 1 << 21].map(|number| word(rw, number));
    let rest = apply(rw, arith::ANDI, &[bits, rest_mask]);
    let is_past_half = compare(rw, "uge", rest, half_step);
    let rounds_up = apply(rw, arith::ORI, &[is_past_half, is_below_one]);
    let next = apply(rw, arith::ADDI, &[cut, one]);
    select(rw, rounds_up, next, cut)
}
