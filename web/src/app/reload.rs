//! Takes the view through a reload: the arrangement, the selected stage and op, and the switches.
//!
//! A text is stored with its view only when it is edited: looking at a link must not make it the draft, nor look like an edit
//! to another tab. So the tab notes its view as it is hidden, with the address that it goes with.

use std::hash::{DefaultHasher, Hash, Hasher};

use gloo::events::EventListener;
use gloo::utils::{document, window};
use stepdown_core::engine::link::View;
use wasm_bindgen::prelude::*;
use web_sys::Storage;

use crate::address;

const KEY: &str = "stepdown.view";

#[wasm_bindgen]
extern "C" {
    type Timing;
    #[wasm_bindgen(js_namespace = performance, js_name = getEntriesByType)]
    fn timings(kind: &str) -> Vec<Timing>;
    #[wasm_bindgen(method, getter, js_name = type)]
    fn kind(this: &Timing) -> String;
}

/// `current` gives the view, unless the text on screen is not yet that of the address.
pub fn note_on_leaving(current: impl Fn() -> Option<View> + Clone + 'static) {
    let note = move |_: &web_sys::Event| {
        let json = current().and_then(|view| serde_json::to_string(&view).ok());
        // Without room for it, the view is the one that the text was stored with.
        let _ = storage().map(|storage| match json {
            Some(json) => storage.set_item(KEY, &(place() + &json)),
            None => storage.remove_item(KEY),
        });
    };
    EventListener::new(&window(), "pagehide", note.clone()).forget();
    // A browser may discard a hidden tab without a word.
    EventListener::new(&document(), "visibilitychange", note).forget();
}

/// The view that this tab last had at this address. A link that is followed anew shows the sender's.
pub fn noted_view() -> Option<View> {
    let is_followed = timings("navigation").first().is_some_and(|timing| timing.kind() == "navigate");
    if is_followed && address::location().fragment.is_some() {
        return None;
    }
    serde_json::from_str(storage()?.get_item(KEY).ok()??.strip_prefix(&place())?).ok()
}

fn place() -> String {
    let (location, mut hasher) = (address::location(), DefaultHasher::new());
    (location.fragment, location.state).hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

fn storage() -> Option<Storage> {
    window().session_storage().ok().filter(|_| !address::is_embedded())?
}
