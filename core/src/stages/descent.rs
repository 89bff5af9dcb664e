//! How the ops of a stage descend from those of the stage before: by its log, or else by an inferred match.
//!
//! Views ask this, and so need not know whether a handle means the same op in both stages.

use super::list::{Part, Stages};
use super::matching::Matching;
use super::origins::{Family, Origins, is_in};
use crate::ir::{Module, Op};
use crate::limits::FOLLOWED_BYTES;
use std::ops::Range;

#[derive(Clone, Copy)]
pub enum Descent<'s> {
    Logged(&'s Origins),
    /// From the latest earlier stage that has a module.
    Inferred(&'s Matching),
}

impl<'s> Descent<'s> {
    /// `None` if no earlier stage within reach has a module, and for one that has neither a module nor a log.
    pub fn of(stages: &Stages, part: &'s Part, stage: usize) -> Option<Self> {
        let infer = || {
            let after = part.module(stage)?;
            let before = (reach(stages, part, stage).start..stage).rev().find_map(|earlier| part.module(earlier))?;
            Some(Matching::of(before, after))
        };
        match part.origins(stage) {
            Some(origins) => Some(Self::Logged(origins)),
            None => part.stages.get(stage)?.matching.get_or_init(infer).as_ref().map(Self::Inferred),
        }
    }

    /// The earlier op that `op` is. With a log that is `op`, which the earlier stage may not have yet.
    pub fn same_as(self, op: Op) -> Option<Op> {
        match self {
            Self::Logged(_) => Some(op),
            Self::Inferred(matching) => matching.same_as(op),
        }
    }

    /// The earlier op that `op` is, or on whose behalf it was made.
    pub fn source_of(self, op: Op) -> Option<Op> {
        match self {
            Self::Logged(origins) => Some(origins.source_of(op)),
            Self::Inferred(matching) => matching.source_of(op),
        }
    }

    pub fn heir(self, op: Op, after: &Module) -> Option<Op> {
        match self {
            Self::Logged(origins) => origins.heir(op, after),
            Self::Inferred(matching) => matching.heir(op),
        }
    }

    /// Turns earlier ops into the later ones that they passed into.
    pub fn descend(self, family: &mut Family, after: &Module) {
        match self {
            Self::Logged(origins) => {
                origins.add_descendants(family);
                family.retain(|&op| is_in(after, op));
            }
            Self::Inferred(matching) => {
                *family = matching.handovers().filter(|(old, _)| family.contains(old)).map(|(_, new)| new).collect();
            }
        }
    }

    /// Turns later ops into the earlier ones that passed into them.
    pub fn ascend(self, family: &mut Family) {
        match self {
            Self::Logged(origins) => origins.add_ancestors(family),
            Self::Inferred(matching) => {
                *family = matching.handovers().filter(|(_, new)| family.contains(new)).map(|(old, _)| old).collect();
            }
        }
    }
}

/// The stages to which the ops of `stage` are followed. Each one without a log has to be read, so those are limited.
pub fn reach(stages: &Stages, part: &Part, stage: usize) -> Range<usize> {
    let mean_bytes = stages.source.text.len().div_ceil(part.stages.len().max(1));
    let most = (FOLLOWED_BYTES / mean_bytes.max(1)).max(1);
    let is_unlogged = |pass: &usize| part.stages.get(*pass).is_some_and(|it| it.log.is_none() && it.has_ir());
    let first = (1..=stage).rev().filter(is_unlogged).nth(most).unwrap_or(0);
    first..(stage + 1..part.stages.len()).filter(is_unlogged).nth(most).unwrap_or(part.stages.len())
}
