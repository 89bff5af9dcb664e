//! The bar at the top.

use yew::prelude::*;

use super::icon::{self, icon, icon_button};
use super::menu::{Choice, Menu};
use crate::catalog::EXAMPLES;
use crate::gallery::CRASHES;
use crate::page::{Action, Page};
use crate::preferences;

pub fn header(page: &Page) -> Html {
    let services = &page.services;
    let examples = EXAMPLES.iter().map(|example| Choice {
        title: example.title,
        summary: example.summary,
        choose: services.on(move || Action::FetchExample(example)),
    });
    let crashes = CRASHES.iter().map(|crash| Choice {
        title: crash.example.title,
        summary: crash.example.summary,
        choose: services.on(move || Action::FetchCrash(crash)),
    });
    let toggle_theme = Callback::from(|_| preferences::toggle_theme());
    html! {
        <header class="header">
            <h1><img src="icon.svg" alt="" width="24" height="24" />{ "Stepdown" }</h1>
            <p class="tagline">{ "MLIR’s TOSA lowering, one pass at a time" }</p>
            <Menu label="Examples" choices={examples.collect::<Vec<_>>()} />
            <Menu label="Crashes" choices={crashes.collect::<Vec<_>>()} />
            { super::reduce::button(page) }
            { icon_button(icon::THEME, "Switch between light and dark".into(), toggle_theme) }
            { super::check::button(services) }
            <button class="button primary" onclick={services.on(|| Action::Share)}>
                { icon(icon::LINK) }{ "Share" }
            </button>
        </header>
    }
}
