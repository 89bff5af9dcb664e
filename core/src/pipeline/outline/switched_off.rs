//! Passes that are out of the text, and the places that are kept for them.

use crate::sorting::Sorting;
use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::typed::Typed;
use super::{Entry, Style};
use crate::limits;

/// Links hold this, so its fields keep their names and meanings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SwitchedOff {
    /// A pipeline of just this pass, which keeps its options, its nesting and the style.
    pub pass: String,
    /// How many of the text's passes came before it.
    pub position: usize,
    /// The names of its neighbours in the text; empty at either end. They find its place in an edited text.
    pub after: String,
    pub before: String,
}

impl SwitchedOff {
    pub(super) fn at(position: usize, pass: String, in_text: &[Entry]) -> Self {
        let (after, before) = neighbours(in_text, position);
        Self { pass, position, after: after.into(), before: before.into() }
    }

    pub(super) fn style(&self) -> Option<Style> {
        Typed::of(&self.pass).ok()?.style
    }

    /// The gap that has most of its old neighbours, and of those the nearest to where it was.
    fn place(&self, in_text: &[Entry]) -> usize {
        let likeness = |&gap: &usize| {
            let (after, before) = neighbours(in_text, gap);
            let kept = [(after, &self.after), (before, &self.before)].into_iter().filter(|(now, then)| now == then);
            // Any text has two ends, so an end says less than a pass does.
            let score: usize = kept.map(|(name, _)| if name.is_empty() { 1 } else { 2 }).sum();
            (score, Reverse(gap.abs_diff(self.position)))
        };
        (0..=in_text.len()).max_by_key(likeness).unwrap_or(0)
    }
}

fn neighbours(entries: &[Entry], gap: usize) -> (&str, &str) {
    let name = |index: Option<usize>| index.and_then(|index| entries.get(index)).map_or("", |entry| &entry.name);
    (name(gap.checked_sub(1)), name(Some(gap)))
}

/// The text's passes, with the others among them.
pub(super) fn merge(in_text: Vec<Entry>, switched_off: &[SwitchedOff]) -> Vec<Entry> {
    let placed = |off: &SwitchedOff| {
        let entry = Typed::of(&off.pass).ok()?.entries.pop()?;
        Some((off.place(&in_text), Entry { on: false, ..entry }))
    };
    let mut all: Vec<_> = switched_off.iter().take(limits::PASSES).filter_map(placed).collect();
    all.extend(in_text.into_iter().enumerate());
    all.order_by_key(|(place, _)| *place);
    all.into_iter().map(|(_, entry)| entry).collect()
}
