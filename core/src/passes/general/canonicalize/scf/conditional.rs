//! Simplifies `scf.if`.

use super::super::compare::{boolean, negated, truth};
use super::super::is_used_among;
use super::{is_idle, is_local, is_within, replace_with_block, terminator, types_of, with_results};
use crate::diagnostic::{ensure, reason, refuse};
use crate::dialects::{OpSet, scf};
use crate::ir::{Block, Def, Op, OpView, Region, Value};
use crate::passes::build::arith;
use crate::rewrite::{Point, Rewriter, Rewritten, Rule, rule};

const IF: OpSet = OpSet::These(&[scf::IF]);

pub const RULES: &[Rule] = &[
    rule!(join_neighbouring_ifs, IF, "Makes one conditional of two in a row on the same or the opposite condition.")
        .answers_to("CombineIfs"),
    rule!(join_nested_ifs, IF, "Makes one conditional, on both conditions, of one that holds only another.")
        .answers_to("CombineNestedIfs"),
    rule!(propagate_if_condition, IF, "Uses true for the condition in the first region, and false in the second.")
        .answers_to("ConditionPropagation"),
    rule!(select_outer_values, IF, "Selects a result where both regions yield values from outside.")
        .answers_to("ConvertTrivialIfToSelect"),
    rule!(drop_empty_else, IF, "Drops a second region that does nothing.").answers_to("RemoveEmptyElseBranch"),
    rule!(take_constant_region, IF, "Keeps only the region that a constant condition picks.")
        .answers_to("RemoveStaticCondition"),
];

/// What each region yields.
pub(super) fn yields(op: OpView) -> [Vec<Value>; 2] {
    [0, 1].map(|region| terminator(op, region).map(OpView::operand_ids).unwrap_or_default())
}

/// A region with the ops of these blocks, which yields what they all did or else `instead`. Empty if there are none.
fn joined(rw: &mut Rewriter, blocks: &[Option<Block>], instead: Option<&[Value]>) -> Region {
    let blocks: Vec<_> = blocks.iter().flatten().copied().collect();
    // The first block moves as a whole, so that joining a long row of conditionals moves each op once.
    let region = match blocks.first().and_then(|&first| rw.module().region_of(first)) {
        Some(region) => rw.move_region(region),
        None => rw.empty_region(),
    };
    if let Some(block) = blocks.first().copied().or_else(|| instead.map(|_| rw.append_block(region, &[]))) {
        let end = Point { block, before: None };
        let yielded: Vec<_> = blocks.iter().flat_map(|&block| rw.take_terminator(block)).collect();
        blocks.iter().skip(1).for_each(|&later| rw.splice_block(later, &[], end));
        rw.at(end, |rw| rw.op(scf::YIELD).operands(instead.unwrap_or(&yielded)).build());
    }
    region
}

fn build_if(rw: &mut Rewriter, condition: Value, like: &[Value], [then, otherwise]: [Region; 2]) -> Op {
    let types = types_of(rw, like);
    rw.op(scf::IF).operands(&[condition]).results(&types).region(then).region(otherwise).build()
}

fn join_neighbouring_ifs(rw: &mut Rewriter, op: Op) -> Rewritten {
    let second = rw.view(op);
    let first = second.previous().filter(|op| op.is(scf::IF)).ok_or_else(|| reason!("it follows no conditional"))?;
    let (condition, other) = (first.operand(0), second.operand(0));
    let is_opposite = negated(other) == Some(condition.id) || negated(condition) == Some(other.id);
    ensure!(is_opposite || condition.id == other.id, "the conditional before it has another condition");
    let arms = [0, 1].map(|region| [first.entry(region), second.entry(region ^ usize::from(is_opposite))]);
    let (earlier, later, yielded) = (first.result_ids(), second.result_ids(), yields(first));
    let (first, condition) = (first.id, condition.id);

    for ([_, block], values) in arms.into_iter().zip(yielded) {
        for (&result, value) in earlier.iter().zip(values) {
            rw.replace_uses_where(result, value, |user| block.is_some_and(|block| is_within(user, block)));
        }
    }
    let regions = arms.map(|blocks| joined(rw, &blocks, None));
    let both = build_if(rw, condition, &[&earlier[..], &later].concat(), regions);
    let mut results = rw.view(both).result_ids();
    let later = results.split_off(earlier.len());
    rw.replace(first, &results)?;
    rw.replace(op, &later)
}

