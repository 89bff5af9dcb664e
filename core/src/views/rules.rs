//! What the rules of one pass did: which fired, and which declined and why.

use super::listing::PartOp;
use crate::diagnostic::{Place, Reason};
use crate::ir::OpView;
use crate::rewrite::Change;
use crate::sorting::Sorting;
use crate::stages::Stages;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// Both lists have the most frequent first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RuleReport {
    pub fired: Vec<RuleUse>,
    /// One for each rule, kind of op and reason.
    pub declined: Vec<RuleUse>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleUse {
    pub rule: String,
    /// What the rule does, or why it declined.
    pub sentence: String,
    /// How many ops it rewrote, or declined.
    pub count: usize,
    /// Where in the source the first of them comes from.
    pub first: Option<Place>,
}

/// The ops that one rule's events name.
#[derive(Default)]
struct Touched {
    removed: IndexSet<PartOp>,
    modified: IndexSet<PartOp>,
    built_from: IndexSet<PartOp>,
}

impl Touched {
    /// A rule that replaces an op also modifies its users, which are not what it fired on.
    fn rewritten(&self) -> Option<&IndexSet<PartOp>> {
        [&self.removed, &self.modified, &self.built_from].into_iter().find(|ops| !ops.is_empty())
    }
}

/// A pass that failed tells what it did up to then.
pub(crate) fn rules(stages: &Stages, stage: usize) -> Option<RuleReport> {
    let (before, lines) = (stage.checked_sub(1)?, stages.lines());
    let place = |PartOp { part, op }| {
        let source = stages.parts.get(part)?.source_of(op, stage, before);
        Some(lines.place(known(stages, before, PartOp { part, op: source })?.span()))
    };

    // Two rules may share a name, so their sentences tell them apart.
    let mut fired = IndexMap::<(&str, &str), Touched>::new();
    // A greedy rewrite tries a rule on an op many times. Its last word counts.
    let mut refusals = IndexMap::<(&str, PartOp), Option<&Reason>>::new();
    for (part, staged) in stages.parts.iter().enumerate() {
        for event in staged.stages.get(stage)?.log.iter().flatten() {
            let (rule, op) = (event.rule.name, PartOp { part, op: event.op });
            match &event.change {
                Change::Declined(reason) => _ = refusals.insert((rule, op), Some(reason)),
                Change::CreatedFrom(op) => {
                    _ = fired.entry((rule, event.rule.doc)).or_default().built_from.insert(PartOp { part, op: *op })
                }
                Change::Modified => _ = fired.entry((rule, event.rule.doc)).or_default().modified.insert(op),
                Change::ReplacedBy(_) | Change::FusedInto(_) | Change::Erased => {
                    fired.entry((rule, event.rule.doc)).or_default().removed.insert(op);
                    refusals.entry((rule, op)).and_modify(|reason| *reason = None);
                }
            }
        }
    }

    let mut declined = IndexMap::<_, (usize, PartOp)>::new();
    for ((rule, op), reason) in refusals.into_iter().filter_map(|(tried, reason)| Some((tried, reason?))) {
        let name = known(stages, stage, op).or_else(|| known(stages, before, op)).map(OpView::name);
        declined.entry((rule, name, reason.message())).or_insert((0, op)).0 += 1;
    }
    let declined = declined.into_iter().map(|((rule, name, why), (count, first))| {
        let sentence = name.map_or_else(|| why.to_owned(), |name| format!("'{name}': {why}"));
        RuleUse { rule: rule.to_owned(), sentence, count, first: place(first) }
    });
    let fired = fired.iter().filter_map(|(&(rule, sentence), touched)| {
        let (ops, sentence) = (touched.rewritten()?, sentence.to_owned());
        Some(RuleUse { rule: rule.to_owned(), sentence, count: ops.len(), first: place(*ops.first()?) })
    });
    Some(RuleReport { fired: by_count(fired), declined: by_count(declined) })
}

/// `None` for an op that was made after the stage.
fn known(stages: &Stages, stage: usize, PartOp { part, op }: PartOp) -> Option<OpView<'_>> {
    let module = stages.parts.get(part)?.module(stage)?;
    module.has_created(op).then(|| module.op(op))
}

fn by_count(uses: impl Iterator<Item = RuleUse>) -> Vec<RuleUse> {
    let mut uses: Vec<_> = uses.collect();
    uses.order_by_key(|used| Reverse(used.count));
    uses
}
