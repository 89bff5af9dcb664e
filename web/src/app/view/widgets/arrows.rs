//! The Up and Down arrows in a list of buttons, which may have a search field above it.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

/// Moves the focus among the `stops` within `list`, both selectors, and goes round at the ends.
pub fn move_focus(event: &KeyboardEvent, list: &str, stops: &str) -> Option<()> {
    let target: Element = event.target_dyn_into()?;
    let stops = target.closest(list).ok()??.query_selector_all(stops).ok()?;
    let last = stops.length().checked_sub(1)?;
    let here = (0..=last).find(|&index| target.is_same_node(stops.item(index).as_ref()));
    // In a field, Home and End move the cursor.
    let is_field = target.tag_name() == "INPUT";
    let next = match event.key().as_str() {
        "ArrowDown" => here.filter(|&here| here < last).map_or(0, |here| here + 1),
        "ArrowUp" => here.and_then(|here| here.checked_sub(1)).unwrap_or(last),
        "Home" if !is_field => 0,
        "End" if !is_field => last,
        _ => return None,
    };
    event.prevent_default();
    stops.item(next)?.unchecked_into::<HtmlElement>().focus().ok()
}
