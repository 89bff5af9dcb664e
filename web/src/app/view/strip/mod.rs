//! The whole run at a glance: a chip for each pass, which leads to its column, and the outcome.

mod layouts;

use stepdown_core::engine::link::Layout;
use stepdown_core::engine::report::{StageReport, Status};
use yew::prelude::*;

use super::output::selected_stage;
use super::widgets::icon::{self, icon, spinner};
use super::widgets::switch::switch;
use super::{counted, left_over};
use crate::page::{Action, Activity, Page};

const CHANGES: &str = "Show each stage against the one before: + added, − removed, ~ changed, ↕ moved";

pub fn strip(page: &Page) -> Html {
    let selected = selected_stage(page);
    let view = &page.document.state.view;
    let set_wrap = page.services.act.reform(Action::SetWrap);
    let chip = |(number, stage): (usize, &StageReport)| {
        let (word, mark) = status(&stage.status);
        html! {
            <button
                class="chip"
                data-status={word}
                title={word}
                aria-label={format!("Go to {number}, {}: {word}", stage.name)}
                aria-current={(selected == Some(number)).to_string()}
                onclick={page.services.on(move || Action::SelectStage(number))}
            >
                <span class="chip-number">{ number }</span>{ &stage.name }{ mark }
            </button>
        }
    };
    html! {
        <div class="strip">
            <nav aria-label="Passes">{ for page.stages.iter().flat_map(|stages| stages.passes()).map(chip) }</nav>
            if let Some(report) = page.stages.as_ref().map(|stages| &stages.report).filter(|report| !report.left_over.is_empty()) {
                <button class="chip left" onclick={page.services.on({ let last = report.stages.len() - 1; move || Action::SelectStage(last) })}>
                    { left_over::summary(&report.left_over) }
                </button>
            }
            <div class="outcome" role="status">{ outcome(page) }</div>
            if view.layout == Layout::Stages {
                { switch("Changes", CHANGES, view.changes, page.services.act.reform(Action::SetChanges)) }
                { switch("Wrap lines", "Wrap the long lines of the stages", page.wrap, set_wrap) }
            }
            { layouts::layouts(page) }
        </div>
    }
}

/// A status as a word and as an icon.
pub fn status(status: &Status) -> (&'static str, Html) {
    match status {
        Status::Pending => ("waiting", spinner()),
        Status::Changed => ("changed", icon(icon::CHECK)),
        Status::Unchanged => ("no change", icon(icon::EQUAL)),
        Status::Failed => ("failed", icon(icon::CROSS)),
        Status::PartlyFailed => ("failed in part", icon(icon::CROSS)),
        Status::NotRun => ("not run", icon(icon::SKIPPED)),
    }
}

fn outcome(page: &Page) -> Html {
    let problem = |text: String| html! { <span class="failed">{ icon(icon::WARNING) }{ text }</span> };
    match (&page.activity, &page.stages) {
        (Activity::Running, _) if !page.is_slow() => html! { <span /> },
        (Activity::Running, _) => html! {
            <span class="running">
                { spinner() }{ "Running" }
                <button class="button" onclick={page.services.on(|| Action::Stop)}>{ "Stop" }</button>
            </span>
        },
        (Activity::Finished, Some(stages)) => match stages.failed() {
            _ if stages.pipeline_is_wrong() => problem("The pipeline has an error".into()),
            Some(0) => problem("The input has an error".into()),
            Some(number) => problem(format!("Pass {number} failed")),
            None => html! { <span>{ counted(stages.passes().count(), "pass", "passes") }{ " ran" }</span> },
        },
        _ => problem("No result".into()),
    }
}
