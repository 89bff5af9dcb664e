//! Two stages, line against line. Lines are matched by their op, so a value's new number is no change.

mod chain;
mod side;

use super::Session;
use super::listing::PartOp;
use crate::ir::OpView;
use crate::rewrite::Change;
use chain::{Link, heaviest_chain};
use rustc_hash::FxHashMap;
use side::Side;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Same,
    Added,
    Removed,
    Changed,
    Moved,
}

/// A line of either stage's folded text, or of both. A line that is out of order has a row at each of its places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DiffRow {
    pub before: Option<usize>,
    pub after: Option<usize>,
    pub fate: Fate,
}

impl Session {
    /// Every line of both stages, in order. A removed op comes just before the ops that were made from it.
    pub fn diff(&self, before: usize, after: usize) -> Option<Vec<DiffRow>> {
        let origins = self.origins_between(before, after);
        Some(Sides { before: Side::of(self, before)?, after: Side::of(self, after)?, origins }.rows())
    }

    /// For each op that the passes after `before` made, the op of that stage which it goes back to.
    pub(super) fn origins_between(&self, before: usize, after: usize) -> FxHashMap<PartOp, PartOp> {
        let mut origins = FxHashMap::default();
        for (part, run) in self.runs.iter().enumerate() {
            for event in (before..=after).skip(1).flat_map(|stage| run.log(stage)) {
                if let Change::CreatedFrom(op) = event.change {
                    let source = PartOp { part, op };
                    origins.insert(PartOp { part, op: event.op }, origins.get(&source).copied().unwrap_or(source));
                }
            }
        }
        origins
    }
}

struct Sides<'s> {
    before: Side<'s>,
    after: Side<'s>,
    origins: FxHashMap<PartOp, PartOp>,
}

impl Sides<'_> {
    fn rows(&self) -> Vec<DiffRow> {
        let in_both = (0..self.after.len()).filter_map(|line| Some(self.link(self.earlier(line)?, line)));
        let (mut rows, mut next) = (Vec::new(), (0, 0));
        for Link { before, after, .. } in heaviest_chain(in_both.collect()) {
            self.between(next.0..before, next.1..after, &mut rows);
            let fate = if self.differ(before, after) { Fate::Changed } else { Fate::Same };
            rows.push(DiffRow { before: Some(before), after: Some(after), fate });
            next = (before + 1, after + 1);
        }
        self.between(next.0..self.before.len(), next.1..self.after.len(), &mut rows);
        rows
    }

    /// The rows between two lines that kept their place.
    fn between(&self, before: Range<usize>, after: Range<usize>, rows: &mut Vec<DiffRow>) {
        let from_here = |line| {
            let origin = self.origins.get(&self.after.listing.op_at(line)?)?;
            let origin = self.before.listing.line_of(*origin).filter(|origin| before.contains(origin))?;
            Some(self.link(origin, line))
        };
        let mut made = heaviest_chain(after.clone().filter_map(from_here).collect());
        made.dedup_by_key(|link| link.before);
        let mut next = (before.start, after.start);
        for start in made.iter().map(|link| (link.before, link.after)).chain([(before.end, after.end)]) {
            rows.extend((next.0..start.0).map(|line| {
                let fate = self.later(line).map_or(Fate::Removed, |later| self.out_of_order(line, later));
                DiffRow { before: Some(line), after: None, fate }
            }));
            rows.extend((next.1..start.1).map(|line| {
                let fate = self.earlier(line).map_or(Fate::Added, |earlier| self.out_of_order(earlier, line));
                DiffRow { before: None, after: Some(line), fate }
            }));
            next = start;
        }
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

    fn out_of_order(&self, before: usize, after: usize) -> Fate {
        match self.after.op_at(after) {
            // The order of aliases means as little as their numbers.
            None => Fate::Same,
            Some(_) if self.differ(before, after) => Fate::Changed,
            Some(_) => Fate::Moved,
        }
    }

    fn differ(&self, before: usize, after: usize) -> bool {
        let starting = self.after.listing.op_at(after).filter(|&op| self.after.listing.line_of(op) == Some(after));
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
