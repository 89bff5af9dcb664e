//! The page's addresses: permalinks, embeds, lessons and the op reference.
//!
//! An entry of the tab's history also names the slot that it shows, unless that is the draft. It holds no text: browsers
//! ignore a page that rewrites its history often.

use gloo::utils::{history, window};
use stepdown_core::engine::link::{self, LinkError, State};
use stepdown_web::document::{Origin, Slot};
use wasm_bindgen::JsValue;

/// The longest address that Chromium opens.
const URL_BYTES: usize = 2 << 20;

/// In the query string of an embed. Other people's pages hold it, so it never changes.
const EMBED: &str = "embed";

/// Before a lesson's name in the address. Other people's pages hold it, so it never changes.
const LESSON: &str = "lesson/";

/// The op reference, which may be followed by a slash and an op.
const REFERENCE: &str = "ops";

/// Which view of the page a link opens.
#[derive(Clone, Copy)]
pub enum Address {
    Page,
    Embed,
}

/// What follows `#` in the address bar.
fn fragment() -> Option<String> {
    window().location().hash().ok()?.strip_prefix('#').map(str::to_owned)
}

pub fn lesson() -> Option<String> {
    fragment()?.strip_prefix(LESSON).map(str::to_owned)
}

/// The op that the address names in the op reference; empty for `#ops` alone.
pub fn reference() -> Option<String> {
    let fragment = fragment()?;
    let rest = fragment.strip_prefix(REFERENCE)?;
    rest.strip_prefix('/').or(rest.is_empty().then_some("")).map(str::to_owned)
}

/// Any other fragment is taken for a permalink.
pub fn permalink() -> Option<Result<State, LinkError>> {
    fragment().filter(|_| lesson().is_none() && reference().is_none()).map(|fragment| link::decode(&fragment))
}

/// The slot that the current entry of the history names.
pub fn slot() -> Option<Slot> {
    serde_json::from_str(&entry_state()?).ok()
}

/// The visit that release 0.1.0 left in the current entry of the history.
pub fn released_visit() -> Option<(Origin, State)> {
    serde_json::from_str(&entry_state()?).ok()
}

/// Has the current entry of the history stand for a slot, in place of any link.
pub fn point_at(slot: &Slot) {
    let named = Some(slot).filter(|slot| **slot != Slot::Draft);
    let state = named.and_then(|slot| serde_json::to_string(slot).ok());
    let lesson = if let Slot::Lesson { name, .. } = slot { Some(format!("{LESSON}{name}")) } else { None };
    if entry_state() != state || fragment() != lesson {
        let url = lesson.map_or_else(bare, |lesson| format!("#{lesson}"));
        // If the browser refuses, the next edit asks again.
        let _ = history().replace_state_with_url(&state.map_or(JsValue::NULL, JsValue::from), "", Some(&url));
    }
}

fn entry_state() -> Option<String> {
    history().state().ok()?.as_string()
}

/// Starts a new entry of the history, so that Back returns to the current one.
pub fn push_entry() {
    let _ = history().push_state_with_url(&JsValue::NULL, "", Some(&bare()));
}

pub fn point_at_reference(op: &str) {
    let slash = if op.is_empty() { "" } else { "/" };
    set(&format!("#{REFERENCE}{slash}{op}"));
}

pub fn is_embedded() -> bool {
    let query = window().location().search().unwrap_or_default();
    query.split(['?', '&']).any(|parameter| parameter.split('=').next() == Some(EMBED))
}

/// The permalink, or why there is none.
pub fn link_to(state: &State, address: Address) -> Result<String, String> {
    let fragment = link::encode(state).map_err(|error| error.to_string())?;
    let here = bare();
    let page = here.split('?').next().unwrap_or_default();
    let url = match address {
        Address::Page => format!("{page}#{fragment}"),
        Address::Embed => format!("{page}?{EMBED}#{fragment}"),
    };
    if url.len() > URL_BYTES { Err(too_long(&url)) } else { Ok(url) }
}

/// Puts the permalink in the address bar and returns it, or says why there is none.
pub fn point_at_link(state: &State) -> Result<String, String> {
    let url = link_to(state, Address::Page)?;
    set(&url).ok_or_else(|| too_long(&url))?;
    Ok(url)
}

fn too_long(url: &str) -> String {
    format!("The link would be {} KiB long, which is more than browsers open.", url.len() >> 10)
}

/// Rewrites the address bar, within the current entry of the history.
fn set(url: &str) -> Option<()> {
    history().replace_state_with_url(&history().state().ok()?, "", Some(url)).ok()
}

/// The address without its fragment.
fn bare() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split('#').next().unwrap_or_default().to_owned()
}
