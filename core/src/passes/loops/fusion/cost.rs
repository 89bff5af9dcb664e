//! Chooses the depth of a slice: the deepest at which the fused nest does not do much more work than the two did.
//!
//! Work is the number of ops that run. Where a slice is one iteration, some loads of what it stores are counted as free.

use super::carried::has_cycle;
use super::nest::{Nest, Site};
use super::options::Options;
use super::slice::{Slice, Tie};
use crate::diagnostic::{Code, Result, ensure, reason};
use crate::dialects::affine;
use crate::dialects::memref::layout::is_contiguous;
use crate::ir::{Module, Op, OpView, Type, element_count};
use rustc_hash::FxHashMap;
use std::cell::LazyCell;

/// What differs from the loops as they stand.
#[derive(Default)]
struct Changes {
    turns: FxHashMap<Op, f64>,
    /// Ops that a turn gains or loses.
    ops: FxHashMap<Op, f64>,
}

fn work(op: OpView, nest: &Nest, changes: &Changes) -> Result<f64> {
    let own = || nest.levels.get(&op.id)?.turns.map(|turns| turns as f64);
    let turns = changes.turns.get(&op.id).copied().or_else(own);
    let turns =
        turns.ok_or_else(|| reason!("how often a loop runs is not known, and so neither is the cost of fusing"))?;
    // The yield does not count.
    let mut ops = changes.ops.get(&op.id).copied().unwrap_or(0.0) - 1.0;
    for child in op.children() {
        ops += if child.is(affine::FOR) { work(child, nest, changes)? } else { 1.0 };
    }
    Ok(turns * ops)
}

/// The work of the fused nest, as a multiple of that of the two.
fn growth(module: &Module, [source, destination]: [&Nest; 2], slice: &Slice) -> Result<f64> {
    let work = |nest: &Nest, changes: &Changes| work(module.op(nest.op), nest, changes);
    let before = work(source, &Changes::default())? + work(destination, &Changes::default())?;
    let (mut changes, host) = (Changes::default(), slice.host()?);
    for cut in &slice.cuts {
        let width = cut.span.width().ok_or_else(|| reason!("each turn of the other nest needs another share of it"))?;
        changes.turns.insert(cut.level.op, width as f64);
    }
    if changes.turns.values().all(|&turns| turns == 1.0) {
        let is_forwarded = |site: &&Site| site.reads() && source.stores(site.buffer).next().is_some();
        for load in destination.all_accesses().filter(is_forwarded) {
            if let Some(level) = load.loops.last().filter(|_| load.loops.iter().any(|level| level.op == host)) {
                *changes.ops.entry(level.op).or_default() -= 1.0;
            }
        }
    }
    changes.ops.insert(host, work(source, &changes)?);
    Ok(work(destination, &changes)? / before)
}

/// Declines where MLIR has no measure for the nests. `shared` are the source's sites on the buffers that tie the two.
pub fn ensure_measurable(module: &Module, nests: [&Nest; 2], shared: &[&Site]) -> Result {
    for nest in nests {
        work(module.op(nest.op), nest, &Changes::default())?;
        let is_direct = |&op: &Op| op == nest.op || module.op(op).parent().is_some_and(|it| it.is(affine::FOR));
        ensure!(nest.levels.keys().all(is_direct), "a loop stands in another op's region, so its cost is not known");
    }
    let [site] = shared else { return Ok(()) };
    ensure!(is_contiguous(module.value(site.buffer)), "the shared buffer has a layout, so its size is not known");
    let moving = site.loops[..nests[0].outer].iter().filter(|level| !level.runs_once());
    let has_outer = moving.into_iter().any(|it| site.subscripts().into_iter().flatten().any(|sum| sum.has(it.counter)));
    ensure!(!has_outer, "what the two share moves with a loop around both, so its size is not known");
    for buffer in nests.into_iter().flat_map(Nest::all_accesses).map(|site| module.value(site.buffer)) {
        let element = buffer.element();
        ensure!(!is_contiguous(buffer) || element_bytes(element).is_some(), "the size of {element} is not known");
    }
    Ok(())
}

pub fn element_bytes(element: &Type) -> Option<i128> {
    let scalar = element.element();
    let lanes = if element.is_vector() { element_count(element.shape()?)? } else { 1 };
    let bits = scalar.width().filter(|_| !element.is_memref() && (scalar.is_int() || scalar.is_float()))?;
    Some((i128::from(bits) * i128::from(lanes) + 7) / 8)
}

/// The slice to fuse, within at most `deepest` loops. If `may_rise`, one that costs too much gives way to a shallower one.
pub fn best_slice(
    module: &Module,
    nests: [&Nest; 2],
    ties: &[Tie],
    (deepest, may_rise): (usize, bool),
    options: &Options,
) -> Result<Slice> {
    let is_cyclic = LazyCell::new(|| has_cycle(module, nests[0]));
    let afforded = |slice: Slice| {
        if options.is_maximal && !*is_cyclic {
            return Ok(slice);
        }
        let growth = growth(module, nests, &slice)?;
        let (times, allowed) = (rounded(growth), rounded(options.tolerance + 1.0));
        if growth > 1.0 && *is_cyclic {
            return Err(reason!(
                "fusing would do {times} times the work, and a nest whose turns share an element is not recomputed"
            ));
        }
        let is_cheap = growth - 1.0 <= options.tolerance || options.is_maximal;
        ensure!(is_cheap, "fusing would do {times} times the work, and compute-tolerance allows {allowed}");
        Ok(slice)
    };
    let (mut impossible, mut too_costly) = (reason!("the other nest has no loop around all that it shares"), None);
    for depth in (nests[1].outer + 1..=deepest).rev() {
        match Slice::of(ties, nests[1].outer, depth).map(afforded) {
            Ok(Ok(slice)) => return Ok(slice),
            Ok(Err(why)) if may_rise && !options.is_maximal => too_costly = Some(why),
            Ok(Err(why)) => return Err(why),
            Err(why) if why.code() == Some(Code::Limit) => return Err(why),
            Err(why) => impossible = why,
        }
    }
    Err(too_costly.unwrap_or(impossible))
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
