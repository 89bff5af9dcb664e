//! How the user likes the page to look. Where storage is blocked, a choice lasts until the page is closed.

use gloo::utils::{document_element, window};

use crate::address;
use crate::browser::storage;

const THEME_KEY: &str = "stepdown.theme";
const THEME_ATTRIBUTE: &str = "data-theme";
const WRAP_KEY: &str = "stepdown.wrap";
const SPLIT_KEY: &str = "stepdown.split";

pub fn restore_theme() {
    if let Some(chosen) = read(THEME_KEY) {
        let _ = document_element().set_attribute(THEME_ATTRIBUTE, &chosen);
    }
}

/// Switches between the system's theme and the other one.
pub fn toggle_theme() {
    let root = document_element();
    let prefers_dark = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
    let other = if prefers_dark.is_some_and(|query| query.matches()) { "light" } else { "dark" };
    let chosen = (root.get_attribute(THEME_ATTRIBUTE).as_deref() != Some(other)).then_some(other);
    let _ = root.set_attribute(THEME_ATTRIBUTE, chosen.unwrap_or_default());
    write(THEME_KEY, chosen);
}

pub fn wraps_lines() -> bool {
    read(WRAP_KEY).is_none()
}

pub fn set_wraps_lines(wrap: bool) {
    write(WRAP_KEY, (!wrap).then_some("off"));
}

/// The editor's share of the width, in percent. An embed has another width, and keeps none.
pub fn split() -> Option<i32> {
    read(SPLIT_KEY).filter(|_| !address::is_embedded())?.parse().ok()
}

pub fn set_split(percent: i32) {
    if !address::is_embedded() {
        write(SPLIT_KEY, Some(&percent.to_string()));
    }
}

fn read(key: &str) -> Option<String> {
    storage()?.get_item(key).ok()?
}

/// `None` goes back to the default.
fn write(key: &str, value: Option<&str>) {
    let _ =
        storage().map(|storage| value.map_or_else(|| storage.remove_item(key), |value| storage.set_item(key, value)));
}
