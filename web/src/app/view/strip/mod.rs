//! The whole run at a glance: a chip for each pass, which leads to its column, and the outcome.

mod chips;
mod dumps;
mod layouts;
mod status;

use stepdown_core::engine::link::Layout;
use stepdown_core::engine::report::Status;
use stepdown_web::page::run::Activity;
use stepdown_web::page::{Action, layout};
use yew::prelude::*;

use super::left_over;
use super::widgets::icon::{self, icon, spinner};
use super::widgets::switch::switch;
use crate::services::Services;
use crate::store::Page;
use crate::view::words::counted;
pub use status::{status, status_of};

const FOCUS: &str = "Show only what the selected op came from and became";
const CHANGES: &str = "Show each stage against the one before: + added, − removed, ~ changed, ↕ moved";

pub fn strip(page: &Page, services: &Services) -> Html {
    let view = &page.document.state.view;
    let set_wrap = services.on(|| layout::Event::ToggleWrap);
    let report = page.run.stages.as_ref().map(|stages| &stages.report);
    let tosa_left = report
        .filter(|report| !report.is_log)
        .and_then(|report| Some((left_over::tosa_ops(&report.left_over)?, report.stages.len() - 1)));
    html! {
        <div class="strip">
            if let Some(dumps) = page.run.stages.as_ref().and_then(|stages| dumps::dumps(page, services, stages)) {
                { dumps }
            } else {
                { chips::chips(page, services) }
            }
            if let Some((summary, last)) = tosa_left {
                <button class="chip left" onclick={services.on(move || layout::Event::SelectStage(last))}>{ summary }</button>
            }
            <div class="outcome" role="status">{ outcome(page, services) }</div>
            if matches!(view.layout, Layout::Stages | Layout::Compare) {
                { switch("Focus", FOCUS, view.focus, services.on(|| layout::Event::ToggleFocus)) }
            }
            if view.layout == Layout::Stages {
                { switch("Changes", CHANGES, view.changes, services.on(|| layout::Event::ToggleChanges)) }
                { switch("Wrap lines", "Wrap the long lines of the stages", page.layout.wrap, set_wrap) }
            }
            { layouts::layouts(page, services) }
        </div>
    }
}

fn outcome(page: &Page, services: &Services) -> Html {
    let problem = |text: String| html! { <span class="failed">{ icon(icon::WARNING) }{ text }</span> };
    match (&page.run.activity, &page.run.stages) {
        (Activity::Running, _) if !page.run.is_slow() => html! { <span /> },
        (Activity::Running, _) => html! {
            <span class="running">
                { spinner() }{ "Running" }
                <button class="button" onclick={services.on(|| Action::Stop)}>{ "Stop" }</button>
            </span>
        },
        (Activity::Finished, Some(stages)) => match stages.failed() {
            _ if stages.pipeline_is_wrong() => problem("The pipeline has an error".into()),
            None if stages.report.is_log => {
                html! { <span>{ "A log of " }{ counted(stages.report.stages.len(), "stage", "stages") }</span> }
            }
            Some(0) if !stages.report.is_log => problem(stages.errors_of_input()),
            Some(number) => problem(format!("Pass {number} failed")),
            None => {
                let skipped = stages.passes().filter(|(_, stage)| stage.status == Status::Skipped).count();
                let ran = counted(stages.passes().count() - skipped, "pass", "passes");
                html! { <span>{ ran }{ " ran" }{ (skipped > 0).then(|| format!(", {skipped} skipped")) }</span> }
            }
        },
        _ => problem("No result".into()),
    }
}
