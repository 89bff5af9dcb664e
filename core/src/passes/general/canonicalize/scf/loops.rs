//! Simplifies `scf.for` and `scf.while`.

use super::super::compare::{boolean, opposite};
use super::super::tensor::before_cast;
use super::conditional::yields;
use super::{forward, is_idle, is_local, is_within, replace_with_block, terminator, types_of, with_results};
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::dialects::arith::has_flags;
use crate::dialects::{OpSet, arith, scf};
use crate::ir::{Op, OpView, Value, ValueView};
use crate::numeric::{wrap_signed, wrap_unsigned};
use crate::passes::build::tensor;
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

const WHILE: OpSet = OpSet::These(&[scf::WHILE]);

pub const RULES: &[Rule] = &[
    rule!(unroll_trivial_loop, [scf::FOR], "Removes a loop that runs never or once, or that only yields.")
        .answers_to("SimplifyTrivialLoops"),
    rule!(carry_sharper_tensor, [scf::FOR], "Carries a tensor in the type that it had before a cast hid its sizes.")
        .answers_to("ForOpTensorCastFolder"),
    rule!(propagate_loop_condition, WHILE, "Uses true for the condition where it is passed to the body.")
        .answers_to("WhileConditionTruth"),
    rule!(reuse_loop_comparison, WHILE, "Answers a comparison in the body that the condition has already made.")
        .answers_to("WhileCmpCond"),
    rule!(align_loop_arguments, WHILE, "Passes values to the body in the order in which the condition gets them.")
        .answers_to("WhileOpAlignBeforeArgs"),
    rule!(move_if_into_body, WHILE, "Moves to the body what the first region does only if the loop goes on.")
        .answers_to("WhileMoveIfDown"),
];

/// How often a loop runs, if that is known.
fn trip_count(op: OpView) -> Option<u128> {
    trip_count_of([0, 1, 2].map(|index| op.operand(index)), op.flag("unsignedCmp"))
}

pub fn trip_count_of([lower, upper, step]: [ValueView; 3], unsigned: bool) -> Option<u128> {
    let width = lower.ty().width().filter(|&width| width <= 64)?;
    let number = |value: ValueView| {
        value.constant_int().map(|n| if unsigned { wrap_unsigned(n, width) as i128 } else { wrap_signed(n, width) })
    };
    let offset = || {
        let no_wrap = if unsigned { "nuw" } else { "nsw" };
        let sum = upper.defined_by(arith::ADDI).filter(|&sum| has_flags(sum, "overflowFlags", &[no_wrap]))?;
        number(sum.operand(1)).filter(|_| sum.operand(0).id == lower.id)
    };
    let distance = match number(lower).zip(number(upper)) {
        _ if lower.id == upper.id || number(step) == Some(0) => 0,
        Some((lower, upper)) => upper - lower,
        None => offset()?,
    };
    if distance <= 0 || number(step)? < 0 {
        return Some(0);
    }
    Some(distance.unsigned_abs().div_ceil(number(step)?.unsigned_abs()))
}

fn unroll_trivial_loop(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let count = trip_count(view).ok_or_else(|| reason!("how often it runs is not known"))?;
    let (initial, last): (Vec<_>, _) = (view.slot("initArgs").map(|value| value.id).collect(), terminator(view, 0)?);
    match count {
        0 => rw.replace(op, &initial),
        1 => replace_with_block(rw, op, view.body(0)?, &[&[view.operand(0).id], &initial[..]].concat()),
        _ if is_idle(view, 0) && !last.operands().any(|value| is_local(value, op)) => {
            rw.replace(op, &last.operand_ids())
        }
        _ => refuse!("it runs {count} times"),
    }
}

fn carry_sharper_tensor(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (body, last) = (view.body(0)?, terminator(view, 0)?.id);
    let carried = view.slot("initArgs").zip(view.module.arguments(body).iter().skip(1));
    let found = carried.enumerate().find_map(|(index, (initial, &argument))| {
        let source = before_cast(initial).ok()?;
        (source.ty() != initial.ty() && view.result(index).has_one_use()).then_some((index, source.id, argument))
    });
    let (index, source, argument) = found.ok_or_else(|| reason!("it starts from no cast that hides sizes"))?;
    let (sharp, vague, result) = (rw.type_of(source), rw.type_of(argument), view.result(index).id);

    rw.set_operand(op, view.slot_range("initArgs").start + index, source);
    for value in [argument, result] {
        rw.set_type(value, sharp.clone());
        let cast = rw.at(rw.point_after(value), |rw| tensor::cast(rw, value, &vague));
        rw.replace_uses_where(value, cast, |user| user.result(0).id != cast);
    }
    let yielded = rw.view(last).operand(index).id;
    let yielded = rw.at(rw.point_before(last), |rw| tensor::cast(rw, yielded, &sharp));
    rw.set_operand(last, index, yielded);
    Ok(())
}

