//! The selected op: what it means, what the passes did to it, its values, and what it is in each stage.

mod explorer;
pub mod value_card;

use stepdown_core::engine::trace::{HistoryEntry, Origin, Pick, Relatives, Tally, Trace};
use stepdown_core::engine::values::{Mention, ValueFacts};
use stepdown_web::highlight::dialect_class;
use stepdown_web::page::stages::Stages;
use stepdown_web::page::{Action, layout, selection};
use yew::prelude::*;

use super::widgets::icon::{self, icon_button};
use crate::services::Services;
use crate::store::Page;
use crate::view::words::counted;
use explorer::Explorer;

/// Kinds of op that one stage's card names.
const LISTED_KINDS: usize = 8;
/// A constant can stand for hundreds of ops, which would push the rest out of sight.
const UNFOLDED_ORIGINS: usize = 8;

pub fn inspector(page: &Page, services: &Services) -> Html {
    // Check's values take its place.
    if page.checking.probe.is_some() {
        return Html::default();
    }
    let Some((trace, stages)) = page.selection.trace.as_ref().zip(page.run.stages.as_ref()) else {
        return hint(services);
    };
    let Pick { stage, line } = trace.pick;
    let explores = page.selection.explores && trace.has_indexing;
    let explore = services.on(move || Action::Select(selection::Event::Explore(!explores)));
    html! {
        <section class={classes!("inspector", explores.then_some("exploring"))} aria-label="Inspector">
            <div class="inspector-title">
                <h2 aria-live="polite">
                    { op_name(&trace.name.name) }
                    <small>{ if stage == 0 { " in the input".to_owned() } else { format!(" in stage {stage}, line {}", line + 1) } }</small>
                </h2>
                <p>{ &trace.meaning }</p>
                if trace.has_indexing {
                    <button class="button" aria-pressed={explores.to_string()} onclick={explore}>{ "Explore indexing" }</button>
                }
                { icon_button(icon::CROSS, "Clear the selection".into(), services.on(|| Action::Select(selection::Event::Clear))) }
            </div>
            if explores {
                <Explorer key={format!("{stage} {line}")} run={stages.run} of={trace.pick} worker={services.worker.clone()} />
            } else {
                <div class="inspector-body">
                    { history(trace, stages, services) }
                    { values(trace, services) }
                </div>
                { journey(trace, stages, services) }
            }
        </section>
    }
}

fn hint(services: &Services) -> Html {
    html! {
        <div class="inspector-hint">
            <p>{ "Click any op to follow it through the passes." }</p>
            <button onclick={services.on(|| layout::Event::ShowShortcuts(true))}><kbd>{ "?" }</kbd>{ " Keyboard shortcuts" }</button>
        </div>
    }
}

pub fn op_name(name: &str) -> Html {
    html! { <code class={dialect_class(name.split('.').next().unwrap_or_default())}>{ name }</code> }
}

fn stage_name(stages: &Stages, number: usize) -> String {
    stages.get(number).filter(|_| number > 0).map_or("Input".to_owned(), |stage| format!("{number} {}", stage.name))
}

fn pick(services: &Services, stage: usize, line: usize) -> Callback<MouseEvent> {
    services.on(move || Action::Select(selection::Event::Pick(Pick { stage, line })))
}

fn history(trace: &Trace, stages: &Stages, services: &Services) -> Html {
    let entry = |HistoryEntry { stage, what, rule, sentence }: &HistoryEntry| {
        html! {
            <li>
                <strong>{ what }</strong>{ format!(" in {}, by the rule ", stage_name(stages, *stage)) }<code>{ rule }</code>{ ". " }
                <span>{ sentence }</span>
            </li>
        }
    };
    html! {
        <ul class="history" aria-label="History">
            { origins(trace, services) }
            if trace.is_inferred() {
                <li>
                    <strong>{ "Inferred. " }</strong>
                    <span>{ "No log says what this op came from or became, so it is matched by location, wording and place." }</span>
                </li>
            }
            { for trace.history.iter().map(entry) }
        </ul>
    }
}

