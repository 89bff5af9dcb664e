//! An op's relatives in one stage, as lines of that stage's listing.

use super::lineage::Kin;
use crate::ir::{Op, OpView, Traits};
use crate::stages::origins::{Family, is_in};
use crate::views::likeness::likeness;
use crate::views::listing::{PartOp, Viewer};
use crate::views::values::Mention;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

/// What an op came from or became, in one stage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Relatives {
    /// In order.
    pub lines: Vec<usize>,
    /// The same in two stages whose `lines` read the same.
    pub likeness: u64,
    /// The first line of the op's heir or, in an earlier stage, of the op that it leads back to.
    pub anchor: Option<usize>,
    /// The ops that are not within another of them, by name. The anchor's come first, and start with it.
    pub ops: Vec<Tally>,
    /// Whether a pass with no log lies between this stage and the op's own.
    pub is_inferred: bool,
    /// Whether too much of a log lies between them for the op to be followed this far.
    pub is_out_of_reach: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub first: Mention,
    pub count: usize,
}

impl Relatives {
    pub(super) fn of(viewer: Viewer, stage: usize, part: usize, kin: &Kin) -> Self {
        if kin.family.is_empty() {
            return Self::default();
        }
        let module = viewer.stages.parts.get(part).and_then(|part| part.module(stage));
        let Some((listing, module)) = viewer.listing(stage).zip(module) else { return Self::default() };
        let line_of = |op: Op| listing.line_of(PartOp { part, op });
        // The syntax of a named linalg op leaves its body out, so the op stands in for what is within it.
        let shown = |op: Op| {
            let outward = std::iter::successors(is_in(module, op).then(|| module.op(op)), |op| op.parent());
            outward.map(|op| op.id).find(|&op| line_of(op).is_some())
        };
        // A loop does not stand in for the `scf.yield` that its syntax leaves out.
        let is_implied = |op: Op| module.op(op).has(Traits::TERMINATOR) && line_of(op).is_none();
        let present = kin.family.iter().copied().filter(|&op| is_in(module, op) && !is_implied(op));
        let family: Family = present.filter_map(shown).collect();

        // An op that was merged with its like takes no body along, but the end of its body is no one else's.
        let ends_kin = |op: OpView| {
            op.has(Traits::TERMINATOR)
                && op.parent().is_some_and(|outer| !outer.has(Traits::ISOLATED) && family.contains(&outer.id))
        };
        let is_kin = |op: PartOp| op.part == part && (family.contains(&op.op) || ends_kin(module.op(op.op)));
        let mut relatives = Self {
            lines: (0..listing.owners.len()).filter(|&line| listing.op_at(line).is_some_and(is_kin)).collect(),
            anchor: kin.lead.and_then(shown).and_then(line_of),
            ..Self::default()
        };
        relatives.likeness = likeness(&listing.text, &relatives.lines);
        let mut tallies = IndexMap::<_, _, FxBuildHasher>::default();
        for (line, op) in relatives.outermost(viewer, stage) {
            let first = || Mention { line, op: op.name().to_owned() };
            tallies.entry(op.name()).or_insert_with(|| Tally { first: first(), count: 0 }).count += 1;
        }
        relatives.ops = tallies.into_values().collect();
        relatives
    }

    pub(super) fn has(&self, line: Option<usize>) -> bool {
        line.is_some_and(|line| self.lines.binary_search(&line).is_ok())
    }

    /// The anchor, and then the other relatives that are not within one, each with its first line.
    pub(super) fn outermost<'s>(&self, viewer: Viewer<'s>, stage: usize) -> Vec<(usize, OpView<'s>)> {
        let Some(listing) = viewer.listing(stage) else { return Vec::new() };
        let others = self.lines.iter().copied().filter(|&line| Some(line) != self.anchor);
        let outermost = self.anchor.into_iter().chain(others).filter_map(|line| {
            let op = listing.op_starting(line)?;
            let view = viewer.op(stage, op)?;
            let is_within = view.ancestors().any(|outer| self.has(listing.line_of(PartOp { op: outer.id, ..op })));
            (Some(line) == self.anchor || !is_within).then_some((line, view))
        });
        outermost.collect()
    }
}
