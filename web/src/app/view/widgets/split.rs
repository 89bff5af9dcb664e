//! Two panes side by side, with a divider that the pointer or the arrow keys move.

use gloo::utils::body;
use web_sys::Element;
use yew::prelude::*;

use crate::preferences;

/// The left pane starts this wide, within `INITIAL_PERCENT` of the page.
const INITIAL_PIXELS: i32 = 470;
const INITIAL_PERCENT: (i32, i32) = (30, 45);
/// The rest are in percent of both panes' width.
const NARROWEST: i32 = 15;
const WIDEST: i32 = 80;
const KEY_STEP: i32 = 3;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub left: Html,
    pub right: Html,
}

#[component]
pub fn Split(props: &Props) -> Html {
    let percent =
        use_state_eq(|| preferences::split().map_or_else(initial_percent, |chosen| chosen.clamp(NARROWEST, WIDEST)));
    let resize = {
        let percent = percent.clone();
        move |wanted: i32| {
            let allowed = wanted.clamp(NARROWEST, WIDEST);
            preferences::set_split(allowed);
            percent.set(allowed);
        }
    };
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        let _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
    };
    let onpointermove = {
        let resize = resize.clone();
        move |event: PointerEvent| {
            let divider = event.target_unchecked_into::<Element>();
            if let Some(split) = divider.parent_element().filter(|_| divider.has_pointer_capture(event.pointer_id())) {
                let bounds = split.get_bounding_client_rect();
                resize(((f64::from(event.client_x()) - bounds.left()) * 100.0 / bounds.width()) as i32);
            }
        }
    };
    let now = *percent;
    let onkeydown = move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowLeft" => resize(now - KEY_STEP),
        "ArrowRight" => resize(now + KEY_STEP),
        _ => {}
    };
    html! {
        <div class="split" style={format!("--left: {now}%")}>
            { props.left.clone() }
            <div
                class="divider"
                role="separator"
                tabindex="0"
                aria-label="Width of the editor"
                aria-orientation="vertical"
                aria-valuenow={now.to_string()}
                {onpointerdown}
                {onpointermove}
                {onkeydown}
            />
            { props.right.clone() }
        </div>
    }
}

fn initial_percent() -> i32 {
    (INITIAL_PIXELS * 100 / body().client_width().max(1)).clamp(INITIAL_PERCENT.0, INITIAL_PERCENT.1)
}
