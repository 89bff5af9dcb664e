//! Check: its panel, and the verdict in each column.

mod log;
mod results;
mod settings;
mod tensor;

use stepdown_core::engine::check::{CheckReport, Probe, Verdict};
use stepdown_web::page::checking;
use yew::prelude::*;

use super::diagnostics;
use super::widgets::icon::{self, icon, icon_button, spinner};
use crate::services::Services;
use crate::store::Page;

pub fn button(services: &Services) -> Html {
    html! {
        <button class="button" title="Run every stage on the same inputs" onclick={services.on(|| checking::Event::Start)}>
            { icon(icon::CHECK) }{ "Check" }
        </button>
    }
}

pub fn panel(page: &Page, services: &Services) -> Html {
    let checking = &page.checking;
    if !checking.open {
        return Html::default();
    }
    let report = checking.report.as_deref();
    // The input has no column of its own, as the first dump of a log has.
    let about_input = checking.verdict(0).filter(|_| !page.shows_log()).and_then(Verdict::message);
    let messages: Vec<_> =
        about_input.into_iter().chain(report.into_iter().flat_map(|it| &it.remarks)).cloned().collect();
    html! {
        <section class="check" aria-label="Check">
            <div class="check-summary">
                <p role="status">{ outcome(page, report) }</p>
                if checking.is_running() {
                    { progress(page) }
                    <button class="button" onclick={services.on(|| checking::Event::Cancel)}>{ "Cancel" }</button>
                } else {
                    <button class="button" onclick={services.on(|| checking::Event::Start)}>{ "Run on these inputs" }</button>
                }
                <p class="check-caveat">{ "This is a test on these inputs, and not a proof." }</p>
                { icon_button(icon::CROSS, "Close the panel".into(), services.on(|| checking::Event::Close)) }
            </div>
            <div class="check-settings">
                { settings::settings(page, services) }
                { for report.filter(|report| report.finished).map(|report| results::results(report, services)) }
            </div>
            { diagnostics::list(&messages, services) }
        </section>
    }
}

fn progress(page: &Page) -> Html {
    let done = page.checking.report.as_ref().map_or(0, |report| report.verdicts.len());
    let stages = page.run.stages.as_ref().map_or(1, |stages| stages.report.stages.len());
    html! {
        <>
            <progress aria-label="Stages checked" value={done.to_string()} max={stages.to_string()} />
            <span class="check-steps">{ format!("{} million steps", page.checking.steps / 1_000_000) }</span>
        </>
    }
}

fn outcome(page: &Page, report: Option<&CheckReport>) -> Html {
    let problem = |text: String| html! { <span class="bad">{ icon(icon::WARNING) }{ text }</span> };
    let Some(report @ CheckReport { verdicts, finished, functions, evidence, .. }) = report else {
        return match page.checking.inputs(&page.document.state.inputs) {
            Ok(_) => html! { <span>{ "Not checked" }</span> },
            Err(why) => problem(format!("Cannot check: {why}")),
        };
    };
    if let Some(stages) = page.run.stages.as_ref().filter(|stages| stages.report.is_log && *finished) {
        return log::outcome(report, stages);
    }
    let name = |number| page.run.stages.as_ref().and_then(|stages| stages.get(number)).map_or("", |stage| &stage.name);
    let against = page.run.stages.as_ref().and_then(|stages| stages.report.against);
    match verdicts.iter().enumerate().find(|(_, verdict)| !matches!(verdict, Verdict::Reference | Verdict::Same)) {
        _ if !finished && verdicts.is_empty() => html! { <span>{ spinner() }{ "Running the input" }</span> },
        _ if !finished => html! { <span>{ spinner() }{ format!("Running stage {}", verdicts.len()) }</span> },
        Some((0, _)) => problem("The input cannot run".into()),
        Some((number, Verdict::Differs { .. })) if Some(number) == against => {
            problem(format!("{} computes something else", name(number)))
        }
        Some((number, Verdict::Differs { .. })) => {
            problem(format!("Pass {number}, {}, changes the result", name(number)))
        }
        Some((number, Verdict::NothingCompared(_))) => {
            problem(format!("Nothing could be compared in stage {number}, {}", name(number)))
        }
        Some((number, _)) => problem(format!("Stage {number}, {}, cannot run", name(number))),
        None if verdicts.len() == 1 => html! { <span>{ "The input ran, and there is no pass to compare" }</span> },
        None => {
            let compared = evidence.summary(functions.iter().map(String::as_str));
            let text = format!("Every stage gives the same result. Compared {compared}.");
            html! { <span class="good">{ icon(icon::CHECK) }{ text }</span> }
        }
    }
}

/// The row under a column's title. Its button shows the values of the `selected` line, or else the first.
pub fn verdict(stage: usize, verdict: &Verdict, selected: Option<usize>, services: &Services) -> Html {
    let (class, mark) = match verdict {
        Verdict::Reference | Verdict::Same => ("good", icon::CHECK),
        Verdict::NotRun => ("", icon::SKIPPED),
        _ => ("bad", icon::WARNING),
    };
    let line = selected.unwrap_or_default();
    let show = services.on(move || checking::Event::Inspect(Some(Probe { stage, line, ..Probe::default() })));
    html! {
        <div class="verdict">
            <span {class}>{ icon(mark) }{ verdict.summary() }</span>
            <button title="Or click on an op’s line" onclick={show}>{ "Show values" }</button>
        </div>
    }
}

pub fn values(page: &Page, services: &Services) -> Html {
    let Some(probe) = page.checking.probe.clone() else { return Html::default() };
    html! { <tensor::TensorView {probe} element={page.checking.element.clone()} services={services.clone()} /> }
}
