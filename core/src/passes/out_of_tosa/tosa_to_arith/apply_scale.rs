//! `tosa.apply_scale`: `(value * multiplier + half) >> shift`, where the product needs 64 bits.

use crate::diagnostic::{ensure, reason};
use crate::dialects::{arith, tosa};
use crate::ir::{Attr, Dense, Op, Opcode, Type, Value, ValueView};
use crate::known_faults::{SHIFT_OF_ZERO, TRUE_AS_MINUS_ONE};
use crate::passes::build::arith::{apply, cast, compare, constant, select};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};
use std::cmp::Ordering;

pub const RULES: &[Rule] = &[rule!(
    lower_apply_scale,
    [tosa::APPLY_SCALE],
    "Multiplies in 64 bits, or in two halves of 32, adds half of the last place that is kept, and shifts right.",
)];

struct Scale {
    value: Value,
    multiplier: Value,
    shift: Value,
    /// Whether a shift past 31 also moves the product 2^30 away from zero.
    rounds_twice: bool,
    result: Type,
}

fn lower_apply_scale(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (mode, result) = (view.case("rounding_mode")?, view.result(0).ty().clone());
    if mode == "INEXACT_ROUND" {
        return Err(reason!("its rounding mode is INEXACT_ROUND, which leaves the exact result to the hardware")
            .help("use SINGLE_ROUND or DOUBLE_ROUND"));
    }
    if result.shaped().is_some() {
        view.result(0).statically_shaped()?;
    }
    let mut widest = 0;
    for value in view.operands().chain(view.results()) {
        let (ty, width) = (value.ty(), value.element().width().unwrap_or(0));
        ensure!(
            ty.element().is_signless_int() && width <= 64,
            "{} is {ty}, but must hold signless integers of at most 64 bits",
            value.role()
        );
        ensure!(
            *ty == result.with_element(ty.element()),
            "{} is {ty}, but must have the shape of its result, {result}",
            value.role()
        );
        widest = widest.max(width);
    }
    let [value, multiplier, shift] = [0, 1, 2].map(|index| view.operand(index).id);
    let scale = Scale { value, multiplier, shift, rounds_twice: mode == "DOUBLE_ROUND", result };

    let in_halves = widest <= 32 && rw.settings.flag(super::USE_32_BIT);
    let scaled = if in_halves { scale.in_32_bits(rw) } else { scale.in_64_bits(rw) };
    let scaled = resize(rw, scaled, scale.result.element().width().unwrap_or(32), arith::EXTSI);
    rw.replace(op, &[scaled])
}

/// Brings an integer to a width, by `extension` if that is wider.
fn resize(rw: &mut Rewriter, value: Value, width: u32, extension: Opcode) -> Value {
    let from = rw.type_of(value);
    let to = from.with_element(&Type::int(width));
    match Some(width).cmp(&from.element().width()) {
        Ordering::Greater => cast(rw, extension, value, &to),
        Ordering::Less => cast(rw, arith::TRUNCI, value, &to),
        Ordering::Equal => value,
    }
}

fn extend(rw: &mut Rewriter, factor: Value, width: u32) -> Value {
    let is_unsigned = *rw.value(factor).element() == Type::I1 && !rw.reproduce(&TRUE_AS_MINUS_ONE);
    resize(rw, factor, width, if is_unsigned { arith::EXTUI } else { arith::EXTSI })
}

fn may_hold_zero(shift: ValueView) -> bool {
    match shift.constant_int() {
        Some(shift) => shift == 0,
        None => !shift.constant_ints().is_ok_and(|shifts| !shifts.contains(&0)),
    }
}

impl Scale {
    /// A constant in the shape of the result.
    fn constant(&self, rw: &mut Rewriter, value: i64, element: &Type) -> Value {
        let scalar = Attr::int(value, element);
        match self.result.shaped() {
            Some(_) => constant(rw, Dense::splat(self.result.with_element(element), scalar).into()),
            None => constant(rw, scalar),
        }
    }

