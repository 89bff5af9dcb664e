//! From the ops on some lines to the whole ops that can be moved.

use crate::diagnostic::{Reason, Result, reason};
use crate::dialects::linalg::Structured;
use crate::dialects::omp;
use crate::ir::{Marks, Module, Op, OpView, Region, Traits};

pub fn nothing() -> Reason {
    reason!("there is no op here to isolate: choose ops within a function, other than its return")
}

/// The ops of one region that are or hold the given ones, in the order of the text, without those that end it.
pub fn statements(module: &Module, ops: &[Op]) -> Result<Vec<Op>> {
    let region_of = |op: OpView| op.block().and_then(|block| module.region_of(block));
    let is_statement = |op: &OpView| {
        let is_declaration = op.symbol_name().is_some() || op.has(Traits::SYMBOL_TABLE);
        !is_declaration && (!op.has(Traits::TERMINATOR) || !op.successors().is_empty())
    };
    let chosen: Vec<_> = ops.iter().map(|&op| whole(module.op(op))).filter(is_statement).collect();
    let (&first, &last) = chosen.first().zip(chosen.last()).ok_or_else(nothing)?;
    // What lies between two ops in the text lies within each region that holds both.
    let within = |op: OpView, region: Option<Region>| around(op).find(|&op| region_of(op) == region).map(|op| op.id);
    let common = around(first).map(region_of).find(|&region| within(last, region).is_some()).ok_or_else(nothing)?;
    let mut seen = Marks::default();
    let lifted = chosen.iter().filter_map(|&op| within(op, common)).map(|op| whole(module.op(op)).id);
    let statements: Vec<_> = lifted.filter(|&op| seen.insert(op)).collect();
    match statements.iter().map(|&op| module.op(op)).rfind(|op| !is_statement(op)) {
        Some(function) => Err(reason!("these ops are in several functions").at(function.span())),
        None => Ok(statements),
    }
}

/// The op, and those around it from the inside out.
fn around(op: OpView) -> impl Iterator<Item = OpView> {
    std::iter::once(op).chain(op.ancestors())
}

/// The op itself, unless it is only a piece of another, as an op in the body of `linalg.generic` is.
fn whole(op: OpView) -> OpView {
    let is_one_piece =
        |outer: &OpView| outer.has(Traits::SCALAR_BODY) || Structured::of(*outer).is_some() || outer.is(omp::PARALLEL);
    op.ancestors().filter(is_one_piece).last().unwrap_or(op)
}
