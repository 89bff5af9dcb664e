//! Checks the clauses of OpenMP's ops, and how the ops stand within each other.

use super::clauses::{LACKING, lacking};
use crate::diagnostic::{Result, counted, ensure};
use crate::dialects::omp;
use crate::dialects::rules::parent_among;
use crate::ir::OpView;

fn ensure_none_lacking(op: OpView) -> Result {
    let is_given = |name: &&str| op.attr(name).is_some() || op.slot(name).len() > 0;
    LACKING.iter().find(|(_, names)| names.iter().any(is_given)).map_or(Ok(()), |(clause, _)| Err(lacking(clause)))
}

pub fn clauses(op: OpView) -> Result {
    ensure_none_lacking(op)?;
    ensure!(op.entry(0).is_none_or(|entry| op.module.arguments(entry).is_empty()), "its region can have no arguments");
    Ok(())
}

/// An op of OpenMP that has no row may well wrap a loop, as `omp.simd` does.
fn may_wrap_loop(op: OpView) -> bool {
    omp::DIALECT.has(op) && op.kind().spec().is_none()
}

pub fn shared_loop(op: OpView) -> Result {
    clauses(op)?;
    let mut within = op.children();
    let is_loop = within.next().is_some_and(|first| first.is(omp::LOOP_NEST) || may_wrap_loop(first));
    ensure!(is_loop && within.next().is_none(), Structure, "it must hold one {}, and nothing else", omp::LOOP_NEST);
    Ok(())
}

pub fn loop_nest(op: OpView) -> Result {
    ensure_none_lacking(op)?;
    let counters = op.module.arguments(op.body(0)?);
    let (loops, bounds) = (counters.len(), op.operands().len());
    ensure!(loops > 0, "it needs at least one counter");
    ensure!(
        bounds == 3 * loops,
        Arity,
        "it has {}, but needs 3 for each of {}",
        counted(bounds, "operand"),
        counted(loops, "counter")
    );
    for (bound, &counter) in op.operands().zip(counters.iter().cycle()) {
        let ty = op.module.type_of(counter);
        ensure!(bound.ty() == ty, TypeMismatch, "{} is {}, but its counter is {ty}", bound.role(), bound.ty());
    }
    let collapsed = op.int("collapse_num_loops")?;
    ensure!(collapsed <= loops as i64, "it collapses {collapsed} loops, but has {loops}");
    if op.parent().is_some_and(may_wrap_loop) { Ok(()) } else { parent_among(op, &[omp::WSLOOP]).map(drop) }
}
