//! The bar at the top.

use stepdown_web::catalog::EXAMPLES;
use stepdown_web::gallery::CRASHES;
use stepdown_web::page::{Action, course};
use yew::prelude::*;

use super::widgets::icon::{self, icon_button};
use super::widgets::menu::{Choice, Menu};
use crate::address;
use crate::preferences;
use crate::services::Services;
use crate::store::Page;

pub fn header(page: &Page, services: &Services) -> Html {
    if address::is_embedded() {
        return super::embed::header(page, services);
    }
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
            <div class="header-group opening">
                <button class="button" aria-haspopup="dialog" onclick={services.on(|| Action::Course(course::Event::ShowList))}>
                    { "Lessons" }
                </button>
                <Menu label="Examples" choices={examples.collect::<Vec<_>>()} />
                <Menu label="Crashes" choices={crashes.collect::<Vec<_>>()} />
                <button class="button" onclick={services.on(|| Action::ShowReference(Some(String::new())))}>{ "Ops" }</button>
            </div>
            <div class="header-group examining">
                { super::check::button(services) }
                { super::reduce::button(page, services) }
            </div>
            { super::sharing::buttons(page, services) }
            <div class="header-group aids">
                { icon_button(icon::THEME, "Switch between light and dark".into(), toggle_theme) }
            </div>
        </header>
    }
}
