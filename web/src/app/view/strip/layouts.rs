//! The choice of what is shown beside the editor.

use stepdown_core::engine::link::Layout;
use yew::prelude::*;

use crate::page::{Action, Page};

pub const LAYOUTS: &[(Layout, &str)] = &[
    (Layout::Stages, "Stages"),
    (Layout::Compare, "Compare"),
    (Layout::Graph, "Graph"),
    (Layout::Overview, "Overview"),
];

pub fn layouts(page: &Page) -> Html {
    html! {
        <div class="segments" role="group" aria-label="View">
            for &(layout, name) in LAYOUTS {
                <button
                    aria-pressed={(page.document.state.view.layout == layout).to_string()}
                    onclick={page.services.on(move || Action::SetLayout(layout))}
                >{ name }</button>
            }
        </div>
    }
}
