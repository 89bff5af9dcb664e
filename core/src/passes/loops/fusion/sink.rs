//! Reorders the loops of a consumer so that those with independent turns come first, and a producer can go deeper.
//!
//! ```text
//! for %k { for %i { %s[%i] += ... } }   =>   for %i { for %k { %s[%i] += ... } }
//! ```

use super::carried::{conflicts, crosses_turns};
use super::nest::{Level, Nest, Site};
use crate::diagnostic::{Result, reason};
use crate::ir::{Module, Op};
use crate::known_faults::INTERCHANGE_BEFORE_FUSION;
use crate::passes::loops::dependence::Sight;
use crate::passes::loops::obstacles::{Obstacle, Obstacles};
use crate::passes::loops::turns::counted_loop;
use crate::rewrite::{Rewriter, Rule};

pub const SINK_SEQUENTIAL_LOOPS: Rule = Rule::step(
    "sink_sequential_loops",
    "Moves the loops of a nest whose turns depend on each other inside those whose turns do not.",
);

/// Gives the outermost loop, if the order has changed.
pub fn sink_sequential_loops(rw: &mut Rewriter, nest: &Nest) -> Result<Option<Op>> {
    let (module, band) = (rw.module(), nest.band(rw.module()));
    // Within other loops, MLIR takes the answer for the loop at the same position from the very outside.
    let is_sequential = |at: usize| {
        let crosses = |pair @ [first, _]: [&Site; 2]| {
            crosses_turns(module, pair, &first.loops[at], first.loops[0].op, Sight::Mlir22)
        };
        conflicts(nest).any(crosses)
    };
    let mut order: Vec<_> = (0..band.len()).collect();
    order.sort_by_cached_key(|&at| is_sequential(at));
    // A loop stays within each whose counter bounds it, as that of its tile does.
    let leaves_bound = |place: usize| {
        let mut bounds = module.op(band[order[place]].op).operands();
        bounds.any(|bound| order[place..].iter().any(|&inner| band[inner].counter == bound.id))
    };
    if order.is_sorted() || band.iter().any(|level| level.carries_values) || (0..order.len()).any(leaves_bound) {
        return Ok(None);
    }
    let overtakes = |place: &usize| order[place + 1..].iter().any(|&at| at < order[*place] && !band[at].runs_once());
    let mut risen = (0..order.len()).filter(overtakes).map(|place| &*band[order[place]]);
    let verdict = risen.try_for_each(|level| may_rise(module, nest, level));
    if !Obstacles::new(&SINK_SEQUENTIAL_LOOPS, "reordered").allow(rw, nest.op, verdict)? {
        return Ok(None);
    }
    let loops: Vec<_> = order.into_iter().map(|at| band[at].op).collect();
    let innermost = band.last().map_or(nest.op, |level| level.op);
    rw.working_on(nest.op, &SINK_SEQUENTIAL_LOOPS, |rw| nest_anew(rw, nest.op, innermost, &loops))?;
    Ok(loops.first().copied())
}

fn may_rise(module: &Module, nest: &Nest, level: &Level) -> Result<(), Obstacle> {
    let crosses = |a: &Site| nest.rivals(a).any(|b| crosses_turns(module, [a, b], level, nest.op, Sight::Whole));
    if level.runs_once() || (nest.outward.is_none() && !nest.sites.iter().any(crosses)) {
        return Ok(());
    }
    let reason = reason!("the turns of a loop that would move outwards may depend on each other");
    Err(Obstacle::Overlooked(&INTERCHANGE_BEFORE_FUSION, reason))
}

/// Takes the loops out of each other, and puts them together in the order of `loops`.
fn nest_anew(rw: &mut Rewriter, outermost: Op, innermost: Op, loops: &[Op]) -> Result {
    let mut contents: Vec<_> = rw.view(innermost).children().map(|op| op.id).collect();
    contents.pop();
    loops.iter().filter(|&&op| op != outermost).for_each(|&op| rw.move_here(op));
    for &op in loops.iter().rev() {
        let end = rw.module().last_op(counted_loop(rw.view(op))?.body).and_then(|last| rw.point_before(last.id));
        rw.at(end, |rw| contents.iter().for_each(|&inner| rw.move_here(inner)));
        contents = vec![op];
    }
    Ok(())
}