    fn in_64_bits(&self, rw: &mut Rewriter) -> Value {
        let zero = self.constant(rw, 0, rw.type_of(self.value).element());
        let one = self.constant(rw, 1, &Type::I64);
        let thirty_one = self.constant(rw, 31, &Type::I32);
        let narrow_shift = resize(rw, self.shift, 32, arith::EXTUI);
        let factors = [self.value, self.multiplier].map(|factor| extend(rw, factor, 64));
        let product = apply(rw, arith::MULI, &factors);

        let shift = resize(rw, narrow_shift, 64, arith::EXTUI);
        let last_place = apply(rw, arith::SHLI, &[one, shift]);
        let half = apply(rw, arith::SHRUI, &[last_place, one]);
        let mut rounded = apply(rw, arith::ADDI, &[product, half]);
        if self.rounds_twice {
            let [up, down] = [1 << 30, -1 << 30].map(|nudge| self.constant(rw, nudge, &Type::I64));
            // A boolean is never negative, but the sign of its one bit would say so.
            let is_bool = *rw.value(self.value).element() == Type::I1 && !rw.reproduce(&TRUE_AS_MINUS_ONE);
            let is_positive = compare(rw, if is_bool { "uge" } else { "sge" }, self.value, zero);
            let nudge = select(rw, is_positive, up, down);
            let nudged = apply(rw, arith::ADDI, &[nudge, rounded]);
            let is_long = compare(rw, "sgt", narrow_shift, thirty_one);
            rounded = select(rw, is_long, nudged, rounded);
        }
        apply(rw, arith::SHRSI, &[rounded, shift])
    }

    /// Keeps the product as a low and a high half, and carries between them by hand.
    fn in_32_bits(&self, rw: &mut Rewriter) -> Value {
        let shift = resize(rw, self.shift, 32, arith::EXTUI);
        let [zero, one, two, thirty, thirty_two] = [0, 1, 2, 30, 32].map(|value| self.constant(rw, value, &Type::I32));
        let factors = [self.value, self.multiplier].map(|factor| extend(rw, factor, 32));
        let ty = rw.type_of(shift);
        let product = rw.op(arith::MULSI_EXTENDED).operands(&factors).result(&ty).result(&ty).build();
        let [mut low, mut high] = [0, 1].map(|index| rw.view(product).result(index).id);

        let unshifted = low;

        let drops_low = compare(rw, "sge", shift, thirty_two);
        let rounds_high = compare(rw, "sgt", shift, thirty_two);
        let short_of_32 = apply(rw, arith::SUBI, &[thirty_two, shift]);
        let past_32 = apply(rw, arith::SUBI, &[shift, thirty_two]);
        let high_left = select(rw, drops_low, zero, short_of_32);
        let high_right = select(rw, drops_low, past_32, zero);

        if self.rounds_twice {
            let minus_one = self.constant(rw, -1, &Type::I32);
            let is_positive = compare(rw, "sge", factors[0], zero);
            let sign = select(rw, is_positive, one, minus_one);
            let direction = select(rw, drops_low, sign, zero);
            let top_bits = apply(rw, arith::SHRUI, &[low, thirty]);
            let nudged_top = apply(rw, arith::ADDI, &[top_bits, direction]);
            let carry = apply(rw, arith::SHRSI, &[nudged_top, two]);
            let nudge = apply(rw, arith::SHLI, &[direction, thirty]);
            low = apply(rw, arith::ADDI, &[low, nudge]);
            high = apply(rw, arith::ADDI, &[high, carry]);
        }

        let half_below = |rw: &mut Rewriter, shift| {
            let position = apply(rw, arith::SUBI, &[shift, one]);
            apply(rw, arith::SHLI, &[one, position])
        };
        let half = half_below(rw, shift);
        let low_half = select(rw, rounds_high, zero, half);
        let rounded_low = apply(rw, arith::ADDI, &[low, low_half]);
        let wrapped = compare(rw, "ugt", low, rounded_low);
        let carry = cast(rw, arith::EXTUI, wrapped, &ty);
        high = apply(rw, arith::ADDI, &[high, carry]);
        let half = half_below(rw, high_right);
        let high_half = select(rw, rounds_high, half, zero);
        high = apply(rw, arith::ADDI, &[high, high_half]);

        high = apply(rw, arith::SHLI, &[high, high_left]);
        high = apply(rw, arith::SHRSI, &[high, high_right]);
        low = apply(rw, arith::SHRUI, &[rounded_low, shift]);
        low = select(rw, drops_low, zero, low);
        let scaled = apply(rw, arith::ADDI, &[low, high]);
        if !may_hold_zero(rw.value(self.shift)) || rw.reproduce(&SHIFT_OF_ZERO) {
            return scaled;
        }
        let is_unshifted = compare(rw, "eq", shift, zero);
        select(rw, is_unshifted, unshifted, scaled)
    }
}