/// The condition of an `scf.while`, and each value that goes to its body with the argument that it becomes.
fn passed_on(op: OpView) -> Result<(Value, Vec<(Value, Value)>)> {
    let (last, arguments) = (terminator(op, 0)?, op.module.arguments(op.body(1)?));
    Ok((last.operand(0).id, last.slot("args").map(|value| value.id).zip(arguments.iter().copied()).collect()))
}

fn propagate_loop_condition(rw: &mut Rewriter, op: Op) -> Rewritten {
    let ((condition, passed), mut known) = (passed_on(rw.view(op))?, None);
    for (_, argument) in passed.into_iter().filter(|&(value, _)| value == condition) {
        forward(rw, argument, |rw| *known.get_or_insert_with(|| boolean(rw, true)));
    }
    ensure!(known.is_some(), "its body does not use its condition");
    Ok(())
}

fn reuse_loop_comparison(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (condition, passed) = passed_on(rw.view(op))?;
    let made = rw.value(condition).defined_by(arith::CMPI).ok_or_else(|| reason!("its condition is no comparison"))?;
    let (predicate, mut answers) = (made.case("predicate")?, Vec::new());
    for (value, argument) in passed {
        for side in (0..2).filter(|&side| made.operand(side).id == value) {
            let is_alike =
                |user: &OpView| user.is(arith::CMPI) && user.operand(1 - side).id == made.operand(1 - side).id;
            for again in rw.value(argument).users().filter(is_alike) {
                let asked = again.case("predicate")?;
                answers.extend(
                    (asked == predicate || asked == opposite(predicate)).then_some((again.id, asked == predicate)),
                );
            }
        }
    }
    ensure!(!answers.is_empty(), "its body does not repeat the comparison");
    answers.into_iter().try_for_each(|(again, holds)| {
        let answer = boolean(rw, holds);
        rw.replace(again, &[answer])
    })
}

fn align_loop_arguments(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let ((condition, passed), ordered) = (passed_on(view)?, view.module.arguments(view.body(0)?).to_vec());
    let mut places: FxHashMap<_, _> = ordered.iter().copied().zip(0usize..).collect();
    let order: Option<Vec<_>> = passed.iter().map(|(value, _)| places.remove(value)).collect();
    let Some(order) = order.filter(|order| places.is_empty() && !order.is_sorted()) else {
        refuse!("it does not pass its arguments on in another order")
    };
    let (last, body, types) = (terminator(view, 0)?.id, view.body(1)?, types_of(rw, &ordered));

    rw.set_operands(last, &[&[condition], &ordered[..]].concat());
    let arguments: Vec<_> = types.iter().map(|ty| rw.add_argument(body, ty.clone())).collect();
    passed.iter().zip(&order).for_each(|(&(_, old), &place)| rw.replace_all_uses(old, arguments[place]));
    rw.remove_arguments(body, |argument| !arguments.contains(&argument));
    let new = with_results(rw, op, &types);
    rw.replace(op, &order.into_iter().map(|place| rw.view(new).result(place).id).collect::<Vec<_>>())
}

fn move_if_into_body(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let ((condition, passed), last) = (passed_on(view)?, terminator(view, 0)?);
    let Some(guarded) = last.previous().filter(|op| op.is(scf::IF) && op.operand(0).id == condition && is_idle(*op, 1))
    else {
        refuse!("its first region does not end with a conditional on its condition")
    };
    let ([then, otherwise], results, moved) = (yields(guarded), guarded.result_ids(), guarded.body(0)?);
    let module = view.module;
    let inner = module.ops_in(moved).flat_map(|op| module.postorder(op.id)).flat_map(|op| module.op(op).operands());
    let needed: IndexSet<_, FxBuildHasher> = inner.filter(|&value| is_local(value, op)).map(|value| value.id).collect();
    let (last, guarded, body, result_count) = (last.id, guarded.id, view.body(1)?, view.results().len());

    for (value, argument) in passed {
        if let Some((_, &yielded)) = results.iter().zip(&then).find(|&(&result, _)| result == value) {
            rw.replace_all_uses(argument, yielded);
        }
    }
    rw.take_terminator(moved);
    rw.splice_block(moved, &[], rw.point_at_start(body));
    rw.replace(guarded, &otherwise)?;
    let mut operands = rw.view(last).operand_ids();
    for value in needed {
        let argument = rw.add_argument(body, rw.type_of(value));
        rw.replace_uses_where(value, argument, |user| is_within(user, body));
        operands.push(value);
    }
    rw.set_operands(last, &operands);
    let new = with_results(rw, op, &types_of(rw, &operands[1..]));
    rw.replace(op, &rw.view(new).result_ids()[..result_count])
}
