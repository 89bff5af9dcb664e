//! The folders of affine loops and conditionals, which mostly bring their maps into the simplest form.

use super::applied::Applied;
use super::ranges::Extreme;
use super::views::{Condition, Loop, Parallel};
use crate::dialects::affine;
use crate::dialects::row::Folded;
use crate::ir::{AffineExpr, Module, OpView};
use crate::known_faults::Faults;
use rustc_hash::FxHashSet;

/// The bound as one number, if constants decide it.
fn worked_out(module: &Module, bound: Applied, extreme: Extreme) -> Applied {
    let number = |expr: &AffineExpr| if let AffineExpr::Const(number) = expr { Some(*number) } else { None };
    let numbers: Option<Vec<_>> = bound.clone().tidied(module).results.iter().map(number).collect();
    numbers.and_then(|numbers| extreme.among(numbers)).map_or(bound, Applied::number)
}

fn distinct(mut bound: Applied) -> Applied {
    let mut seen = FxHashSet::default();
    bound.results.retain(|expr| seen.insert(expr.clone()));
    bound
}

pub fn counted_loop(op: OpView, _: &mut Faults) -> Option<Folded> {
    let (module, old) = (op.module, Loop::of(op)?);
    if let Some(results) = known_results(op, &old) {
        return Some(results);
    }
    if old.lower.operands().is_empty() && old.upper.operands().is_empty() && old.constant_bounds().is_some() {
        return None;
    }
    let lower = worked_out(module, old.lower.clone(), Extreme::Greatest);
    let upper = worked_out(module, old.upper.clone(), Extreme::Least);
    // As in MLIR, the upper bound loses its needless results before it is composed, and the lower one after.
    let new = [
        distinct(lower.clone().composed(module).tidied(module).without_needless(module, Extreme::Greatest)),
        distinct(upper.clone().without_needless(module, Extreme::Least).composed(module).tidied(module)),
    ];
    let is_simpler =
        [&lower, &upper] != [&old.lower, &old.upper] || new[0].map() != lower.map() || new[1].map() != upper.map();
    let mut attrs = op.attrs().clone();
    is_simpler.then(|| Folded::InPlace(Loop::spelled(new.each_ref(), old.step, &old.inits, &mut attrs), attrs))
}

/// The results of a loop that never runs, or whose body only yields.
fn known_results(op: OpView, counted: &Loop) -> Option<Folded> {
    let (last, turns) = (op.module.last_op(counted.body).filter(|_| !counted.inits.is_empty())?, counted.turns());
    if turns == Some(0) {
        return Some(Folded::Each(counted.inits.iter().copied().map(Folded::Value).collect()));
    }
    let carried = op.module.arguments(counted.body).get(1..).filter(|_| last.previous().is_none())?;
    let result = |(position, yielded)| match carried.iter().position(|&argument| argument == yielded) {
        Some(from) => counted.inits.get(from).copied().filter(|_| from == position || turns == Some(1)),
        None => turns.filter(|_| yielded != counted.counter).map(|_| yielded),
    };
    let results = last.operand_ids().into_iter().enumerate().map(result);
    results.map(|value| value.map(Folded::Value)).collect::<Option<_>>().map(Folded::Each)
}

pub fn parallel_loop(op: OpView, _: &mut Faults) -> Option<Folded> {
    let old = Parallel::of(op)?;
    let [mut lower, mut upper] = [old.lower.clone(), old.upper.clone()];
    (lower.all, upper.all) = (lower.all.composed(op.module), upper.all.composed(op.module));
    let (is_simpler, mut attrs) = (lower != old.lower || upper != old.upper, op.attrs().clone());
    is_simpler
        .then(|| Folded::InPlace(Parallel::spelled([&lower, &upper], &old.steps, &old.reductions, &mut attrs), attrs))
}

pub fn conditional(op: OpView, _: &mut Faults) -> Option<Folded> {
    let old = Condition::of(op)?;
    let is_composed = op.operands().all(|operand| operand.defined_by(affine::APPLY).is_none());
    let sides = if is_composed { old.sides.clone() } else { old.sides.clone().composed(op.module) };
    let new = Condition { sides: sides.tidied(op.module), is_equality: old.is_equality.clone() };
    (new != old).then(|| {
        let mut attrs = op.attrs().clone();
        attrs.set("condition", new.attr());
        Folded::InPlace(new.sides.operands(), attrs)
    })
}
