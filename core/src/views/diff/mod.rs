//! Two stages, line against line. Lines are matched by their op, so a value's new number is no change.
//!
//! Where a pass between the two has no log, that match is inferred. Where a stage is only text, lines go by their wording.

mod counterparts;
mod row;
mod side;
mod text;
pub(super) mod wording;

pub use row::{DiffRow, Difference};

use super::listing::{PartOp, Viewer};
use crate::ir::{Attr, Def, OpView, ValueView};
use crate::stages::matching::chain::{Link, heaviest_chain};
use counterparts::Counterparts;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use side::{Side, Subject};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub before: usize,
    pub after: usize,
    pub side_by_side: bool,
}

/// Every line of both stages, in order. A removed op comes just before the ops that were made from it.
pub(crate) fn diff(viewer: Viewer, before: usize, after: usize) -> Option<Vec<DiffRow>> {
    let (before, after) = (Side::of(viewer, before)?, Side::of(viewer, after)?);
    let (common, basis) = if before.is_text() || after.is_text() {
        let common = text::common_lines(&before, &after);
        let changed = text::changed_unseen(viewer.stages, [&before, &after], &common);
        (common, Basis::Text { changed })
    } else {
        let counterparts = Counterparts::of(viewer.stages, &before, &after);
        (lines_of_the_same_ops(&before, &after, &counterparts), Basis::Ops(counterparts))
    };
    let (mut earlier, mut later) = (vec![None; after.len()], vec![None; before.len()]);
    for (old, new) in common {
        (earlier[new], later[old]) = (Some(old), Some(new));
    }
    Some(Sides { before, after, basis, earlier, later }.rows())
}

/// Whether no log vouches for which lines of the two stages go together.
pub(crate) fn is_inferred(viewer: Viewer, before: usize, after: usize) -> bool {
    !viewer.stages.parts.iter().all(|part| part.shares_handles(before, after))
}

fn lines_of_the_same_ops(before: &Side, after: &Side, counterparts: &Counterparts) -> Vec<(usize, usize)> {
    let lines: FxHashMap<_, _> = before.identities.iter().copied().zip(0..).collect();
    let earlier = |(line, &(subject, nth)): (usize, &(Subject, usize))| {
        let subject = match subject {
            Subject::Op(op) => Subject::Op(counterparts.same_as(op)?),
            Subject::Text { .. } => subject,
        };
        Some((*lines.get(&(subject, nth))?, line))
    };
    after.identities.iter().enumerate().filter_map(earlier).collect()
}

/// What the lines were matched by.
enum Basis<'s> {
    Ops(Counterparts<'s>),
    /// With the later lines that differ although their wording does not.
    Text {
        changed: FxHashSet<usize>,
    },
}

struct Sides<'s> {
    before: Side<'s>,
    after: Side<'s>,
    basis: Basis<'s>,
    /// For each line of `after`, that of `before`; and the other way round.
    earlier: Vec<Option<usize>>,
    later: Vec<Option<usize>>,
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
            let Basis::Ops(counterparts) = &self.basis else { return None };
            let source = counterparts.made_from(self.after.listing.op_at(line)?)?;
            let origin = self.before.listing.line_of(source).filter(|origin| before.contains(origin))?;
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

    fn earlier(&self, line: usize) -> Option<usize> {
        *self.earlier.get(line)?
    }

    fn later(&self, line: usize) -> Option<usize> {
        *self.later.get(line)?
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
        self.before.wordings.get(before) != self.after.wordings.get(after)
            || match &self.basis {
                Basis::Ops(counterparts) => self.differs_unseen(before, after, counterparts.is_inferred()),
                Basis::Text { changed } => changed.contains(&after),
            }
    }

    /// What a line's wording does not tell: the data of a folded constant, and which values and blocks the names mean.
    fn differs_unseen(&self, before: usize, after: usize, is_inferred: bool) -> bool {
        let Some(PartOp { part, .. }) = self.after.listing.op_starting(after) else { return false };
        let (Some(old), Some(new)) = (self.before.op_at(before), self.after.op_at(after)) else { return false };
        let line_of = |side: &Side, op: OpView| side.listing.line_of(PartOp { part, op: op.id });
        // Without handles in common, an argument goes by the op that has its block.
        let giver = |side: &Side, value: ValueView| match value.def() {
            Def::Result(op, nth) => Some((line_of(side, value.module.op(op))?, nth)),
            Def::Argument(block, nth) => Some((line_of(side, value.module.op(value.module.block_owner(block)?))?, nth)),
            Def::Pending => None,
        };
        let is_rewired = |(old, new): (ValueView, ValueView)| {
            let (from, to) = (giver(&self.before, old), giver(&self.after, new));
            let stayed = from.and_then(|(line, nth)| Some((self.later(line)?, nth)));
            let was_there = to.is_some_and(|(line, _)| self.earlier(line).is_some());
            let has_argument = old.defining_op().is_none() || new.defining_op().is_none();
            // An operand whose maker gave way to a new op is still the same value to its user.
            match is_inferred {
                true => stayed != to && (stayed.is_some() || was_there),
                false => old.id != new.id && (stayed.is_some() || was_there || has_argument),
            }
        };
        let goes_elsewhere = match is_inferred {
            true => old.successors().iter().zip(new.successors()).any(|(&from, &to)| {
                let end = |side: &Side, op: OpView, block| line_of(side, op.module.last_op(block)?);
                let stayed = end(&self.before, old, from).and_then(|line| self.later(line));
                stayed.is_some() && stayed != end(&self.after, new, to)
            }),
            false => old.successors() != new.successors(),
        };
        let has_other_weights = old.attrs().iter().any(|(_, attr)| {
            matches!(attr, Attr::Resource(name, _) if old.module.resources.get(name) != new.module.resources.get(name))
        });
        old.operands().zip(new.operands()).any(is_rewired)
            || old.attrs() != new.attrs()
            || goes_elsewhere
            || has_other_weights
    }
}
