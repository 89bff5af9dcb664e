//! A stage as the page shows it, with the op behind each line. Lines count from 0.
//!
//! Printing a large stage takes long, and nearly every view starts from it, so the latest listings are kept.

use super::llvm_ir;
use super::recent::Recent;
use crate::dialects::GRAMMAR;
use crate::ir::{Op, OpView, Value};
use crate::stages::{BETWEEN_PARTS, Constants, Printer, Stages};
use crate::text::value_names;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::Rc;

/// A line of a stage, and so the op that it is part of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pick {
    pub stage: usize,
    pub line: usize,
}

/// An op of one part of the source. It stays the same op through all stages that have a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PartOp {
    pub part: usize,
    pub op: Op,
}

pub struct Listing {
    /// With long constants folded.
    pub text: Rc<str>,
    /// For each line, the innermost op that it is part of: a block's label and a closing brace belong to the op around.
    pub owners: Vec<Option<PartOp>>,
    starts: FxHashMap<PartOp, usize>,
}

impl Listing {
    /// `None` if no part got to the stage. The one after the last is its LLVM IR, whose lines have the last one's ops.
    fn of(stages: &Stages, stage: usize) -> Option<Self> {
        let (printer, mut texts, mut owners) = (Printer::new(stages, Constants::Folded), Vec::new(), Vec::new());
        for (index, part) in stages.parts.iter().enumerate() {
            let printed = match stage == stages.count() {
                true => llvm_ir::of_part(part, Constants::Folded).and_then(Result::ok).map(|ir| (ir.text, ir.owners)),
                false => printer.part(part, stage),
            };
            let Some((text, ops)) = printed else { continue };
            let end = owners.len() + text.lines().count() + BETWEEN_PARTS.lines().count();
            owners.extend(ops.into_iter().map(|op| Some(PartOp { part: index, op: op? })));
            owners.resize(end, None);
            texts.push(text);
        }
        let starts = owners.iter().enumerate().rev().filter_map(|(line, &op)| Some((op?, line))).collect();
        let text = texts.into_iter().reduce(|text, next| text + BETWEEN_PARTS + &next)?;
        Some(Self { text: text.into(), owners, starts })
    }

    pub fn op_at(&self, line: usize) -> Option<PartOp> {
        *self.owners.get(line)?
    }

    /// The op whose first line this is.
    pub fn op_starting(&self, line: usize) -> Option<PartOp> {
        self.op_at(line).filter(|&op| self.line_of(op) == Some(line))
    }

    /// `None` for an op that is not in the stage, or that its syntax leaves out, such as the body of `linalg.fill`.
    pub fn line_of(&self, op: PartOp) -> Option<usize> {
        self.starts.get(&op).copied()
    }

    /// Each op with its first line, from the top.
    pub fn ops(&self) -> impl Iterator<Item = (usize, PartOp)> {
        (0..self.owners.len()).filter_map(|line| Some((line, self.op_starting(line)?)))
    }
}

/// The listings that were printed last, by stage. They hold for one list of stages, since a finished stage never changes.
#[derive(Default)]
pub struct Listings(RefCell<Recent<usize, Rc<Listing>>>);

/// Stages, and the way to their listings.
#[derive(Clone, Copy)]
pub struct Viewer<'s> {
    pub stages: &'s Stages,
    listings: &'s Listings,
}

impl<'s> Viewer<'s> {
    pub fn new(stages: &'s Stages, listings: &'s Listings) -> Self {
        Self { stages, listings }
    }

    pub fn listing(self, stage: usize) -> Option<Rc<Listing>> {
        // Stages that share their IR share a listing, so that a trace does not print it once for each.
        let is_repeat = |stage: usize| self.stages.parts.iter().all(|part| part.repeats(stage));
        let first = (0..=stage).rfind(|&stage| stage == 0 || !is_repeat(stage))?;
        let print = || Listing::of(self.stages, first).map(Rc::new);
        self.listings.0.borrow_mut().get_or_make(first, print, |listing| listing.text.len()).cloned()
    }

    pub fn op(self, stage: usize, PartOp { part, op }: PartOp) -> Option<OpView<'s>> {
        Some(self.stages.parts.get(part)?.module(stage)?.op(op))
    }

    /// What the listing calls these values of the op's module.
    pub fn names(self, op: OpView, values: &[Value]) -> Vec<String> {
        value_names(op.module, &GRAMMAR, self.stages.printing.generic, values)
    }
}
