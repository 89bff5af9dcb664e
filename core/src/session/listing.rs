//! A stage as the page shows it, with the op behind each line. The page names an op by its stage and line.

use super::Session;
use crate::ir::{Op, OpView};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Listings that are kept, so that scrolling and tracing do not print them again. A few screens hold fewer.
const KEPT: usize = 32;

pub(super) const BETWEEN_PARTS: &str = "\n// -----\n";

/// An op of one part of the source. It stays the same op through all stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct PartOp {
    pub part: usize,
    pub op: Op,
}

/// Lines count from 0.
pub(super) struct Listing {
    /// With long constants folded.
    pub text: Rc<str>,
    /// For each line, the innermost op that it is part of: a block's label and a closing brace belong to the op around.
    pub owners: Vec<Option<PartOp>>,
    starts: FxHashMap<PartOp, usize>,
}

impl Listing {
    pub fn op_at(&self, line: usize) -> Option<PartOp> {
        *self.owners.get(line)?
    }

    /// `None` for an op that is not in the stage, or that its syntax leaves out, such as the body of `linalg.fill`.
    pub fn line_of(&self, op: PartOp) -> Option<usize> {
        self.starts.get(&op).copied()
    }

    /// Each op with its first line, from the top.
    pub fn ops(&self) -> impl Iterator<Item = (usize, PartOp)> {
        let owned = self.owners.iter().enumerate().filter_map(|(line, &op)| Some((line, op?)));
        owned.filter(|&(line, op)| self.line_of(op) == Some(line))
    }
}

impl Session {
    /// The IR of a stage with its long constants folded; `None` if no part got there.
    pub fn folded_text(&self, stage: usize) -> Option<Rc<str>> {
        Some(self.listing(stage)?.text.clone())
    }

    pub(super) fn view(&self, stage: usize, PartOp { part, op }: PartOp) -> Option<OpView<'_>> {
        Some(self.runs.get(part)?.module(stage)?.op(op))
    }

    pub(super) fn listing(&self, stage: usize) -> Option<Rc<Listing>> {
        let mut kept = self.listings.borrow_mut();
        if let Some((_, listing)) = kept.iter().find(|(printed, _)| *printed == stage) {
            return Some(listing.clone());
        }
        let listing = Rc::new(self.print_listing(stage)?);
        kept.push_front((stage, listing.clone()));
        kept.truncate(KEPT);
        Some(listing)
    }

    fn print_listing(&self, stage: usize) -> Option<Listing> {
        let (mut texts, mut owners) = (Vec::new(), Vec::new());
        for (part, run) in self.runs.iter().enumerate() {
            let Some((text, ops)) = run.folded(stage) else { continue };
            let end = owners.len() + text.lines().count() + BETWEEN_PARTS.lines().count();
            owners.extend(ops.into_iter().map(|op| Some(PartOp { part, op: op? })));
            owners.resize(end, None);
            texts.push(text);
        }
        let starts = owners.iter().enumerate().rev().filter_map(|(line, &op)| Some((op?, line))).collect();
        (!texts.is_empty()).then(|| Listing { text: texts.join(BETWEEN_PARTS).into(), owners, starts })
    }
}
