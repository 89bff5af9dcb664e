//! Rules for the ops that choose between values: `tosa.clamp` and `tosa.select`.

use super::{own_attrs, producer, replace_by, replace_by_input};
use crate::diagnostic::{Result, ensure};
use crate::dialects::tosa;
use crate::ir::{Attr, Op, OpView, Type};
use crate::known_faults;
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(drop_boundless_clamp, [tosa::CLAMP], "Drops a clamp whose range is all of its type.")
        .answers_to("ClampIsNoOp"),
    rule!(merge_clamps, [tosa::CLAMP], "Makes one clamp of two in a row whose ranges overlap.")
        .answers_to("ClampClampOptimization"),
    rule!(swap_negated_select, [tosa::SELECT], "Swaps the choices rather than negate the condition."),
];

fn bounds(clamp: OpView<'_>) -> Result<[&Attr; 2]> {
    Ok([clamp.read("min_val", Some)?, clamp.read("max_val", Some)?])
}

fn ignores_nans(clamp: OpView) -> Result<bool> {
    Ok(clamp.case("nan_mode")? == "IGNORE")
}

fn is_below(a: &Attr, b: &Attr) -> bool {
    match (a, b) {
        (Attr::Float(a), Attr::Float(b)) => a.value() < b.value(),
        _ => a.as_int().zip(b.as_int()).is_some_and(|(a, b)| a < b),
    }
}

fn drop_boundless_clamp(rw: &mut Rewriter, op: Op) -> Rewritten {
    let clamp = rw.view(op);
    let element = clamp.operand(0).element();
    let is_boundless = match (bounds(clamp)?, element) {
        ([Attr::Float(min), Attr::Float(max)], _) => min.value() == f64::NEG_INFINITY && max.value() == f64::INFINITY,
        // The bounds are in order, so they are neighbours only where the type wraps round.
        ([Attr::Int(min, _), Attr::Int(max, _)], Type::Int(_)) => element.wrap(max.wrapping_add(1)) == *min,
        _ => false,
    };
    ensure!(is_boundless, "its range is not all of {element}");
    let fault = (element.is_float() && ignores_nans(clamp)?).then_some(&known_faults::CLAMP_OF_NAN);
    replace_by_input(rw, op, fault)
}

fn merge_clamps(rw: &mut Rewriter, op: Op) -> Rewritten {
    let outer = rw.view(op);
    let inner = producer(outer, tosa::CLAMP)?;
    ensure!(ignores_nans(inner)? || !ignores_nans(outer)?, "it ignores the NaNs that the first clamp passes on");
    let ([min, max], [inner_min, inner_max]) = (bounds(outer)?, bounds(inner)?);
    ensure!(is_below(min, inner_max) && is_below(inner_min, max), "the ranges of the two clamps do not overlap");
    let mut attrs = own_attrs(inner);
    attrs.set("min_val", if is_below(min, inner_min) { inner_min } else { min }.clone());
    attrs.set("max_val", if is_below(inner_max, max) { inner_max } else { max }.clone());
    replace_by(rw, op, tosa::CLAMP, &inner.operand_ids(), &attrs)
}

fn swap_negated_select(rw: &mut Rewriter, op: Op) -> Rewritten {
    let select = rw.view(op);
    let condition = producer(select, tosa::LOGICAL_NOT)?.operand(0);
    let (given, negated) = (condition.ty(), select.operand(0).ty());
    let fits =
        given == negated || select.operand_types().chain(select.result_types()).all(|ty| broadcasts_with(given, ty));
    ensure!(fits, "the condition before its negation is {given}, which does not fit the other types");
    rw.set_operands(op, &[condition.id, select.operand(2).id, select.operand(1).id]);
    Ok(())
}

fn broadcasts_with(a: &Type, b: &Type) -> bool {
    let agree = |(&a, &b): (&i64, &i64)| a == b || a <= 1 || b <= 1;
    a.shape().zip(b.shape()).is_none_or(|(a, b)| a.len() == b.len() && a.iter().zip(b).all(agree))
}