fn origins(trace: &Trace, services: &Services) -> Html {
    let Some((first, others)) = trace.origins.split_first() else { return Html::default() };
    let line = |&Origin { place, .. }: &Origin| {
        html! { <button class="link" onclick={services.on(move || Action::Reveal(place))}>{ format!("line {}", place.line) }</button> }
    };
    let other = |(index, origin): (usize, &Origin)| {
        let is_new_kind = index == 0 || others[index - 1].op != origin.op;
        html! { <>{ if index == 0 { " " } else { ", " } }if is_new_kind { { op_name(&origin.op) }{ " on " } }{ line(origin) }</> }
    };
    let list = html! { <>{ for others.iter().enumerate().map(other) }{ "." }</> };
    html! {
        <>
            <li>
                if trace.is_in_input {
                    <strong>{ "Written" }</strong>
                } else {
                    <strong>{ "Goes back to " }</strong>{ op_name(&first.op) }
                }
                { " on " }{ line(first) }{ " of the input." }
            </li>
            if others.len() > UNFOLDED_ORIGINS {
                <li><details><summary><strong>{ "Also stands for" }</strong>{ format!(" {} other ops", others.len()) }</summary>{ list }</details></li>
            } else if !others.is_empty() {
                <li><strong>{ "Also stands for" }</strong>{ list }</li>
            }
        </>
    }
}

fn values(trace: &Trace, services: &Services) -> Html {
    let link = |(index, Mention { line, op }): (usize, &Mention)| {
        html! { <>{ if index == 0 { " " } else { ", " } }<button class="link" onclick={pick(services, trace.pick.stage, *line)}>{ op }</button></> }
    };
    let row = |role: &str, value: &ValueFacts, ties: Html| {
        html! {
            <li><span class="role">{ role }</span><code>{ &value.name }{ " : " }<span class="token-type">{ &value.ty }</span></code>{ ties }</li>
        }
    };
    let operand = |value: &ValueFacts| {
        let lead = if value.is_argument { " an argument of" } else { " from" };
        row("takes", value, html! { <span>{ lead }{ for value.definition.iter().enumerate().map(link) }</span> })
    };
    let result = |value: &ValueFacts| {
        let lead = if value.uses.is_empty() { " unused" } else { " for" };
        row(
            "gives",
            value,
            html! { <span>{ lead }{ for value.uses.iter().enumerate().map(link) }{ more_uses(value) }</span> },
        )
    };
    html! {
        <ul class="op-values" aria-label="Operands and results">
            { for trace.operands.iter().map(operand) }
            { for trace.results.iter().map(result) }
        </ul>
    }
}

pub fn more_uses(value: &ValueFacts) -> Option<String> {
    let more = value.use_count - value.uses.len();
    (more > 0).then(|| format!(" and {}", counted(more, "other op", "other ops")))
}

/// A card for each stage in which the op's relatives differ from those of the stage before.
fn journey(trace: &Trace, stages: &Stages, services: &Services) -> Html {
    let kinds = |found: &Relatives| found.ops.iter().map(|it| (it.first.op.clone(), it.count)).collect::<Vec<_>>();
    let mut shown: Vec<_> = trace.relatives.iter().enumerate().collect();
    shown.dedup_by(|(number, later), (_, earlier)| {
        *number != trace.pick.stage
            && kinds(later) == kinds(earlier)
            && later.is_out_of_reach == earlier.is_out_of_reach
    });
    let card = |(stage, found): (usize, &Relatives)| {
        let tally = |Tally { first, count }: &Tally| {
            let pick = Pick { stage, line: first.line };
            html! {
                <button onclick={services.on(move || Action::Select(selection::Event::Follow(pick)))}>
                    { op_name(&first.op) }{ (*count > 1).then(|| format!(" ×{count}")) }
                </button>
            }
        };
        html! {
            <li aria-current={(stage == trace.pick.stage).then_some("step")}>
                <h3>{ stage_name(stages, stage) }</h3>
                { for found.ops.iter().take(LISTED_KINDS).map(tally) }
                if found.is_out_of_reach {
                    <span>{ "too far to follow" }</span>
                } else if found.ops.is_empty() {
                    <span>{ if found.is_inferred { "no match" } else { "nothing" } }</span>
                } else if found.ops.len() > LISTED_KINDS {
                    <span>{ "and more" }</span>
                }
            </li>
        }
    };
    html! { <ol class="journey" aria-label="Through the passes">{ for shown.into_iter().map(card) }</ol> }
}
