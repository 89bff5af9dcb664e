//! Minima and maxima, which become comparisons and selections.

use super::elements::cast_elements;
use crate::diagnostic::{Result, reason};
use crate::ir::{Op, OpView, Opcode, Type, Value, ValueView};
use crate::known_faults::EXTREME_OF_ZEROS;
use crate::passes::build::arith::{self, apply, compare, select};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(
        expand_integer_extreme,
        [arith::MAXSI, arith::MAXUI, arith::MINSI, arith::MINUI],
        "Compares the two integers, and selects one."
    )
    .answers_to("MaxMinIOpConverter"),
    rule!(
        expand_float_extreme,
        [arith::MAXIMUMF, arith::MINIMUMF],
        "Compares the two floats and selects one, so that a NaN wins."
    )
    .answers_to("MaximumMinimumFOpConverter"),
    rule!(
        expand_number_extreme,
        [arith::MAXNUMF, arith::MINNUMF],
        "Compares the two floats and selects one, so that a NaN loses."
    )
    .answers_to("MaxNumMinNumFOpConverter"),
];

/// The op's operands, and the one that the predicate prefers.
fn choose(rw: &mut Rewriter, op: Op, predicate: &str) -> [Value; 3] {
    let [a, b] = [0, 1].map(|index| rw.view(op).operand(index).id);
    let takes_first = compare(rw, predicate, a, b);
    [a, b, select(rw, takes_first, a, b)]
}

fn expand_integer_extreme(rw: &mut Rewriter, op: Op) -> Rewritten {
    let predicate = match rw.view(op).opcode() {
        arith::MAXSI => "sgt",
        arith::MAXUI => "ugt",
        arith::MINSI => "slt",
        _ => "ult",
    };
    let [.., chosen] = choose(rw, op, predicate);
    rw.replace(op, &[chosen])
}

fn expand_float_extreme(rw: &mut Rewriter, op: Op) -> Rewritten {
    // Of two zeros the larger has a sign bit only if both have, and the smaller if either has.
    let (predicate, merge_signs) =
        if rw.view(op).is(arith::MAXIMUMF) { ("ugt", arith::ANDI) } else { ("ult", arith::ORI) };
    let [a, b, chosen] = choose(rw, op, predicate);
    let second_is_nan = compare(rw, "uno", b, b);
    let mut extreme = select(rw, second_is_nan, b, chosen);
    if may_take_wrong_zero(rw.view(op)) && !rw.reproduce(&EXTREME_OF_ZEROS) {
        let merged = merge_bits(rw, merge_signs, [a, b])?;
        let are_equal = compare(rw, "oeq", a, b);
        extreme = select(rw, are_equal, merged, extreme);
    }
    rw.replace(op, &[extreme])
}

/// Where the operands are equal the comparison picks the second, which is wrong if only the first is the zero that wins.
fn may_take_wrong_zero(op: OpView) -> bool {
    let winner: f64 = if op.is(arith::MAXIMUMF) { 0.0 } else { -0.0 };
    let may_be = |operand: ValueView, zero: f64| {
        let known = operand.constant().and_then(|constant| constant.scalar_or_splat()?.as_float());
        known.is_none_or(|known| known.value().to_bits() == zero.to_bits())
    };
    may_be(op.operand(0), winner) && may_be(op.operand(1), -winner) && !arith::has_flags(op, "fastmath", &["nsz"])
}

fn merge_bits(rw: &mut Rewriter, merge: Opcode, floats: [Value; 2]) -> Result<Value> {
    let element = rw.value(floats[0]).element().clone();
    let integer = Type::int(element.width().ok_or_else(|| reason!("{element} has no width"))?);
    let bits = floats.map(|float| cast_elements(rw, arith::BITCAST, float, &integer));
    let merged = apply(rw, merge, &bits);
    Ok(cast_elements(rw, arith::BITCAST, merged, &element))
}

fn expand_number_extreme(rw: &mut Rewriter, op: Op) -> Rewritten {
    let predicate = if rw.view(op).is(arith::MAXNUMF) { "ugt" } else { "ult" };
    let [a, b, chosen] = choose(rw, op, predicate);
    let first_is_nan = compare(rw, "uno", a, a);
    let extreme = select(rw, first_is_nan, b, chosen);
    rw.replace(op, &[extreme])
}
