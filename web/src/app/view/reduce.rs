//! The Reduce button, and the banner of a reduction that is under way.

use stepdown_core::engine::check::Verdict;
use stepdown_core::engine::reduce::Progress;
use stepdown_web::page::Action;
use stepdown_web::page::reduce::Event;
use stepdown_web::page::run::Activity;
use yew::prelude::*;

use super::widgets::icon::{self, icon, spinner};
use super::words::counted;
use crate::services::Services;
use crate::store::Page;

pub fn button(page: &Page, services: &Services) -> Html {
    let mut verdicts = page.checking.report.iter().filter(|report| report.finished).flat_map(|report| &report.verdicts);
    let fails = page.run.stages.as_ref().is_some_and(|stages| stages.failed().is_some())
        || verdicts.any(|verdict| matches!(verdict, Verdict::Differs { .. }));
    let title = match fails {
        _ if page.shows_log() => "Reduce runs the passes again, and a log has only what they printed",
        true => "Shrink the module and the pipeline while they fail in the same way",
        false => "Reduce needs an error, or a difference that Check has found",
    };
    let disabled = !fails || page.shows_log() || page.run.activity != Activity::Finished || page.reduce.is_under_way();
    html! {
        <button class="button reduce" {title} {disabled} onclick={services.on(|| Action::Reduce(Event::Start))}>
            { icon(icon::NARROW) }{ "Reduce" }
        </button>
    }
}

pub fn banner(page: &Page, services: &Services) -> Html {
    let describe = |Progress { trials, ops, passes }| {
        let (ops, passes) = (counted(ops, "op", "ops"), counted(passes, "pass", "passes"));
        format!("Reducing: {ops} and {passes} left after {}", counted(trials, "trial", "trials"))
    };
    html! {
        if page.reduce.is_under_way() {
            <div class="banner" role="group" aria-label="Reducing">
                { spinner() }
                <p>{ page.reduce.progress().map_or("Reducing".to_owned(), describe) }</p>
                <button class="button" onclick={services.on(|| Action::Reduce(Event::Cancel))}>{ "Cancel" }</button>
            </div>
        }
    }
}
