//! How the page looks. Components here keep only what is theirs alone, such as a scroll position, and send every other
//! change to the page as an action.

mod answer;
mod builder;
mod check;
mod diagnostics;
mod graph;
mod header;
mod input;
mod inspector;
mod left_over;
mod line;
mod listing;
mod notices;
mod observers;
mod op_counts;
mod op_reference;
pub mod output;
mod overview;
mod pipeline;
mod recent;
mod reduce;
mod sharing;
mod shortcuts;
mod strip;
mod widgets;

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

    /// Sends the action that some waiting ends in.
    pub fn later(&self, action: impl Future<Output = Action> + 'static) {
        let act = self.act.clone();
        wasm_bindgen_futures::spawn_local(async move { act.emit(action.await) });
    }
}

pub fn page(page: &Page) -> Html {
    if !page.keeping.has_opened {
        return html! {
            <main class="placeholder loading">
                <img src="icon.svg" alt="" width="40" height="40" />
                <h1 class="placeholder-title">{ "Loading Stepdown" }</h1>
            </main>
        };
    }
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
                <widgets::split::Split left={input::input(page)} right={output::output(page)} />
                { check::values(page) }
                { inspector::inspector(page) }
                <inspector::value_card::ValueCard engine={page.services.engine.clone()} />
                { notices::toast(page) }
                { op_reference::op_reference(page) }
                { recent::dialog(page) }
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
