//! How the page looks. Components here keep only what is theirs alone, such as a scroll position, and send every other
//! change to the page as an action.

mod answer;
mod builder;
mod check;
mod column;
mod compare;
mod diagnostics;
mod graph;
mod header;
mod icon;
mod inspector;
mod layouts;
mod left_over;
mod line;
mod listing;
mod menu;
pub mod notices;
mod observers;
mod op_counts;
pub mod output;
mod overview;
mod pipeline;
mod reduce;
mod rules;
mod sharing;
mod shortcuts;
mod split;
mod strip;
mod switch;
mod upgrade;
mod value_card;

use stepdown_core::Severity;
use yew::prelude::*;

use crate::engine::Engine;
use crate::page::{Action, Page};

/// What any component may call on.
#[derive(Clone, PartialEq)]
pub struct Services {
    pub engine: Engine,
    pub act: Callback<Action>,
}

impl Services {
    /// A handler that sends an action, whatever the event.
    fn on<E>(&self, action: impl Fn() -> Action + 'static) -> Callback<E> {
        self.act.reform(move |_| action())
    }
}

pub fn page(page: &Page) -> Html {
    html! {
        <div class="page">
            { header::header(page) }
            <main>
                { notices::banners(page) }
                { reduce::banner(page) }
                { sharing::banner(page) }
                { pipeline::pipeline(page) }
                { strip::strip(page) }
                { check::panel(page) }
                <split::Split left={input(page)} right={output::output(page)} />
                { check::values(page) }
                { inspector::inspector(page) }
                <value_card::ValueCard engine={page.services.engine.clone()} />
                { notices::toast(page) }
                <shortcuts::Shortcuts open={page.shows_shortcuts} services={page.services.clone()} />
            </main>
        </div>
    }
}

fn input(page: &Page) -> Html {
    let stage = page.stages.as_ref().and_then(|stages| stages.get(0));
    // What the upgrade changed is told in its own column, if the input got as far as having one.
    let has_upgrade = page.stages.as_ref().is_some_and(|stages| stages.shows_upgrade());
    let messages = stage.into_iter().flat_map(|stage| &stage.diagnostics);
    let messages: Vec<_> =
        messages.filter(|found| !has_upgrade || found.severity != Severity::Remark).cloned().collect();
    let fixes = page.stages.as_ref().map_or(&[][..], |stages| &stages.report.fixes);
    html! {
        <section class="pane input" aria-label="Input">
            <div class="pane-title"><h2>{ "Input" }</h2></div>
            { op_counts::op_counts(stage) }
            <div class="editor">{ page.editor.view() }</div>
            { diagnostics::list(&messages, fixes, &page.services) }
        </section>
    }
}

/// Stands in the middle of a pane that has nothing else to show.
fn placeholder(icon: Html, title: &str, detail: Html) -> Html {
    html! {
        <div class="placeholder">
            { icon }
            <p class="placeholder-title">{ title }</p>
            { detail }
        </div>
    }
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
