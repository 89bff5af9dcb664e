//! What stands in the middle of a pane that has nothing else to show.

use yew::prelude::*;

pub fn placeholder(icon: Html, title: &str, detail: Html) -> Html {
    html! {
        <div class="placeholder">
            { icon }
            <p class="placeholder-title">{ title }</p>
            { detail }
        </div>
    }
}
