//! The outcome of a finished Check over a log, which steps over the dumps that it cannot run.

use stepdown_core::engine::check::{CheckReport, Verdict};
use stepdown_web::page::stages::Stages;
use yew::prelude::*;

use crate::view::widgets::icon::{self, icon};

/// Past this many, the stages that were stepped over are only counted.
const NAMED: usize = 3;

pub fn outcome(CheckReport { verdicts, functions, evidence, .. }: &CheckReport, stages: &Stages) -> Html {
    let named = || stages.passes().zip(verdicts).map(|((number, stage), verdict)| (number, &stage.name, verdict));
    let stepped_over: Vec<_> = named()
        .filter(|(.., verdict)| matches!(verdict, Verdict::CannotRun(_) | Verdict::NothingCompared(_)))
        .map(|(number, name, _)| format!("{name} (stage {number})"))
        .collect();
    let (is_good, finding) = match named().find(|(.., verdict)| matches!(verdict, Verdict::Differs { .. })) {
        Some((number, name, _)) => (false, format!("Pass {number}, {name}, changes the result.")),
        None if !evidence.bears_on_log(verdicts) => (false, "No two dumps could be compared.".to_owned()),
        None => {
            let which = if stepped_over.is_empty() { "Every dump" } else { "Every dump that ran" };
            let compared = evidence.summary(functions.iter().map(String::as_str));
            (true, format!("{which} gives the same result. Compared {compared}."))
        }
    };
    let left_out = match stepped_over.split_at_checked(NAMED) {
        _ if stepped_over.is_empty() => String::new(),
        Some((first, rest @ [_, ..])) => format!(" Stepped over {} and {} more.", first.join(", "), rest.len()),
        _ => format!(" Stepped over {}.", stepped_over.join(", ")),
    };
    let (class, mark) = if is_good { ("good", icon::CHECK) } else { ("bad", icon::WARNING) };
    html! { <span {class}>{ icon(mark) }{ finding }{ left_out }</span> }
}
