//! Which ops of one stage passed into which ops of another, by the rewriter's log alone.

use crate::ir::{Module, Op};
use crate::rewrite::{Change, Event};
use crate::session::Run;
use rustc_hash::FxHashSet;

/// It may hold ops that a stage no longer has, or does not have yet.
pub(super) type Family = FxHashSet<Op>;

/// For each stage that has IR, what `ops` of `stage` came from or became.
pub(super) fn lineage(run: &Run, stage: usize, ops: Family) -> Vec<Family> {
    let mut families = vec![ops.clone()];
    let mut earlier = ops.clone();
    for pass in (1..=stage).rev() {
        for (old, new) in handovers(run, pass).rev() {
            earlier.extend(earlier.contains(&new).then_some(old));
        }
        families.push(earlier.clone());
    }
    families.reverse();

    let mut later = ops;
    for pass in (stage + 1..).take_while(|&pass| run.module(pass).is_some()) {
        for (old, new) in handovers(run, pass) {
            later.extend(later.contains(&old).then_some(new));
        }
        families.push(later.clone());
    }
    families
}

/// Each op that passed into another during a pass, with that other, in the order of the log.
fn handovers(run: &Run, pass: usize) -> impl DoubleEndedIterator<Item = (Op, Op)> {
    run.log(pass).iter().filter_map(move |event| handover(run.module(pass)?, event))
}

fn handover(module: &Module, event: &Event) -> Option<(Op, Op)> {
    match &event.change {
        Change::CreatedFrom(origin) => Some((*origin, event.op)),
        Change::FusedInto(heir) => Some((event.op, *heir)),
        // An op that gives way to its like lives on in it. One that folds to its operand just ends.
        Change::ReplacedBy(values) => {
            let heir = module.value(*values.first()?).defining_op()?;
            heir.is(module.op(event.op).name()).then_some((event.op, heir.id))
        }
        _ => None,
    }
}
