//! Simplifies the comparisons and selections of arith.

use super::arith::{replace_with, sources};
use crate::diagnostic::{ensure, reason, refuse};
use crate::dialects::arith::is_all;
use crate::ir::{Attr, Attrs, Op, Type, Value, ValueView};
use crate::numeric::{Int, compare_floats, max_signed, min_signed};
use crate::passes::build::arith;
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(invert_comparison, [arith::XORI], "Turns the negation of a comparison into the opposite comparison."),
    rule!(compare_before_widening, [arith::CMPI], "Tests two values for equality before they are widened alike."),
    rule!(compare_as_integers, [arith::CMPF], "Compares an integer with a constant without making a float of it.")
        .answers_to("CmpFIntToFPConst"),
    rule!(skip_inner_select, [arith::SELECT], "Looks through a choice that depends on the same condition."),
    rule!(swap_choices, [arith::SELECT], "Swaps the choices instead of negating the condition."),
    rule!(select_as_cast, [arith::SELECT], "Turns a choice between 1 and 0 into the condition, widened or negated."),
];

/// The integer predicate that holds exactly where this one does not.
pub fn opposite(predicate: &str) -> &'static str {
    const PAIRS: [[&str; 2]; 5] = [["eq", "ne"], ["slt", "sge"], ["sle", "sgt"], ["ult", "uge"], ["ule", "ugt"]];
    let mut both_ways = PAIRS.into_iter().flat_map(|[a, b]| [(a, b), (b, a)]);
    both_ways.find(|&(known, _)| known == predicate).map_or("", |(_, opposite)| opposite)
}

/// The value of a constant `i1`.
pub fn truth(value: ValueView) -> Option<bool> {
    value.constant()?.as_int().filter(|_| *value.ty() == Type::I1).map(|bit| bit != 0)
}

/// The `i1` of which this one is the negation.
pub fn negated(value: ValueView) -> Option<Value> {
    value.defined_by(arith::XORI).filter(|xor| truth(xor.operand(1)) == Some(true)).map(|xor| xor.operand(0).id)
}

pub fn boolean(rw: &mut Rewriter, value: bool) -> Value {
    arith::constant(rw, Attr::bool(value))
}

fn not(rw: &mut Rewriter, condition: Value) -> Value {
    let all = boolean(rw, true);
    arith::apply(rw, arith::XORI, &[condition, all])
}

fn replace_with_comparison(rw: &mut Rewriter, op: Op, predicate: &str, [lhs, rhs]: [Value; 2]) -> Rewritten {
    let verdict = arith::compare(rw, predicate, lhs, rhs);
    rw.replace(op, &[verdict])
}

fn invert_comparison(rw: &mut Rewriter, op: Op) -> Rewritten {
    let comparison = negated(rw.view(op).result(0)).and_then(|value| rw.value(value).defined_by(arith::CMPI));
    let comparison = comparison.ok_or_else(|| reason!("it does not negate a comparison of integers"))?;
    let (predicate, operands) = (comparison.case("predicate")?, [0, 1].map(|side| comparison.operand(side).id));
    replace_with_comparison(rw, op, opposite(predicate), operands)
}

fn compare_before_widening(rw: &mut Rewriter, op: Op) -> Rewritten {
    let predicate = rw.view(op).case("predicate")?;
    ensure!(matches!(predicate, "eq" | "ne"), "it does not test for equality");
    let (_, narrow) = sources(rw.view(op), &[arith::EXTSI, arith::EXTUI])?;
    replace_with_comparison(rw, op, predicate, narrow)
}

fn compare_as_integers(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let cast = view.operand(0).defining_op().filter(|cast| matches!(cast.opcode(), arith::SITOFP | arith::UITOFP));
    let Some((cast, bound)) = cast.zip(view.operand(1).constant().and_then(Attr::as_float)) else {
        refuse!("it does not compare a converted integer with a constant")
    };
    let (integer, signed, predicate) = (cast.operand(0), cast.is(arith::SITOFP), view.case("predicate")?);
    let width = integer.ty().width().filter(|&width| width <= 128).ok_or_else(|| reason!("its integer is too wide"))?;
    let (kind, value, magnitude) = (bound.kind, bound.value(), 2f64.powi((width - u32::from(signed)) as i32));
    let rounding_matters = if value.is_infinite() {
        kind.largest() < magnitude
    } else {
        (2f64.powi(kind.precision() as i32)..2.0 * magnitude).contains(&value.abs())
    };
    ensure!(!value.is_nan() && (width <= kind.precision() || !rounding_matters), "rounding could change the answer");

    let ends = if signed { [min_signed(width), max_signed(width)] } else { [0, -1] };
    let [low, high] = ends.map(|end| Int::new(end, width).to_float(signed, kind).value());
    let relation = predicate.get(1..).unwrap_or_default();
    let is_whole = value.fract() == 0.0;
    let is_ordering = matches!(relation, "lt" | "le" | "gt" | "ge");
    if !(low..=high).contains(&value) || !(is_ordering || (is_whole && matches!(relation, "eq" | "ne"))) {
        // Every integer gives the same answer.
        let verdict = boolean(rw, compare_floats(predicate, 0.0, value));
        return rw.replace(op, &[verdict]);
    }
    let whole =
        Int::from_float(bound, signed, width).ok_or_else(|| reason!("its constant does not fit the integer"))?;
    // The constant is cut toward zero, which decides whether the cut one itself passes.
    let relation = match (relation, value > 0.0) {
        _ if is_whole => relation,
        ("lt" | "le", true) => "le",
        ("lt" | "le", false) => "lt",
        (_, true) => "gt",
        (_, false) => "ge",
    };
    let sign = if signed { "s" } else { "u" };
    let (integer, ty) = (integer.id, integer.ty().clone());
    let whole = arith::int(rw, whole.signed(), &ty);
    replace_with_comparison(rw, op, &[if is_ordering { sign } else { "" }, relation].concat(), [integer, whole])
}

fn skip_inner_select(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let inner = |side| {
        let inner = view.operand(side).defined_by(arith::SELECT)?;
        (inner.operand(0).id == view.operand(0).id).then(|| (side, inner.operand(side).id))
    };
    let (side, chosen) = inner(2).or(inner(1)).ok_or_else(|| reason!("neither choice depends on its condition"))?;
    let mut operands = view.operand_ids();
    operands[side] = chosen;
    replace_with(rw, op, arith::SELECT, &operands, &Attrs::default())
}

fn swap_choices(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let negation = view.operand(0).defined_by(arith::XORI).filter(|xor| is_all(xor.operand(1), -1));
    let condition = negation.ok_or_else(|| reason!("its condition is not a negation"))?.operand(0).id;
    let operands = [condition, view.operand(2).id, view.operand(1).id];
    replace_with(rw, op, arith::SELECT, &operands, &Attrs::default())
}

fn select_as_cast(rw: &mut Rewriter, op: Op) -> Rewritten {
    let [condition, then, otherwise] = [0, 1, 2].map(|index| rw.view(op).operand(index));
    let inverts = is_all(then, 0) && is_all(otherwise, 1);
    let (widens, picks) = (*then.ty() != Type::I1, is_all(then, 1) && is_all(otherwise, 0));
    ensure!(then.ty().is_int() && (inverts || (picks && widens)), "it does not choose between the integers 1 and 0");
    let condition = condition.id;
    let bit = if inverts { not(rw, condition) } else { condition };
    if widens { replace_with(rw, op, arith::EXTUI, &[bit], &Attrs::default()) } else { rw.replace(op, &[bit]) }
}
