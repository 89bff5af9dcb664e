//! How the page looks. Components here keep only what is theirs alone, such as a scroll position, and send every other
//! change to the page as an action.

mod answer;
mod builder;
mod check;
mod column;
mod compare;
mod diagnostics;
mod dialog;
mod explorer;
mod graph;
mod header;
mod icon;
mod input;
mod inspector;
mod layouts;
mod left_over;
mod line;
mod listing;
mod menu;
pub mod notices;
mod observers;
mod op_counts;
mod op_reference;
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
            { page.lesson_pane() }
            <main>
                { notices::banners(page) }
                { reduce::banner(page) }
                { sharing::banner(page) }
                { pipeline::pipeline(page) }
                { strip::strip(page) }
                { check::panel(page) }
                <split::Split left={input::input(page)} right={output::output(page)} />
                { check::values(page) }
                { inspector::inspector(page) }
                <value_card::ValueCard engine={page.services.engine.clone()} />
                { notices::toast(page) }
                { op_reference::op_reference(page) }
                <shortcuts::Shortcuts open={page.shows_shortcuts} services={page.services.clone()} />
            </main>
        </div>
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
