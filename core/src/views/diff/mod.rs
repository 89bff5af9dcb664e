//! Two stages, line against line. Lines are matched by their op, so a value's new number is no change.
//!
//! Where a pass between the two has no log, their ops cannot be matched, and lines go by their wording alone.

mod chain;
pub(crate) mod layout;
mod row;
mod side;

pub use layout::Comparison;
pub use row::{DiffRow, Difference};

use super::listing::{PartOp, Viewer};
use crate::ir::OpView;
use chain::{Link, heaviest_chain};
use side::Side;
use std::ops::Range;

/// Every line of both stages, in order. A removed op comes just before the ops that were made from it.
pub(crate) fn diff(viewer: Viewer, before: usize, after: usize) -> Option<Vec<DiffRow>> {
    let by_op = viewer.stages.parts.iter().all(|part| part.shares_handles(before, after));
    Some(Sides { viewer, before: Side::of(viewer, before, by_op)?, after: Side::of(viewer, after, by_op)? }.rows())
}

struct Sides<'s> {
    viewer: Viewer<'s>,
    before: Side<'s>,
    after: Side<'s>,
}

impl Sides<'_> {
    fn rows(&self) -> Vec<DiffRow> {
        let in_both = (0..self.after.len()).filter_map(|line| Some(self.link(self.earlier(line)?, line)));
        let (mut rows, mut next) = (Vec::new(), (0, 0));
        for Link { before, after, .. } in heaviest_chain(in_both.collect()) {
            self.between(next.0..before, next.1..after, &mut rows);
            let difference = if self.differ(before, after) { Difference::Changed } else { Difference::Same };
            rows.push(DiffRow { before: Some(before), after: Some(after), difference });
            next = (before + 1, after + 1);
        }
        self.between(next.0..self.before.len(), next.1..self.after.len(), &mut rows);
        rows
    }

    /// The rows between two lines that kept their place.
    fn between(&self, before: Range<usize>, after: Range<usize>, rows: &mut Vec<DiffRow>) {
        let from_here = |line| {
            let origin = self
                .before
                .listing
                .line_of(self.made_from(self.after.matched_op(line)?)?)
                .filter(|origin| before.contains(origin))?;
            Some(self.link(origin, line))
        };
        let mut made = heaviest_chain(after.clone().filter_map(from_here).collect());
        made.dedup_by_key(|link| link.before);
        let mut next = (before.start, after.start);
        for start in made.iter().map(|link| (link.before, link.after)).chain([(before.end, after.end)]) {
            rows.extend((next.0..start.0).map(|line| {
                let difference = self.later(line).map_or(Difference::Removed, |later| self.out_of_order(line, later));
                DiffRow { before: Some(line), after: None, difference }
            }));
            rows.extend((next.1..start.1).map(|line| {
                let difference =
                    self.earlier(line).map_or(Difference::Added, |earlier| self.out_of_order(earlier, line));
                DiffRow { before: None, after: Some(line), difference }
            }));
            next = start;
        }
    }

    /// The op of the earlier stage on whose behalf an op was made since.
    fn made_from(&self, PartOp { part, op }: PartOp) -> Option<PartOp> {
        let source = self.viewer.stages.parts.get(part)?.source_of(op, self.after.stage, self.before.stage);
        (source != op).then_some(PartOp { part, op: source })
    }

    fn earlier(&self, line: usize) -> Option<usize> {
        self.before.find(self.after.identity(line)?)
    }

    fn later(&self, line: usize) -> Option<usize> {
        self.after.find(self.before.identity(line)?)
    }

    /// Where two ops have swapped, the lighter is the one that moved: passes hoist constants past ops, and ops past loops.
    fn link(&self, before: usize, after: usize) -> Link {
        let weight = match self.after.op_at(after) {
            Some(op) if !op.regions().is_empty() => 1 << 40,
            Some(op) if op.operands().next().is_some() => 1 << 20,
            _ => 1,
        };
        Link { before, after, weight }
    }

    fn out_of_order(&self, before: usize, after: usize) -> Difference {
        match self.after.op_at(after) {
            // The order of aliases means as little as their numbers.
            None => Difference::Same,
            Some(_) if self.differ(before, after) => Difference::Changed,
            Some(_) => Difference::Moved,
        }
    }

    fn differ(&self, before: usize, after: usize) -> bool {
        let starting = self.after.matched_op(after).filter(|&op| self.after.listing.line_of(op) == Some(after));
        self.before.wording(before) != self.after.wording(after) || starting.is_some_and(|op| self.differs_unseen(op))
    }

    /// What a line's wording does not tell: the data of a folded constant, and which values and blocks the names mean.
    fn differs_unseen(&self, op: PartOp) -> bool {
        let (Some(old), Some(new)) = (self.before.op(op), self.after.op(op)) else { return false };
        let is_in = |side: &Side, maker: Option<OpView>| {
            maker.is_none_or(|maker| side.listing.line_of(PartOp { op: maker.id, ..op }).is_some())
        };
        // An operand whose maker gave way to a new op is still the same value to its user.
        let rewired = old.operands().zip(new.operands()).any(|(old, new)| {
            old.id != new.id && (is_in(&self.after, old.defining_op()) || is_in(&self.before, new.defining_op()))
        });
        rewired || old.attrs() != new.attrs() || old.successors() != new.successors()
    }
}
