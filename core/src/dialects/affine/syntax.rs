//! How affine loops and conditionals are written.

use super::applied::Applied;
use super::reduction::{NAMES, Reduction};
use super::views::{Bounds, Condition, Loop, Parallel};
use crate::diagnostic::{Result, counted, reason};
use crate::dialects::affine;
use crate::dialects::scf::syntax::{
    assignments, give_types, print_assignments, print_results, then_and_else, yielding_region,
};
use crate::ir::{AffineExpr, AffineMap, Attr, NewOp, OpView, SEGMENT_SIZES, Type, Value};
use crate::text::{Operand, Parser, Printer};

fn resolved<'s>(p: &mut Parser<'s>, map: AffineMap, operands: &[Operand<'s>]) -> Result<Applied> {
    let mut dims = operands.iter().map(|operand| p.resolve(operand, &Type::Index)).collect::<Result<Vec<_>>>()?;
    let symbols = dims.split_off(map.dims.min(dims.len()));
    Ok(Applied { results: map.results, dims, symbols })
}

/// `(dimensions)[symbols]`, after a map or a set.
fn applied_to_operands(p: &mut Parser, map: &AffineMap) -> Result<Applied> {
    let start = p.here();
    let dims = p.within("(", ")", Parser::operands)?;
    let symbols = if p.at("[") { p.within("[", "]", Parser::operands)? } else { Vec::new() };
    for (what, wanted, given) in [("dimension", map.dims, dims.len()), ("symbol", map.symbols, symbols.len())] {
        if wanted != given {
            return Err(
                reason!(Arity, "this must list {}, but lists {given}", counted(wanted, what)).at(p.since(start))
            );
        }
    }
    resolved(p, map.clone(), &[dims, symbols].concat())
}

fn print_operands(p: &mut Printer, applied: &Applied) {
    p.text("(").each(applied.dims.iter().copied(), Printer::value).text(")");
    if !applied.symbols.is_empty() {
        p.text("[").each(applied.symbols.iter().copied(), Printer::value).text("]");
    }
}

/// A number, a symbol, or a map with its operands. One with several results follows the word `choice`.
fn parse_bound(p: &mut Parser, choice: &str) -> Result<Applied> {
    let (chooses, start) = (p.eat(choice), p.here());
    if p.at("%") {
        let symbol = p.operand()?;
        return p.resolve(&symbol, &Type::Index).map(Applied::symbol);
    }
    match p.attr()? {
        Attr::Map(map) if map.results.len() > 1 && !chooses => {
            Err(reason!("a bound with several results needs '{choice}' before its map").at(start))
        }
        Attr::Map(map) => applied_to_operands(p, &map),
        other => other.as_i64().map(Applied::number).ok_or_else(|| {
            reason!("a loop's bound is a number, a value or an affine map, not {other}").at(p.since(start))
        }),
    }
}

fn print_bound(p: &mut Printer, bound: &Applied, choice: &str) {
    match (&bound.results[..], &bound.dims[..], &bound.symbols[..]) {
        ([AffineExpr::Const(number)], [], []) => _ = p.display(number),
        ([AffineExpr::Symbol(_)], [], [symbol]) => _ = p.value(*symbol),
        (results, ..) => {
            print_operands(p.text(if results.len() == 1 { "" } else { choice }).attr(&bound.map().into()), bound)
        }
    }
}

pub fn parse_for(p: &mut Parser, op: &mut NewOp) -> Result {
    let counter = p.untyped_argument(Type::Index)?;
    p.expect("=")?;
    let lower = parse_bound(p, "max")?;
    p.expect("to")?;
    let upper = parse_bound(p, "min")?;
    let step = if p.eat("step") { p.integer()? } else { 1 };
    let (mut arguments, mut initial) = Default::default();
    if p.eat("iter_args") {
        (arguments, initial) = assignments(p)?;
        p.expect("->")?;
        op.results = p.result_types()?;
    }
    give_types(&mut arguments, &op.results)?;
    let inits = initial.iter().zip(&op.results).map(|(init, ty)| p.resolve(init, ty)).collect::<Result<Vec<_>>>()?;
    op.operands = Loop::spelled([&lower, &upper], step, &inits, &mut op.attrs);
    arguments.insert(0, counter);
    yielding_region(p, op, &arguments, affine::YIELD)?;
    p.attr_dict(&mut op.attrs)
}

