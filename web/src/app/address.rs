//! The page's addresses: permalinks, embeds, lessons and the op reference.

use gloo::utils::{history, window};
use stepdown_core::internal::permalink::{self, LinkError, State};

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
pub fn fragment() -> Option<String> {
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
    fragment().filter(|_| lesson().is_none() && reference().is_none()).map(|fragment| permalink::decode(&fragment))
}

pub fn point_at_lesson(name: &str) {
    set(&format!("#{LESSON}{name}"));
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
    let fragment = permalink::encode(state).map_err(|error| error.to_string())?;
    let here = bare();
    let page = here.split('?').next().unwrap_or_default();
    let url = match address {
        Address::Page => format!("{page}#{fragment}"),
        Address::Embed => format!("{page}?{EMBED}#{fragment}"),
    };
    if url.len() > URL_BYTES { Err(too_long(&url)) } else { Ok(url) }
}

pub fn too_long(url: &str) -> String {
    format!("The link would be {} KiB long, which is more than browsers open.", url.len() >> 10)
}

/// Rewrites the address bar, within the current entry of the history.
pub fn set(url: &str) -> Option<()> {
    history().replace_state_with_url(&history().state().ok()?, "", Some(url)).ok()
}

/// The address without its fragment.
pub fn bare() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split('#').next().unwrap_or_default().to_owned()
}
