//! Which op of the one stage of a diff each op of the other is, or was made from.

use super::side::Side;
use crate::stages::Stages;
use crate::stages::descent::{Descent, reach};
use crate::stages::matching::Matching;
use crate::views::listing::PartOp;
use rustc_hash::FxHashMap;

/// Its methods take an op of the diff's `after` side, which may be the earlier stage, and give one of `before`.
pub enum Counterparts<'s> {
    /// A handle means the same op on both sides.
    Logged {
        stages: &'s Stages,
        before: usize,
        after: usize,
    },
    Inferred {
        same: FxHashMap<PartOp, PartOp>,
        sources: FxHashMap<PartOp, PartOp>,
    },
}

impl<'s> Counterparts<'s> {
    pub fn of(stages: &'s Stages, before: &Side, after: &Side) -> Self {
        if stages.parts.iter().all(|part| part.shares_handles(before.stage, after.stage)) {
            return Self::Logged { stages, before: before.stage, after: after.stage };
        }
        let is_onward = before.stage < after.stage;
        let (earlier, later) = if is_onward { (before, after) } else { (after, before) };
        let (mut same, mut sources) = (FxHashMap::default(), FxHashMap::default());
        for (index, part) in stages.parts.iter().enumerate() {
            let Some((first, last)) = part.module(earlier.stage).zip(part.module(later.stage)) else { continue };
            // Small steps match better than one large one, but each means reading a dump.
            let is_near = reach(stages, part, later.stage).contains(&earlier.stage);
            let at_once = (!is_near).then(|| Matching::of(first, last));
            let steps: Vec<_> = match &at_once {
                Some(matching) => vec![Descent::Inferred(matching)],
                None => (earlier.stage + 1..=later.stage)
                    .rev()
                    .filter_map(|stage| Descent::of(stages, part, stage))
                    .collect(),
            };
            for (_, new) in later.listing.ops().filter(|(_, op)| op.part == index) {
                let kept = steps.iter().try_fold(new.op, |op, step| step.same_as(op)).map(|op| PartOp { op, ..new });
                same.extend(kept.map(|old| if is_onward { (new, old) } else { (old, new) }));
                let source =
                    steps.iter().try_fold(new.op, |op, step| step.source_of(op)).map(|op| PartOp { op, ..new });
                sources.extend(source.filter(|_| is_onward && source != kept).map(|source| (new, source)));
            }
        }
        Self::Inferred { same, sources }
    }

    pub fn is_inferred(&self) -> bool {
        matches!(self, Self::Inferred { .. })
    }

    /// The other side may not have the op that this gives.
    pub fn same_as(&self, op: PartOp) -> Option<PartOp> {
        match self {
            Self::Logged { .. } => Some(op),
            Self::Inferred { same, .. } => same.get(&op).copied(),
        }
    }

    /// The op on whose behalf a new op was made.
    pub fn made_from(&self, new: PartOp) -> Option<PartOp> {
        match self {
            Self::Logged { stages, before, after } => {
                let op = stages.parts.get(new.part)?.source_of(new.op, *after, *before);
                (op != new.op).then_some(PartOp { op, ..new })
            }
            Self::Inferred { sources, .. } => sources.get(&new).copied(),
        }
    }
}
