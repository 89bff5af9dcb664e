//! Checks the bounds, the conditions and the regions of affine loops and conditionals.

use super::standing::ensure_operands_fit;
use super::views::Parallel;
use crate::diagnostic::{Result, counted, ensure, reason, refuse};
use crate::dialects::affine;
use crate::dialects::rules::{ensure_types_match, parent_among};
use crate::ir::{Attr, Block, OpView, Type};

/// The block of a region, which must end with `affine.yield`.
fn yielding_block(op: OpView, region: usize) -> Result<Block> {
    let block = op.body(region)?;
    ensure!(
        op.module.last_op(block).is_some_and(|last| last.is(affine::YIELD)),
        "its regions must end with affine.yield"
    );
    Ok(block)
}

pub fn counted_loop(op: OpView) -> Result {
    let arguments = op.module.arguments(yielding_block(op, 0)?);
    let Some((_, carried)) =
        arguments.split_first().filter(|(counter, _)| *op.module.type_of(**counter) == Type::Index)
    else {
        refuse!("the first argument of its body must be an index, for the counter")
    };
    for (what, map, slot) in [
        ("its lower bound", "lowerBoundMap", "lowerBoundOperands"),
        ("its upper bound", "upperBoundMap", "upperBoundOperands"),
    ] {
        let map = op.read(map, Attr::as_map)?;
        ensure_operands_fit(what, map, op.slot(slot))?;
        ensure!(!map.results.is_empty(), "the map of {what} gives no result");
    }
    let step = op.read("step", Attr::as_i64)?;
    ensure!(step >= 0, "its step must be positive, but is {step}");
    ensure_types_match(op.slot("inits"), op.result_types(), "its list of results")?;
    ensure_types_match(op.slot("inits"), carried.iter().map(|&argument| op.module.type_of(argument)), "its body")
}

pub fn parallel_loop(op: OpView) -> Result {
    let body = yielding_block(op, 0)?;
    ensure!(op.module.argument_types(body).all(|ty| *ty == Type::Index), "its counters must be indices");
    let (lower, upper) = (op.read("lowerBoundsMap", Attr::as_map)?, op.read("upperBoundsMap", Attr::as_map)?);
    ensure_operands_fit("its lower bound", lower, op.operands().take(lower.dims + lower.symbols))?;
    ensure_operands_fit("its upper bound", upper, op.operands().skip(lower.dims + lower.symbols))?;
    let Parallel { counters, lower, upper, steps, reductions, .. } =
        Parallel::of(op).ok_or_else(|| reason!("a group of its bounds has a negative size"))?;
    for (what, given) in
        [("lower bound", lower.groups.len()), ("upper bound", upper.groups.len()), ("step", steps.len())]
    {
        ensure!(given == counters.len(), "it has {} but {}", counted(counters.len(), "counter"), counted(given, what));
    }
    for (what, bounds) in [("lower", lower), ("upper", upper)] {
        ensure!(!bounds.groups.contains(&0), "one of its {what} bounds has nothing to choose from");
        let (grouped, given) = (bounds.groups.iter().sum::<usize>(), bounds.all.results.len());
        ensure!(grouped == given, "its {what} bounds take {}, but their map gives {given}", counted(grouped, "result"));
    }
    let results = op.results().len();
    ensure!(
        reductions.len() == results,
        "it has {} but {}",
        counted(results, "result"),
        counted(reductions.len(), "reduction")
    );
    for (reduction, ty) in reductions.into_iter().zip(op.result_types()) {
        ensure!(reduction.accepts(ty), "its reduction \"{}\" cannot give {ty}", reduction.name());
    }
    Ok(())
}

pub fn conditional(op: OpView) -> Result {
    for region in (0..2).filter(|&region| region == 0 || op.entry(region).is_some()) {
        ensure!(op.module.arguments(yielding_block(op, region)?).is_empty(), "its regions can have no arguments");
    }
    ensure!(op.results().len() == 0 || op.entry(1).is_some(), "it has results, so it needs an 'else' region");
    let set = op.read("condition", |attr| if let Attr::Set(set) = attr { Some(set) } else { None })?;
    ensure_operands_fit("its condition", &set.sides, op.operands())
}

pub fn yielded(op: OpView) -> Result {
    let parent = parent_among(op, &[affine::FOR, affine::IF, affine::PARALLEL])?;
    ensure_types_match(op.operands(), parent.result_types(), "the op around it")
}
