//! Whether tiling keeps each iteration after those that it depends on.
//!
//! Tiles run in the order of their first iterations, and a tile runs its own in their old order. So two iterations swap
//! places only if the later one lies in an earlier tile: `(i, j)` and `(i - 1, j + 1)`, where `j + 1` starts a tile.

use super::scratch::is_scratch;
use crate::diagnostic::{Reason, Result, reason};
use crate::dialects::affine::{Access, Applied, Loop};
use crate::ir::{AffineExpr, AffineOp, Module};
use crate::known_faults::TILES_REVERSE_DEPENDENCE;
use crate::passes::loops::dependence::{
    Counter, Linear, Meeting, Sharing, Side, Sight, Touch, accumulator, carried, conflicts, counters_around, touches,
};
use crate::passes::loops::obstacles::Obstacle;
use rustc_hash::FxHashMap;

pub enum Kept {
    Exactly,
    /// The terms of a sum or a product of floats swap places.
    ButForRounding,
}

pub fn ensure_kept(module: &Module, band: &[Loop], sizes: &[i64], sharing: &Sharing) -> Result<Kept, Obstacle> {
    let Some((root, innermost)) = band.first().zip(band.last()) else { return Ok(Kept::Exactly) };
    if let Some(reason) = refusal_of_mlir(module, band).map_err(|reason| Obstacle::Beyond(None, reason))? {
        return Err(Obstacle::Dependence(reason));
    }
    // Loops that are cut only where their turns end anyway keep their order, whatever they hold.
    let is_cut = |(counted, &size): (&Loop, &i64)| counted.turns().is_none_or(|turns| turns > size.unsigned_abs());
    let mut from_first_block = band.iter().zip(sizes).skip_while(|&(it, &size)| size == 1 || it.turns() == Some(1));
    if from_first_block.next().is_none() || !from_first_block.any(is_cut) {
        return Ok(Kept::Exactly);
    }
    let beyond = |reason| Obstacle::Beyond(Some(&TILES_REVERSE_DEPENDENCE), reason);
    let (accesses, mut kept) = (touches(module.op(root.op), sharing).map_err(beyond)?, Kept::Exactly);
    let mut scratch = FxHashMap::default();
    for pair in conflicts(&accesses).map_err(beyond)? {
        let meeting = || accesses.iter().filter(|other| other.memory.may_meet(&pair[0].memory)).collect::<Vec<_>>();
        if *scratch.entry(pair[0].buffer).or_insert_with(|| is_scratch(module, [root.op, innermost.op], &meeting())) {
            continue;
        }
        let Some(meeting) = reversed(module, band, sizes, pair).map_err(beyond)? else { continue };
        match pair.map(|touch| accumulator(module, touch)) {
            [Some(first), Some(second)] if first == second => {
                if first.rounds() {
                    kept = Kept::ButForRounding;
                }
            }
            _ => {
                let found = meeting.in_words(pair).map_err(beyond)?;
                let reason = reason!("{}, and its tile would run first", found.message());
                return Err(Obstacle::Overlooked(&TILES_REVERSE_DEPENDENCE, reason));
            }
        }
    }
    Ok(kept)
}

/// The meeting, if there is one, in which the second access comes later in the nest and lies in an earlier tile.
fn reversed<'m>(module: &'m Module, band: &[Loop], sizes: &[i64], pair: [&Touch; 2]) -> Result<Option<Meeting<'m>>> {
    for (depth, carrier) in band.iter().enumerate().take(band.len() - 1) {
        let Some(mut meeting) = carried(module, pair, &carrier.into(), Sight::Whole)? else { continue };
        for (counted, &size) in band.iter().zip(sizes).skip(depth) {
            let (ahead, distance) = (tiles_ahead(&mut meeting, counted, size)?, meeting.distance(counted.counter)?);
            let mut behind = meeting.clone();
            behind.require(ahead.clone().unwrap_or(distance) * -1 - 1);
            if behind.is_possible()? {
                return Ok(Some(behind));
            }
            ahead.into_iter().for_each(|ahead| meeting.require_zero(ahead));
        }
    }
    Ok(None)
}

/// By how many tiles of that loop the second access is ahead of the first. `None` if it has several lower bounds.
fn tiles_ahead(meeting: &mut Meeting, counted: &Loop, size: i64) -> Result<Option<Linear>> {
    let mut tile = Applied::identity(&[counted.counter]);
    let [start] = &tile.adopt(&counted.lower)[..] else { return Ok(None) };
    let (offset, span) = (AffineExpr::Dim(0).plus(&start.times(-1)), AffineExpr::Const(counted.step * size));
    tile.results = vec![AffineExpr::binary(AffineOp::FloorDiv, offset, span)];
    let (first, second) = (meeting.values(Side::First, &tile)?.pop(), meeting.values(Side::Second, &tile)?.pop());
    Ok(second.zip(first).map(|(second, first)| second - first))
}

/// MLIR 22 leaves a nest alone only for a dependence that goes back in some loop, always and by more than one distance.
/// That loop may lie below the band, and the sizes play no part.
fn refusal_of_mlir(module: &Module, band: &[Loop]) -> Result<Option<Reason>> {
    let within = band.first().into_iter().flat_map(|root| module.preorder(root.op)).map(|op| module.op(op));
    let accesses: Vec<_> = within.filter(|&op| Access::of(op).is_some()).filter_map(Touch::of).collect();
    for pair in conflicts(&accesses)? {
        let [first, second] = pair.map(|touch| counters_around(module.op(touch.op)));
        let common: Vec<Counter> =
            first.into_iter().zip(second).take_while(|(a, b)| a.value == b.value).map(|(a, _)| a).collect();
        for (depth, carrier) in common.iter().enumerate().take((band.len() + 1).min(common.len() - 1)) {
            // What MLIR cannot analyse is no obstacle to it.
            let Ok(Some(mut meeting)) = carried(module, pair, carrier, Sight::Mlir22) else { continue };
            for inner in &common[depth + 1..] {
                let distance = meeting.distance(inner.value)?;
                if matches!(meeting.range(&distance), [Some(least), Some(most)] if least < most && most < 0) {
                    return meeting.in_words(pair).map(Some);
                }
            }
        }
    }
    Ok(None)
}
