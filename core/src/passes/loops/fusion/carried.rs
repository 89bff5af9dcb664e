//! Which loops of one nest have to keep the order of their turns, as far as MLIR 22 sees.

use super::nest::{Level, Nest, Site, common_depth};
use crate::diagnostic::Result;
use crate::ir::{Module, Op};
use crate::passes::loops::dependence::{Meeting, Sight};

/// The meeting in which the second site runs in a later turn of its loop at that position than the first.
pub fn carried_at<'m>(module: &'m Module, [first, second]: [&Site; 2], at: usize) -> Result<Option<Meeting<'m>>> {
    let level = &first.loops[at];
    if first.is_pinned_with(second, level) {
        return Ok(None);
    }
    let Some(mut meeting) = first.meeting(second, Some(level.op), module, Sight::Mlir22)? else { return Ok(None) };
    let distance = meeting.distance(level.counter)?;
    meeting.require(distance - 1);
    Ok(meeting.is_possible()?.then_some(meeting))
}

/// Every ordered pair of loads and stores that name one buffer, and are not both loads.
pub fn conflicts(nest: &Nest) -> impl Iterator<Item = [&Site; 2]> {
    let pairs = nest.all_accesses().flat_map(|first| nest.accesses(first.buffer).map(move |second| [first, second]));
    pairs.filter(|[first, second]| first.writes() || second.writes())
}

/// Whether the turns of the loop at that position around a site could not run at once.
pub fn is_sequential(module: &Module, nest: &Nest, site: &Site, at: usize) -> bool {
    let is_within = |other: &Site| common_depth(&site.loops, &other.loops) > at;
    let is_carried = |pair: [&Site; 2]| pair.into_iter().all(is_within) && may_be_carried(module, pair, at);
    site.loops[at].carries_values
        || nest.outward.is_some()
        || nest.sites.iter().any(|other| !other.is_affine && is_within(other))
        || conflicts(nest).any(is_carried)
}

fn may_be_carried(module: &Module, pair: [&Site; 2], at: usize) -> bool {
    !matches!(carried_at(module, pair, at), Ok(None))
}

/// Whether the two may touch one element in different turns of a loop, while `across` runs.
pub fn crosses_turns(module: &Module, [a, b]: [&Site; 2], level: &Level, across: Op, sight: Sight) -> bool {
    let distances = || -> Result<_> {
        let Some(mut meeting) = a.meeting(b, Some(across), module, sight)? else { return Ok(false) };
        let distance = meeting.distance(level.counter)?;
        meeting.require(distance - 1);
        meeting.is_possible()
    };
    !a.is_pinned_with(b, level) && distances().unwrap_or(true)
}

/// Whether an access depends on itself, directly or by way of others. MLIR recomputes no part of such a nest.
pub fn has_cycle(module: &Module, nest: &Nest) -> bool {
    let is_carried = |pair: [&Site; 2]| {
        (nest.outer..common_depth(&pair[0].loops, &pair[1].loops)).any(|at| may_be_carried(module, pair, at))
    };
    let precedes = |pair @ [first, second]: [&Site; 2], is_above: bool| {
        (first.writes() || second.writes())
            && ((is_above && first.may_meet(second, module, Sight::Mlir22)) || is_carried(pair))
    };
    let mut firsts = nest.all_stores().filter(|store| nest.stores(store.buffer).take(1).any(|it| it.op == store.op));
    firsts.any(|store| {
        let sites: Vec<_> = nest.accesses(store.buffer).collect();
        let leaders =
            |to: usize| (0..sites.len()).filter(|&from| precedes([sites[from], sites[to]], from < to)).collect();
        let mut left: Vec<(usize, Vec<usize>)> = (0..sites.len()).map(|to| (to, leaders(to))).collect();
        // Those that wait for no other are taken away. What stays has a cycle.
        while let Some(at) = left.iter().position(|(_, leaders)| leaders.is_empty()) {
            let (free, _) = left.swap_remove(at);
            left.iter_mut().for_each(|(_, leaders)| leaders.retain(|&leader| leader != free));
        }
        !left.is_empty()
    })
}
