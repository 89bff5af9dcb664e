//! What the passes did to one op, in words.

use super::describe_rule;
use crate::ir::Op;
use crate::rewrite::{Change, Event};
use crate::session::Run;
use serde::{Deserialize, Serialize};

/// One thing that a pass did to the op.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deed {
    pub stage: usize,
    /// Such as "Made from tosa.add".
    pub what: String,
    pub rule: String,
    /// What the rule does, or why it declined.
    pub sentence: String,
}

/// Its making, the refusals of the passes that are meant to lower it, and its end.
pub(super) fn history(run: &Run, op: Op) -> Vec<Deed> {
    let mut deeds = Vec::new();
    for (stage, scheduled) in (1..).zip(&run.schedule.passes) {
        let events: Vec<_> = run.log(stage).iter().filter(|event| event.op == op).collect();
        let find = |wanted: fn(&Change) -> bool| events.iter().copied().find(|event| wanted(&event.change));
        let made = find(|change| matches!(change, Change::CreatedFrom(_)));
        let ended = find(|change| matches!(change, Change::ReplacedBy(_) | Change::FusedInto(_) | Change::Erased));
        let declined = find(|change| matches!(change, Change::Declined(_))).filter(|_| scheduled.pass.lowers);
        let told = made.into_iter().chain(ended.or(declined));
        deeds.extend(told.map(|event| deed(run, stage, scheduled.pass.name, event)));
    }
    deeds
}

fn deed(run: &Run, stage: usize, pass: &str, Event { rule, change, .. }: &Event) -> Deed {
    let module = run.module(stage);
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
        Change::Declined(_) => "Not lowered".to_owned(),
    };
    let sentence = match change {
        Change::Declined(reason) => format!("It declines, as {}.", reason.message()),
        _ => describe_rule(pass, rule).to_owned(),
    };
    Deed { stage, what, rule: (*rule).to_owned(), sentence }
}
