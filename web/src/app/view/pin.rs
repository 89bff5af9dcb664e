//! The pinned run: its button, and what Compare says of it beside the two modules.

use stepdown_core::engine::cost::{Figures, grouped};
use stepdown_core::engine::link::Pinned;
use stepdown_core::engine::outline::Field;
use stepdown_core::engine::report::PinnedReport;
use stepdown_core::engine::request;
use stepdown_web::page::stages::Stages;
use stepdown_web::page::{Action, pin};
use stepdown_web::protocol::RunId;
use yew::prelude::*;

use super::answer::use_answer;
use super::figures;
use super::widgets::icon::{self, icon};
use crate::services::Services;
use crate::store::Page;

const PIN: &str = "M5.5 2h5M6.5 2v4.5L4 9.5h8L9.5 6.5V2M8 9.5V14";
/// Past this many, the passes that one pipeline has alone are only counted.
const MOST_NAMED: usize = 4;

pub fn button(page: &Page, services: &Services) -> Html {
    let is_pinned = page.document.state.pinned.is_some();
    let (name, explanation) = match is_pinned {
        true => ("Unpin", "Stop comparing with the pinned pipeline"),
        false => ("Pin", "Keep this pipeline’s last stage and its cost, to compare another pipeline with"),
    };
    html! {
        <button
            class={classes!("button", "pin", is_pinned.then_some("pinned"))}
            title={explanation}
            onclick={services.on(move || if is_pinned { Action::Unpin } else { Action::Pin })}
        >{ icon(PIN) }{ name }</button>
    }
}

/// How the pipeline and the cost of stage `right` differ from the pinned run's.
pub fn differences(page: &Page, services: &Services, stages: &Stages, right: usize) -> Option<Html> {
    let (pinned, report) = (page.document.state.pinned.as_ref()?, stages.report.pinned.as_ref()?);
    let current = pin::current(&page.document.state);
    let failure = stages.failed().filter(|&failed| failed > right && Some(failed) != stages.report.against);
    let failure = match stages.pipeline_is_wrong() {
        true => Some("The pipeline has an error.".to_owned()),
        false => failure.map(|number| format!("Pass {number} failed, so this run did not reach its end.")),
    };
    Some(html! {
        <div class="pinned-run">
            <div class="pinned-passes">
                { passes(report, pinned, &current) }
                for problem in report.problem.iter().chain(&failure) {
                    <p class="pinned-problem">{ icon(icon::WARNING) }{ problem }</p>
                }
                if *pinned != current {
                    <button class="button" title={pinned.pipeline.clone()} onclick={restore(pinned.clone(), services)}>
                        { "Use the pinned pipeline" }
                    </button>
                }
            </div>
            if report.last.is_some() {
                <Costs run={stages.run} stage={right} pinned={report.cost} services={services.clone()} />
            }
        </div>
    })
}

fn passes(report: &PinnedReport, pinned: &Pinned, current: &Pinned) -> Html {
    let list = |lead: &'static str, passes: &[String]| {
        html! {
            if let Some(named) = passes.chunks(MOST_NAMED).next() {
                { lead }<code>{ named.join(", ") }</code>
                { (passes.len() > MOST_NAMED).then(|| format!(" and {} more", passes.len() - MOST_NAMED)) }
                { ". " }
            }
        }
    };
    html! {
        <p>
            { list("This run adds ", &report.added) }
            { list("This run lacks ", &report.removed) }
            if pinned.as_mlir_22 != current.as_mlir_22 {
                { if current.as_mlir_22 { "Only this run is as MLIR 22." } else { "Only the pinned run is as MLIR 22." } }
            } else if report.added.is_empty() && report.removed.is_empty() {
                { "Both runs have the same passes. Change the pipeline to see what that does." }
            }
        </p>
    }
}

fn restore(pinned: Pinned, services: &Services) -> Callback<MouseEvent> {
    let services = services.clone();
    Callback::from(move |_| {
        services.send(Action::SetAsMlir22(pinned.as_mlir_22));
        services.send(Action::SetPasses(Field { text: pinned.pipeline.clone(), switched_off: Vec::new() }));
    })
}

#[derive(PartialEq, Properties)]
struct Props {
    run: RunId,
    stage: usize,
    pinned: Option<Figures>,
    services: Services,
}

#[component]
fn Costs(Props { run, stage, pinned, services }: &Props) -> Html {
    let answer = use_answer(&services.worker, *run, request::Cost { stage: *stage, by_layer: false });
    let current = answer.as_deref().map(|cost| cost.as_ref().map(|cost| cost.total));
    let row = |figure| {
        let (before, after) = (figures::value(*pinned, figure), current.map(|cost| figures::value(cost, figure)));
        html! {
            <tr>
                <th scope="row">{ Figures::NAMES[figure] }</th>
                <td>{ figures::written(before) }</td>
                <td>{ after.map(figures::written) }</td>
                <td>{ after.map(|after| change(before, after)) }</td>
            </tr>
        }
    };
    html! {
        <table aria-label="Differences in cost">
            <thead>
                <tr>{ for ["Cost", "Pinned", "This run", "Difference"].map(|title| html! { <th scope="col">{ title }</th> }) }</tr>
            </thead>
            <tbody>{ for (0..figures::COUNT).map(row) }</tbody>
        </table>
    }
}

fn change(before: Option<u64>, after: Option<u64>) -> Html {
    let (class, text) = match before.zip(after) {
        None => ("", figures::written(None)),
        Some((before, after)) if before == after => ("", "same".to_owned()),
        Some((before, after)) => {
            let (class, sign) = if after < before { ("less", '−') } else { ("more", '+') };
            let share = figures::percent(after.abs_diff(before), before).filter(|&percent| percent > 0);
            let share = share.map_or_else(String::new, |percent| format!(" ({percent}%)"));
            (class, format!("{sign}{}{share}", grouped(after.abs_diff(before))))
        }
    };
    html! { <span {class}>{ text }</span> }
}
