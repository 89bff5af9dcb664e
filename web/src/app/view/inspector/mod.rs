//! The selected op: what it means, what the passes did to it, its values, and what it is in each stage.

mod explorer;
mod operands;
pub mod value_card;
mod working;

use stepdown_core::engine::trace::{HistoryEntry, Origin, Pick, Relatives, Tally, Trace};
use stepdown_web::highlight::dialect_class;
use stepdown_web::page::stages::Stages;
use stepdown_web::page::{Action, checking, input, layout, selection};
use yew::prelude::*;

use super::check;
use super::widgets::icon::{self, icon_button};
use crate::services::Services;
use crate::store::Page;
use explorer::Explorer;
use working::Working;

/// Kinds of op that one stage's card names.
const LISTED_KINDS: usize = 8;
/// A constant can stand for hundreds of ops, which would push the rest out of sight.
const UNFOLDED_ORIGINS: usize = 8;

/// The foot of the page: the inspector, and Check's values beside it.
pub fn dock(page: &Page, services: &Services) -> Html {
    let selected = page.selection.trace.as_ref().zip(page.run.stages.as_ref());
    if selected.is_none() && page.checking.probe.is_none() {
        return hint(services);
    }
    html! {
        <div class="dock">
            { selected.map(|(trace, stages)| inspector(page, trace, stages, services)) }
            { check::values(page, services) }
        </div>
    }
}

fn inspector(page: &Page, trace: &Trace, stages: &Stages, services: &Services) -> Html {
    let Pick { stage, line } = trace.pick;
    let explores = page.selection.explores && trace.has_indexing;
    let explore = services.on(move || Action::Select(selection::Event::Explore(!explores)));
    let is_checked = page.checking.has_values(stage);
    let offer = (trace.can_be_worked_out && page.checking.report.is_none()).then(|| {
        let onclick = services.on(|| checking::Event::Start);
        html! { <>{ " · " }<button class="link" title="Runs Check, for its values" {onclick}>{ "Work out one element" }</button></> }
    });
    let awaits_end = page.selection.awaits_end_of_range();
    html! {
        <section class={classes!("inspector", explores.then_some("exploring"))} aria-label="Inspector">
            <div class="inspector-title">
                <h2 aria-live="polite">
                    { op_name(&trace.name.name) }
                    <small>{ if stage == 0 { " in the input".to_owned() } else { format!(" in stage {stage}, line {}", line + 1) } }</small>
                </h2>
                <p title={trace.meaning.clone()}>{ if awaits_end { "Now select the op at the other end of the range." } else { &trace.meaning } }</p>
                if trace.has_indexing {
                    <button class="button" aria-pressed={explores.to_string()} onclick={explore}>{ "Explore indexing" }</button>
                }
                // An embed has no draft to set a module beside.
                if trace.can_be_isolated && !page.navigation.is_embedded {
                    { isolate_buttons(&page.selection, services) }
                }
                { icon_button(icon::CROSS, "Clear the selection".into(), services.on(|| Action::Select(selection::Event::Clear))) }
            </div>
            if explores {
                <Explorer key={format!("{stage} {line}")} run={stages.run} of={trace.pick} worker={services.worker.clone()} />
            } else {
                <div class="inspector-body" tabindex="0" role="group" aria-label="About the op">
                    if trace.can_be_worked_out && is_checked {
                        <Working
                            key={format!("{stage} {line}")}
                            run={stages.run}
                            of={trace.pick}
                            element={page.checking.element.clone()}
                            shows_values={page.checking.probe.is_some()}
                            services={services.clone()}
                        />
                    }
                    { operands::operands(trace, offer.unwrap_or_default(), services) }
                    { history(trace, stages, services) }
                </div>
                { journey(trace, stages, services) }
            }
        </section>
    }
}

fn isolate_buttons(selection: &selection::Selection, services: &Services) -> Html {
    let Some(ops) = selection.chosen() else { return Html::default() };
    let label = selection
        .lines_of_range()
        .map_or("Isolate".to_owned(), |[first, last]| format!("Isolate lines {first}–{last}"));
    html! {
        <>
            <button
                class="button"
                title="Select all the ops from this one to the next that you select"
                aria-pressed={selection.has_range().to_string()}
                onclick={services.on(|| selection::Event::ToggleRange)}
            >
                { "Range" }
            </button>
            <button
                class="button"
                title="Open as a module of its own, with its constants, beside your draft"
                onclick={services.on(move || input::Event::Isolate(ops))}
            >
                { label }
            </button>
        </>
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
