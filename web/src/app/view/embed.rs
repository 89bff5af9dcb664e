//! The header of the page as another page holds it. embed.css makes the rest compact.

use yew::prelude::*;

use crate::address::{self, Address};
use crate::services::Services;
use crate::store::Page;

pub fn header(page: &Page, services: &Services) -> Html {
    html! {
        <header class="embed">
            <h1>{ "Stepdown" }</h1>
            { super::check::button(services) }
            if let Ok(href) = address::link_to(&page.document.state, Address::Page) {
                <a class="button" {href} target="_blank" aria-label="Open in Stepdown">
                    <img src="icon.svg" alt="" width="16" height="16" />{ "Open" }<span>{ "in Stepdown" }</span>
                </a>
            }
        </header>
    }
}
