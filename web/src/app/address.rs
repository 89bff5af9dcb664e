//! The address bar and the tab's history. [`Location`] says what their entries mean.

use gloo::utils::{history, window};
use stepdown_core::engine::link::{self, State};
use stepdown_web::location::{Location, is_own_lesson, reference_fragment};
use stepdown_web::page::effect::AddressEffect;
use wasm_bindgen::{JsValue, UnwrapThrowExt};
use web_sys::Storage;

/// In the query string of an embed. Other people's pages hold it, so it never changes.
const EMBED: &str = "embed";

/// In `sessionStorage`, before the name of a teacher's own lesson, whose fragment is kept there.
const OWN_LESSON_KEY: &str = "stepdown.lesson.";

/// Which view of the page a link opens.
#[derive(Clone, Copy)]
pub enum Address {
    Page,
    Embed,
}

pub fn location() -> Location {
    Location {
        fragment: window().location().hash().ok().and_then(|hash| Some(hash.strip_prefix('#')?.to_owned())),
        state: history().state().ok().and_then(|state| state.as_string()),
    }
}

pub fn carry_out(effect: AddressEffect) {
    match effect {
        AddressEffect::PushEntry => drop(history().push_state_with_url(&JsValue::NULL, "", Some(&bare()))),
        AddressEffect::PointAt(slot) => point_at(with_own_lesson(Location::of(&slot))),
        AddressEffect::PointAtReference(op) => _ = set(&format!("#{}", reference_fragment(&op))),
    }
}

/// The text of the teacher's lesson of that name, as its link holds it.
///
/// The tab keeps it, since Share and the op reference take the address bar while the lesson stays open.
pub fn packed_lesson(name: &str) -> Option<String> {
    let link = Location { fragment: Some(own_lesson_fragment(name)?), state: None };
    if let Some((storage, fragment)) = tab_storage().zip(link.fragment.as_ref()) {
        // If the browser refuses, the lesson still lasts as long as the address holds it.
        let _ = storage.set_item(&format!("{OWN_LESSON_KEY}{name}"), fragment);
    }
    link.packed_lesson().map(str::to_owned)
}

/// A slot has only the name of a teacher's lesson, and its address is to hold all of it.
fn with_own_lesson(wanted: Location) -> Location {
    Location { fragment: wanted.lesson().and_then(|name| own_lesson_fragment(&name)).or(wanted.fragment), ..wanted }
}

fn own_lesson_fragment(name: &str) -> Option<String> {
    let here = is_own_lesson(name).then(location)?;
    if here.packed_lesson().is_some() && here.lesson().as_deref() == Some(name) {
        return here.fragment;
    }
    tab_storage()?.get_item(&format!("{OWN_LESSON_KEY}{name}")).ok()?
}

fn tab_storage() -> Option<Storage> {
    if is_embedded() { None } else { window().session_storage().ok()? }
}

fn point_at(wanted: Location) {
    if location() != wanted {
        let url = wanted.fragment.map_or_else(bare, |fragment| format!("#{fragment}"));
        // If the browser refuses, the next edit asks again.
        let _ = history().replace_state_with_url(&wanted.state.map_or(JsValue::NULL, JsValue::from), "", Some(&url));
    }
}

pub fn is_embedded() -> bool {
    let query = window().location().search().unwrap_throw();
    query.split(['?', '&']).any(|parameter| parameter.split('=').next() == Some(EMBED))
}

/// The permalink, or why there is none.
pub fn link_to(state: &State, address: Address) -> Result<String, String> {
    let here = bare();
    let page = before('?', &here);
    let base = match address {
        Address::Page => page.to_owned(),
        Address::Embed => format!("{page}?{EMBED}"),
    };
    link::address(&base, state).map_err(|error| format!("{error} Send the text as a file instead."))
}

/// Puts the permalink in the address bar and returns it, or says why there is none.
pub fn point_at_link(state: &State) -> Result<String, String> {
    let url = link_to(state, Address::Page)?;
    // Browsers allow only so many changes in a few seconds.
    set(&url).ok_or("The browser refused to change the address. Try again in a moment.")?;
    Ok(url)
}

/// Rewrites the address bar, within the current entry of the history.
fn set(url: &str) -> Option<()> {
    history().replace_state_with_url(&history().state().ok()?, "", Some(url)).ok()
}

/// The address without its fragment.
fn bare() -> String {
    let address = window().location().href().unwrap_throw();
    before('#', &address).to_owned()
}

fn before(separator: char, address: &str) -> &str {
    address.split_once(separator).map_or(address, |(start, _)| start)
}
