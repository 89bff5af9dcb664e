//! What the passes did to one op, in words.

use crate::ir::Op;
use crate::passes::PASSES;
use crate::rewrite::{Apply, Change, Event};
use crate::stages::{Part, Stage};
use serde::{Deserialize, Serialize};

/// One thing that a pass did to the op.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HistoryEntry {
    pub stage: usize,
    /// Such as "Made from tosa.add".
    pub what: String,
    pub rule: String,
    /// What the rule does, or why it declined.
    pub sentence: String,
}

/// Its making, the refusals of the passes that are meant to lower or change it, and its end.
pub(super) fn history(part: &Part, own_stage: usize, op: Op) -> Vec<HistoryEntry> {
    let mut history = Vec::new();
    for (number, stage) in part.stages.iter().enumerate().filter(|&(number, _)| part.shares_handles(own_stage, number))
    {
        let events: Vec<_> = stage.log.iter().flatten().filter(|event| event.op == op).collect();
        let find = |wanted: fn(&Change) -> bool| events.iter().copied().find(|event| wanted(&event.change));
        let made = find(|change| matches!(change, Change::CreatedFrom(_)));
        let ended = find(|change| matches!(change, Change::ReplacedBy(_) | Change::FusedInto(_) | Change::Erased));
        let is_lowering = PASSES.iter().any(|pass| pass.name == stage.name && pass.lowers);
        // A driver tries many rules on every op, whereas a pass takes a step of its own only where it means to.
        let is_meant = |event: &&Event| is_lowering || matches!(event.rule.apply, Apply::Step);
        let declined = find(|change| matches!(change, Change::Declined(_))).filter(is_meant);
        history.extend(made.into_iter().chain(ended.or(declined)).map(|event| entry(number, stage, event)));
    }
    history
}

fn entry(number: usize, stage: &Stage, Event { rule, change, .. }: &Event) -> HistoryEntry {
    let module = stage.module();
    let what = match change {
        Change::CreatedFrom(origin) => {
            module.map_or("Made".to_owned(), |module| format!("Made from {}", module.op(*origin).name()))
        }
        Change::ReplacedBy(values) => {
            let heir = module.zip(values.first()).and_then(|(module, &value)| module.value(value).defining_op());
            heir.map_or("Replaced".to_owned(), |heir| format!("Replaced by {}", heir.name()))
        }
        Change::FusedInto(_) => "Fused into its user".to_owned(),
        Change::Modified => "Changed".to_owned(),
        Change::Erased => "Erased".to_owned(),
        Change::Declined(_) if matches!(rule.apply, Apply::Step) => "Left as it is".to_owned(),
        Change::Declined(_) => "Not lowered".to_owned(),
    };
    let sentence = match change {
        Change::Declined(reason) => format!("It declines, as {}.", reason.message()),
        _ => rule.doc.to_owned(),
    };
    HistoryEntry { stage: number, what, rule: rule.name.to_owned(), sentence }
}
