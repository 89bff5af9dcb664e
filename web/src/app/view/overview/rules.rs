//! The rules of one pass: those that fired, and those that declined and why.

use std::rc::Rc;

use stepdown_core::engine::report::Status;
use stepdown_core::engine::request;
use stepdown_core::engine::rules::RuleUse;
use stepdown_web::page::Action;
use stepdown_web::page::stages::Stages;
use yew::prelude::*;

use crate::services::Services;
use crate::view::answer::use_answer;
use crate::view::diagnostics;
use crate::view::widgets::icon::{self, icon, spinner};
use crate::view::widgets::placeholder::placeholder;
use crate::view::words::counted;

/// Past this many, a list only counts the rest.
const SHOWN: usize = 100;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub number: usize,
    pub stages: Rc<Stages>,
    pub services: Services,
}

#[component]
pub fn Rules(Props { number, stages, services }: &Props) -> Html {
    let Some(stage) = stages.get(*number) else {
        return placeholder(icon(icon::SKIPPED), "No passes", html! { <p>{ "Add one to see its rules." }</p> });
    };
    html! {
        <section class="pane rules" aria-label={format!("Rules of stage {number}")}>
            <div class="pane-title">
                <span class="stage-number">{ number }</span>
                <h2>{ "Rules of " }{ &stage.name }</h2>
            </div>
            if stages.report.is_log {
                { placeholder(icon(icon::SKIPPED), "A log does not say which rules fired", Html::default()) }
            } else if stage.status == Status::Pending {
                { placeholder(spinner(), "Waiting", Html::default()) }
            } else if stage.status == Status::NotRun {
                { placeholder(icon(icon::SKIPPED), "This pass did not run", Html::default()) }
            } else if stage.status == Status::Skipped {
                { placeholder(icon(icon::SKIPPED), "This pass was skipped", Html::default()) }
            } else {
                <Lists number={*number} stages={stages.clone()} services={services.clone()} />
            }
            { diagnostics::list(&stage.diagnostics, services) }
        </section>
    }
}

#[component]
fn Lists(Props { number, stages, services }: &Props) -> Html {
    let answer = use_answer(&services.worker, stages.run, request::Rules { stage: *number });
    let Some(Some(rules)) = answer.as_deref() else {
        return placeholder(spinner(), "Reading the log", Html::default());
    };
    html! {
        <div class="rule-lists" tabindex="0" role="group" aria-label="Rules">
            { list("Fired", "No rule fired.", &rules.fired, services) }
            { list("Declined", "No rule declined an op.", &rules.declined, services) }
        </div>
    }
}

fn list(title: &'static str, when_empty: &'static str, uses: &[RuleUse], services: &Services) -> Html {
    let item = |used: &RuleUse| {
        html! {
            <li>
                <div>
                    <code>{ &used.rule }</code>
                    <span class="badge">{ counted(used.count, "op", "ops") }</span>
                    if let Some(place) = used.first {
                        <button title="Show the first in the input" onclick={services.on(move || Action::Reveal(place))}>
                            { format!("line {}:{}", place.line, place.column) }
                        </button>
                    }
                </div>
                <p>{ &used.sentence }</p>
            </li>
        }
    };
    html! {
        <>
            <h3>{ title }</h3>
            if uses.is_empty() {
                <p>{ when_empty }</p>
            } else {
                <ul aria-label={title}>{ for uses.iter().take(SHOWN).map(item) }</ul>
            }
            if uses.len() > SHOWN {
                <p>{ format!("and {} more", uses.len() - SHOWN) }</p>
            }
        </>
    }
}
