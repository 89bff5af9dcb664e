//! How the page looks. Components here keep only what is theirs alone, such as a scroll position, and send every other
//! change to the page as an action.

mod against;
mod answer;
mod builder;
mod check;
mod diagnostics;
mod embed;
mod figures;
mod graph;
pub mod handout;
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
mod outline;
mod output;
mod overview;
mod pin;
mod pipeline;
mod recent;
mod reduce;
mod sharing;
mod shortcuts;
mod strip;
mod turns;
mod widgets;
mod words;

use yew::prelude::*;

use crate::editor::Editor;
use crate::services::Services;
use crate::store::Page;

pub fn page(page: &Page, services: &Services, editor: &Editor, lesson: Html) -> Html {
    if !page.navigation.has_opened {
        return html! {
            <main class="placeholder loading">
                <img src="icon.svg" alt="" width="40" height="40" />
                <h1 class="placeholder-title">{ "Loading Stepdown" }</h1>
            </main>
        };
    }
    html! {
        <div class="page">
            { header::header(page, services) }
            { lesson }
            <main>
                { notices::banners(page, services) }
                { reduce::banner(page, services) }
                { sharing::banner(page, services) }
                { pipeline::pipeline(page, services) }
                { strip::strip(page, services) }
                { check::panel(page, services) }
                <widgets::split::Split left={input::input(page, services, editor)} right={output::output(page, services)} />
                { inspector::dock(page, services) }
                <inspector::value_card::ValueCard worker={services.worker.clone()} />
                { notices::toast(page, services) }
                { op_reference::op_reference(page, services) }
                { recent::dialog(page, services) }
                { handout::handout(page, services) }
                <shortcuts::Shortcuts open={page.layout.shows_shortcuts} services={services.clone()} />
            </main>
        </div>
    }
}
