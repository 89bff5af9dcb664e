//! One stage of a diff: what each line stands for, and what it says.

use super::wording::{Wording, wordings};
use crate::ir::OpView;
use crate::stages::BETWEEN_PARTS;
use crate::views::listing::{Listing, PartOp, Viewer};
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Op(PartOp),
    /// A line outside all ops, such as an alias's definition.
    Text {
        part: Option<usize>,
        wording: Wording,
    },
}

/// A subject, and how many of its lines come earlier.
pub type Identity = (Subject, usize);

pub struct Side<'s> {
    viewer: Viewer<'s>,
    pub(super) stage: usize,
    pub(super) listing: Rc<Listing>,
    /// An entry for each line, in order.
    pub(super) wordings: Vec<Wording>,
    pub(super) identities: Vec<Identity>,
}

impl<'s> Side<'s> {
    pub fn of(viewer: Viewer<'s>, stage: usize) -> Option<Self> {
        let listing = viewer.listing(stage)?;
        let texts: Vec<_> = listing.text.trim_end().lines().collect();
        let (mut all, mut identities, mut seen) = (Vec::new(), Vec::new(), FxHashMap::<Subject, usize>::default());
        for texts in texts.split_inclusive(|text| *text == BETWEEN_PARTS.trim()) {
            let lines = all.len()..all.len() + texts.len();
            let part = lines.clone().find_map(|line| Some(listing.op_at(line)?.part));
            for (line, wording) in lines.zip(wordings(texts)) {
                let subject = listing.op_at(line).map_or(Subject::Text { part, wording }, Subject::Op);
                identities.push((subject, *seen.entry(subject).and_modify(|count| *count += 1).or_default()));
                all.push(wording);
            }
        }
        Some(Self { viewer, stage, listing, wordings: all, identities })
    }

    pub fn len(&self) -> usize {
        self.wordings.len()
    }

    /// Whether the stage has text that is no module.
    pub fn is_text(&self) -> bool {
        self.listing.owners.iter().all(Option::is_none)
    }

    pub fn op_at(&self, line: usize) -> Option<OpView<'s>> {
        self.viewer.op(self.stage, self.listing.op_at(line)?)
    }
}