fn join_nested_ifs(rw: &mut Rewriter, op: Op) -> Rewritten {
    let outer = rw.view(op);
    let only = terminator(outer, 0)?.previous().filter(|inner| inner.is(scf::IF) && inner.previous().is_none());
    let Some(inner) = only.filter(|&inner| is_idle(outer, 1) && is_idle(inner, 1)) else {
        refuse!("it does more than hold another conditional")
    };
    let ([mut then, otherwise], [inner_then, inner_otherwise]) = (yields(outer), yields(inner));
    let mut selected = Vec::new();
    for (index, (value, other)) in then.iter_mut().zip(&otherwise).enumerate() {
        match rw.value(*value).def() {
            Def::Result(from, at) if from == inner.id => {
                ensure!(inner_otherwise.get(at as usize) == Some(other), "the two yield different values otherwise");
                *value = inner_then.get(at as usize).copied().unwrap_or(*value);
            }
            _ => selected.push((index, *value, *other)),
        }
    }
    let (conditions, body) = ([outer, inner].map(|op| op.operand(0).id), inner.entry(0));
    let both = arith::apply(rw, arith::ANDI, &conditions);
    let selected: Vec<_> =
        selected.into_iter().map(|(at, a, b)| (at, arith::select(rw, conditions[0], a, b))).collect();
    let regions =
        [joined(rw, &[body], Some(&then)), joined(rw, &[], Some(&otherwise[..]).filter(|values| !values.is_empty()))];
    let new = build_if(rw, both, &then, regions);
    let mut results = rw.view(new).result_ids();
    selected.into_iter().for_each(|(index, value)| results[index] = value);
    rw.replace(op, &results)
}

/// The ops within an op at any depth, each found only when it is asked for.
fn ops_within(op: OpView<'_>) -> Box<dyn Iterator<Item = OpView<'_>> + '_> {
    Box::new(op.children().flat_map(|child| std::iter::once(child).chain(ops_within(child))))
}

fn propagate_if_condition(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    ensure!(view.operand(0).constant().is_none(), "its condition is a constant");
    let is_inside = |user: OpView| user.ancestors().any(|around| around.id == op);
    ensure!(is_used_among(view.operand(0), &is_inside, &mut ops_within(view)), "its regions do not use its condition");
    let region_of = |used| {
        let user = rw.view(view.module.user(used).0);
        (0..2).find(|&region| view.entry(region).is_some_and(|block| is_within(user, block)))
    };
    let uses: Vec<_> = view.module.uses(view.operand(0).id).filter_map(|used| Some((used, region_of(used)?))).collect();
    let mut known = [None; 2];
    for (used, region) in uses {
        let value = *known[region].get_or_insert_with(|| boolean(rw, region == 0));
        rw.redirect(used, value);
    }
    Ok(())
}

fn select_outer_values(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let ([then, otherwise], condition) = (yields(view), view.operand(0).id);
    let stays = |(&a, &b)| (a, b, is_local(rw.value(a), op) || is_local(rw.value(b), op));
    let pairs: Vec<_> = then.iter().zip(&otherwise).map(stays).collect();
    let (then, otherwise): (Vec<_>, Vec<_>) = pairs.iter().filter(|pair| pair.2).map(|&(a, b, _)| (a, b)).unzip();
    ensure!(then.len() < pairs.len(), "each of its results is computed within it");
    let terminators = [terminator(view, 0)?.id, terminator(view, 1)?.id];

    let new = with_results(rw, op, &types_of(rw, &then));
    let mut staying = rw.view(new).result_ids().into_iter();
    rw.insert_before(new);
    let result = |(a, b, stays)| match stays {
        true => staying.next().unwrap_or(a),
        false if a == b => a,
        false => arith::select(rw, condition, a, b),
    };
    let results: Vec<_> = pairs.into_iter().map(result).collect();
    terminators.into_iter().zip([then, otherwise]).for_each(|(last, values)| rw.set_operands(last, &values));
    rw.replace(op, &results)
}

fn drop_empty_else(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    ensure!(view.results().len() == 0 && is_idle(view, 1), "its second region is needed");
    let block = view.body(1)?;
    rw.erase_block(block);
    // The op may now be joined with its neighbours.
    rw.set_operands(op, &rw.view(op).operand_ids());
    Ok(())
}

fn take_constant_region(rw: &mut Rewriter, op: Op) -> Rewritten {
    let holds = truth(rw.view(op).operand(0)).ok_or_else(|| reason!("its condition is not a constant"))?;
    match rw.view(op).entry(usize::from(!holds)) {
        Some(block) => replace_with_block(rw, op, block, &[]),
        None => rw.replace(op, &[]),
    }
}