pub fn print_for(p: &mut Printer, op: OpView) {
    let Some(Loop { counter, body, lower, upper, step, inits, .. }) = Loop::of(op) else { return };
    print_bound(p.text(" ").value(counter).text(" = "), &lower, "max ");
    print_bound(p.text(" to "), &upper, "min ");
    if step != 1 {
        p.text(" step ").display(step);
    }
    if !inits.is_empty() {
        print_assignments(p.text(" iter_args"), &op.module.arguments(body)[1..], op.slot("inits"));
    }
    let has_results = print_results(p, op);
    p.text(" ").region(op.regions()[0], false, has_results);
    p.attr_dict(op, &["lowerBoundMap", "upperBoundMap", "step", SEGMENT_SIZES]);
}

/// `(a, choice(b, c))`. Each bound is read with operands of its own, and those that are the same are then merged.
fn parse_bounds(p: &mut Parser, choice: &str) -> Result<Bounds> {
    let each = p.list("(", ")", |p| {
        let (map, operands) = if p.eat(choice) { p.map_of_values("(", ")") } else { p.expr_of_values() }?;
        resolved(p, map, &operands)
    })?;
    let mut all = Applied::default();
    for bound in &each {
        let results = all.share(bound);
        all.results.extend(results);
    }
    Ok(Bounds { all, groups: each.iter().map(|bound| bound.results.len()).collect() })
}

fn print_bounds(p: &mut Printer, bounds: &Bounds, choice: &str) {
    p.text("(").each(bounds.each(), |p, Applied { results, dims, symbols }| match results.len() {
        1 => p.exprs_of_values(&results, &dims, &symbols),
        _ => p.text(choice).text("(").exprs_of_values(&results, &dims, &symbols).text(")"),
    });
    p.text(")");
}

fn parse_step(p: &mut Parser) -> Result<i64> {
    let start = p.here();
    match p.expr_of_values()?.0.results[..] {
        [AffineExpr::Const(step)] => Ok(step),
        _ => Err(reason!("the steps of an affine loop must be numbers").at(start)),
    }
}

fn parse_reduction(p: &mut Parser) -> Result<Reduction> {
    let number = Attr::int(p.one_of(NAMES)? as i64, &Type::I64);
    Reduction::of(&number).ok_or_else(|| p.expected("a reduction"))
}

pub fn parse_parallel(p: &mut Parser, op: &mut NewOp) -> Result {
    let counters = p.list("(", ")", |p| p.untyped_argument(Type::Index))?;
    p.expect("=")?;
    let lower = parse_bounds(p, "max")?;
    p.expect("to")?;
    let upper = parse_bounds(p, "min")?;
    let steps = if p.eat("step") { p.list("(", ")", parse_step)? } else { vec![1; counters.len()] };
    let reductions = if p.eat("reduce") { p.list("(", ")", parse_reduction)? } else { Vec::new() };
    if p.eat("->") {
        op.results = p.result_types()?;
    }
    op.operands = Parallel::spelled([&lower, &upper], &steps, &reductions, &mut op.attrs);
    yielding_region(p, op, &counters, affine::YIELD)?;
    p.attr_dict(&mut op.attrs)
}

pub fn print_parallel(p: &mut Printer, op: OpView) {
    let Some(Parallel { counters, lower, upper, steps, reductions, .. }) = Parallel::of(op) else { return };
    print_bounds(p.text(" (").each::<Value>(counters, Printer::value).text(") = "), &lower, "max");
    print_bounds(p.text(" to "), &upper, "min");
    if steps.iter().any(|&step| step != 1) {
        p.text(" step (").integers(&steps).text(")");
    }
    if !reductions.is_empty() {
        p.text(" reduce (").each(reductions, |p, reduction| p.attr(&Attr::string(reduction.name()))).text(")");
    }
    let has_results = print_results(p, op);
    p.text(" ").region(op.regions()[0], false, has_results);
    p.attr_dict(
        op,
        &["reductions", "lowerBoundsMap", "lowerBoundsGroups", "upperBoundsMap", "upperBoundsGroups", "steps"],
    );
}

pub fn parse_if(p: &mut Parser, op: &mut NewOp) -> Result {
    let (start, condition) = (p.here(), p.attr()?);
    let Attr::Set(set) = &condition else {
        return Err(reason!("'affine.if' tests an integer set, not {condition}").at(start));
    };
    op.operands = applied_to_operands(p, &set.sides)?.operands();
    op.attrs.set("condition", condition);
    then_and_else(p, op, affine::YIELD)
}

pub fn print_if(p: &mut Printer, op: OpView) {
    let Some(condition) = Condition::of(op) else { return };
    print_operands(p.text(" ").attr(&condition.attr()), &condition.sides);
    let has_results = op.results().len() > 0;
    if has_results {
        p.text(" -> ").write(|w| w.result_types(op.result_types()));
    }
    p.text(" ").region(op.regions()[0], false, has_results);
    if op.entry(1).is_some() {
        p.text(" else ").region(op.regions()[1], false, has_results);
    }
    p.attr_dict(op, &["condition"]);
}
