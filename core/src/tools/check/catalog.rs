//! The values of one run, in its order, to be looked up by what they hold.

use super::heirs::op_at;
use super::likeness::Summary;
use super::outcome::outcomes;
use super::recording::{Program, Recording, Visit};
use crate::inputs::Feed;
use crate::ir::OpView;
use crate::sorting::Sorting;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;

/// Of the values that weigh as one does, no more than these are looked at on either side of it.
const NEIGHBOURS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Argument,
    Computed(Visit),
    /// By its position among the run's outcomes.
    Outcome(usize),
}

pub struct Entry {
    pub kind: Kind,
    pub summary: Summary,
}

pub struct Catalog<'a> {
    pub program: Program<'a>,
    pub recording: &'a Recording,
    pub entries: Vec<Entry>,
    positions: FxHashMap<Visit, usize>,
    /// The positions of the entries, by class and then by weight.
    by_weight: Vec<usize>,
    /// The visits that give the same for other arguments. They cost a run.
    unmoved: OnceCell<FxHashSet<Visit>>,
}

impl<'a> Catalog<'a> {
    pub fn of(program: Program<'a>, recording: &'a Recording) -> Self {
        let arguments = program.feed.arguments().iter().map(|tensor| (Kind::Argument, tensor));
        let visits = recording.order.iter().filter(|(site, _)| op_at(program.module, *site).is_some());
        let computed = visits.filter_map(|&visit| Some((Kind::Computed(visit), recording.computed(visit)?)));
        let ends = recording.ending.iter().flat_map(outcomes).enumerate();
        let all = arguments.chain(computed).chain(ends.map(|(index, (_, tensor))| (Kind::Outcome(index), tensor)));
        let entries: Vec<_> =
            all.filter_map(|(kind, tensor)| Some(Entry { kind, summary: Summary::of(tensor)? })).collect();
        let positions = entries.iter().enumerate().filter_map(|(at, entry)| Some((entry.visit()?, at))).collect();
        let mut by_weight = Vec::from_iter(0..entries.len());
        by_weight.order_by_key(|&at| key(&entries[at].summary));
        Self { program, recording, entries, positions, by_weight, unmoved: OnceCell::new() }
    }

    pub fn position(&self, visit: Visit) -> Option<usize> {
        self.positions.get(&visit).copied()
    }

    pub fn op(&self, position: usize) -> Option<OpView<'a>> {
        op_at(self.program.module, self.entries[position].visit()?.0)
    }

    /// The position of a value that is like this one. Of equal ones, it is the first.
    pub fn find(&self, wanted: &Summary) -> Option<usize> {
        let summary = |at: usize| &self.entries[at].summary;
        let (below, above) =
            self.by_weight.split_at(self.by_weight.partition_point(|&at| key(summary(at)) < key(wanted)));
        let is_near = |at: &&usize| summary(**at).class() == wanted.class() && wanted.weighs_as(summary(**at));
        let above = above.iter().take_while(is_near).take(NEIGHBOURS);
        let below = below.iter().rev().take_while(is_near).take(NEIGHBOURS);
        above.chain(below).copied().find(|&at| wanted.is_like(summary(at)))
    }

    /// Whether other arguments change the value. In a function that has none, every value counts as one that they do.
    pub fn moves(&self, position: usize) -> bool {
        let unmoved = self.unmoved.get_or_init(|| {
            let Program { module, feed, .. } = self.program;
            let other = feed.has_arguments().then(|| feed.with_other_arguments(module).ok()).flatten();
            other.map_or_else(FxHashSet::default, |feed| self.unmoved_by(&feed))
        });
        self.entries[position].visit().is_some_and(|visit| !unmoved.contains(&visit))
    }

    /// The visits that give the same with this feed. It costs a run.
    pub fn unmoved_by(&self, feed: &Feed) -> FxHashSet<Visit> {
        self.recording.unmoved_in(Program { feed, ..self.program }).0
    }
}

impl Entry {
    pub fn visit(&self) -> Option<Visit> {
        if let Kind::Computed(visit) = self.kind { Some(visit) } else { None }
    }
}

/// No weight is negative, so their bits are in their order.
fn key(summary: &Summary) -> ((usize, bool, u32), u64) {
    (summary.class(), summary.weight.abs().to_bits())
}
