//! The choice of what is shown beside the editor.

use stepdown_core::engine::link::Layout;
use stepdown_web::page::layout;
use yew::prelude::*;

use crate::services::Services;
use crate::store::Page;

pub const LAYOUTS: &[(Layout, &str)] = &[
    (Layout::Stages, "Stages"),
    (Layout::Compare, "Compare"),
    (Layout::Graph, "Graph"),
    (Layout::Overview, "Overview"),
];

pub fn layouts(page: &Page, services: &Services) -> Html {
    html! {
        <div class="segments" role="group" aria-label="View">
            for &(layout, name) in LAYOUTS {
                <button
                    aria-pressed={(page.document.state.view.layout == layout).to_string()}
                    onclick={services.on(move || layout::Event::Arrange(layout))}
                >{ name }</button>
            }
        </div>
    }
}
