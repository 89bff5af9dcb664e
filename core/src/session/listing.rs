//! A stage as the page shows it, with the op behind each line. The page names an op by its stage and line.

use super::{Run, Session, keep_recent};
use crate::ir::{Op, OpView};
use rustc_hash::FxHashMap;
use std::rc::Rc;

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
        // Stages that share their IR share a listing, so that a trace does not print it once for each.
        let is_repeat = |stage: usize| {
            let ir = |run: &Run, stage| run.module(stage).map(Rc::as_ptr);
            self.runs.iter().all(|run| ir(run, stage).is_some() && ir(run, stage) == ir(run, stage - 1))
        };
        let stage = (1..=stage).rfind(|&stage| !is_repeat(stage)).unwrap_or(0);
        let mut kept = self.listings.borrow_mut();
        if let Some((_, listing)) = kept.iter().find(|(printed, _)| *printed == stage) {
            return Some(listing.clone());
        }
        let listing = Rc::new(self.print_listing(stage)?);
        keep_recent(&mut kept, (stage, listing.clone()), |(_, listing)| listing.text.len());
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
        let text = texts.into_iter().reduce(|text, next| text + BETWEEN_PARTS + &next)?;
        Some(Listing { text: text.into(), owners, starts })
    }
}
