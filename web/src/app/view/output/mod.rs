//! Everything to the right of the editor: the columns, or the reason that there are none.

mod column;
mod compare;
pub mod llvm_ir;
mod take_away;
mod upgrade;

use gloo::utils::window;
use stepdown_core::engine::diff::Comparison;
use stepdown_core::engine::link::Layout;
use stepdown_web::connection::Failure;
use stepdown_web::page::run::Activity;
use stepdown_web::page::{Action, log};
use yew::prelude::*;

use super::listing::Against;
use super::widgets::icon::{self, icon, spinner};
use crate::services::Services;
use crate::store::Page;
use crate::view::widgets::placeholder::placeholder;
use column::Column;
use compare::compare;
use upgrade::upgrade;

pub fn output(page: &Page, services: &Services) -> Html {
    let stages = match (&page.run.activity, &page.run.stages) {
        (Activity::Failed(failure), _) => return failed(failure, services),
        _ if page.document.state.source.trim_start().is_empty() => {
            let detail = html! { <p>{ "Paste a module into the editor, or open one of the examples." }</p> };
            return placeholder(icon(icon::FILE), "Nothing to lower yet", detail);
        }
        (_, None) if log::is_asked_for(&page.document.state.pipeline) => {
            return placeholder(spinner(), "Reading the log", Html::default());
        }
        (_, None) => return placeholder(spinner(), "Running the passes", Html::default()),
        (_, Some(stages)) => stages,
    };
    if page.document.state.view.layout == Layout::Compare {
        return compare(page, services, stages);
    }
    if page.document.state.view.layout == Layout::Graph {
        return super::graph::graph(page, services, stages);
    }
    if page.document.state.view.layout == Layout::Overview {
        return super::overview::overview(page, services, stages);
    }
    // With no passes there is still something to see: the input as it was read.
    let first = stages.passes().next().map_or(usize::from(stages.shows_upgrade()), |(number, _)| number);
    let selected = page.selected_stage();
    let focus = page.document.state.view.focus;
    let is_focused = focus && page.selection.trace.is_some();
    let class = classes!("columns", page.run.is_slow().then_some("stale"), is_focused.then_some("focused"));
    // Keyed, since a listing watches for the screen in another way if it is a dump's.
    html! {
        <div key={stages.report.is_log.to_string()} {class} aria-busy={(page.run.activity == Activity::Running).to_string()}>
            { upgrade(page, services, stages) }
            for number in first..stages.report.stages.len() {
                <Column
                    key={number}
                    {number}
                    stages={stages.clone()}
                    jump={(selected == Some(number)).then_some(page.layout.jumps)}
                    wrap={page.layout.wrap}
                    {focus}
                    marks={page.selection.marks(number)}
                    against={against_previous(page, number)}
                    verdict={page.checking.verdict(number).cloned()}
                    probed={page.checking.probe.as_ref().filter(|probe| probe.stage == number).map(|probe| probe.line)}
                    services={services.clone()}
                />
            }
            { llvm_ir::llvm_ir(page, services, stages) }
        </div>
    }
}

fn against_previous(page: &Page, after: usize) -> Option<Against> {
    let before = after.checked_sub(1).filter(|_| page.document.state.view.changes)?;
    Some(Against { comparison: Comparison { before, after, side_by_side: false }, marks: page.selection.marks(before) })
}

fn failed(failure: &Failure, services: &Services) -> Html {
    let (title, explanation) = match failure {
        Failure::NotLoaded => ("The compiler did not load", "Check your connection. Your text is intact."),
        Failure::OtherBuild => ("Stepdown has been updated", "Reload the page to use the new version."),
        Failure::Crashed(_) => (
            "The compiler crashed",
            "Your text is intact. Unless memory ran out, this is a bug in Stepdown, and Share gives a link to report.",
        ),
        Failure::Silent => ("The compiler stopped answering", "The browser may have ended it. Your text is intact."),
        Failure::Stopped => ("Stopped", "The passes run again when you next edit."),
    };
    let (remedy, onclick) = match failure {
        Failure::OtherBuild => ("Reload", Callback::from(|_| drop(window().location().reload()))),
        _ => ("Run again", services.on(|| Action::Run)),
    };
    let detail = html! {
        <>
            <p role="alert">{ explanation }</p>
            if let Failure::Crashed(message) = failure {
                <pre>{ message }</pre>
            }
            <button class="button" {onclick}>{ remedy }</button>
        </>
    };
    placeholder(icon(icon::WARNING), title, detail)
}
