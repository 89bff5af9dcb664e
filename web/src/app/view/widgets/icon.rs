//! Line icons on a 16 by 16 grid. They only decorate: whatever shows one also has a name in words.

use yew::prelude::*;

pub const CHECK: &str = "M3 8.5l3.2 3.2L13 4.8";
pub const CHEVRON: &str = "M4.5 6.5L8 10l3.5-3.5";
pub const CLOCK: &str = "M8 2a6 6 0 100 12A6 6 0 008 2zM8 4.8V8l2.2 1.4";
pub const CROSS: &str = "M4 4l8 8M12 4l-8 8";
pub const COPY: &str = "M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1";
pub const DOWNLOAD: &str = "M8 2.5V10M5 7.2l3 3 3-3M2.5 11v2.5h11V11";
pub const EQUAL: &str = "M3.5 6h9M3.5 10h9";
pub const FILE: &str = "M3.5 1.5h6l3 3v10h-9zM9.5 1.5v3h3M6 8.5h4M6 11h4";
pub const FIND: &str = "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.3 10.3L14 14";
pub const LINK: &str = "M6 10l4-4M7.2 4.2l1-1a3.2 3.2 0 014.6 4.6l-1 1M8.8 11.8l-1 1a3.2 3.2 0 01-4.6-4.6l1-1";
pub const NARROW: &str = "M13.5 6.5h-4v-4M9.5 6.5L14 2M2.5 9.5h4v4M6.5 9.5L2 14";
pub const RULES: &str = "M6 4h7.5M6 8h7.5M6 12h7.5M2.5 4h.5M2.5 8h.5M2.5 12h.5";
pub const SKIPPED: &str = "M8 2a6 6 0 100 12A6 6 0 008 2zM3.8 12.2l8.4-8.4";
pub const THEME: &str = "M8 2a6 6 0 100 12A6 6 0 008 2zM8 2v12M8 6l2.7-2.7M8 9.5l4.7-4.7M8 13l5.7-5.7";
pub const WARNING: &str = "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01";
pub const WIDEN: &str = "M9.5 2.5h4v4M13.5 2.5l-4 4M6.5 13.5h-4v-4M2.5 13.5l4-4";

pub fn icon(path: &'static str) -> Html {
    html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg> }
}

pub fn spinner() -> Html {
    html! { <svg class="icon spinner" viewBox="0 0 16 16" aria-hidden="true"><path d="M8 2a6 6 0 106 6" /></svg> }
}

pub fn icon_button(path: &'static str, label: String, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="icon-button" aria-label={label.clone()} title={label} {onclick}>{ icon(path) }</button> }
}
