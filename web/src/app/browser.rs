//! Small services of the browser.

use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use js_sys::{ArrayBuffer, JsString};
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Element, HtmlAnchorElement, Response, ScrollIntoViewOptions, ScrollLogicalPosition, Storage, Url};

use crate::address;

/// How long the browser has to start reading a download.
const DOWNLOAD_GRACE_MS: u32 = 60_000;

#[wasm_bindgen]
extern "C" {
    type TextDecoder;
    #[wasm_bindgen(constructor)]
    fn new() -> TextDecoder;
    #[wasm_bindgen(method)]
    fn decode(this: &TextDecoder, bytes: &ArrayBuffer) -> JsString;

    type TextEncoder;

    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;
    #[wasm_bindgen(method, js_name = encodeInto)]
    fn encode_into(this: &TextEncoder, text: &JsString, bytes: &mut [u8]) -> JsValue;
}

#[derive(Deserialize)]
struct Encoded {
    read: u32,
    written: usize,
}

/// For a text that may be very large. `String::from` copies ASCII a character at a time, which takes over ten times as long.
pub fn string_of(text: &JsString) -> String {
    let mut bytes = vec![0; text.length() as usize];
    let encoded = TextEncoder::new().encode_into(text, &mut bytes);
    let Encoded { read, written } = serde_wasm_bindgen::from_value(encoded).unwrap_throw();
    // Only ASCII has as many bytes as units, so the end of any other text has not fitted.
    let rest = String::from(text.slice(read, text.length()));
    bytes.truncate(written);
    bytes.reserve_exact(rest.len());
    bytes.extend(rest.as_bytes());
    String::from_utf8(bytes).unwrap_throw()
}

/// The text stays outside the wasm's memory, which never shrinks.
pub fn decoded(utf8: &ArrayBuffer) -> JsString {
    TextDecoder::new().decode(utf8)
}

/// `None` where the user has blocked it.
pub fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

pub async fn fetch_text(url: &str) -> Option<String> {
    let response: Response = JsFuture::from(window().fetch_with_str(url)).await.ok()?.unchecked_into();
    if !response.ok() {
        return None;
    }
    JsFuture::from(response.text().ok()?).await.ok()?.as_string()
}

pub fn download(file_name: &str, text: &str) -> Result<(), JsValue> {
    download_bytes(file_name, text.as_bytes())
}

pub fn download_bytes(file_name: &str, bytes: &[u8]) -> Result<(), JsValue> {
    let blob = Blob::new_with_u8_array_sequence(&js_sys::Array::of1(&js_sys::Uint8Array::from(bytes)))?;
    let url = Url::create_object_url_with_blob(&blob)?;
    let anchor: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(file_name);
    anchor.click();
    Timeout::new(DOWNLOAD_GRACE_MS, move || drop(Url::revoke_object_url(&url))).forget();
    Ok(())
}

/// Whether the user has dragged over some text, which then is no click on it.
pub fn has_selected_text() -> bool {
    window().get_selection().ok().flatten().is_some_and(|selection| !selection.is_collapsed())
}

/// Scrolls up or down as little as shows the element, and sideways to its `Start` or by the `Nearest` way.
///
/// The DOM's own method also scrolls the page that holds an embed, so there each box around the element is moved by hand.
pub fn bring_into_view(element: &Element, across: ScrollLogicalPosition) {
    if !address::is_embedded() {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        options.set_inline(across);
        #[expect(clippy::disallowed_methods, reason = "no other page holds this one")]
        element.scroll_into_view_with_scroll_into_view_options(&options);
        return;
    }
    // Given how far the element's two edges lie past the box's. It is zero if either of them spans the other.
    let nearest = |start: f64, end: f64| start.min(end).max(0.0) + start.max(end).min(0.0);
    for scroller in std::iter::successors(element.parent_element(), |inner| inner.parent_element()) {
        let (inner, outer) = (element.get_bounding_client_rect(), scroller.get_bounding_client_rect());
        let left = inner.left() - outer.left();
        let x =
            if across == ScrollLogicalPosition::Start { left } else { nearest(left, inner.right() - outer.right()) };
        scroller.scroll_by_with_x_and_y(x, nearest(inner.top() - outer.top(), inner.bottom() - outer.bottom()));
    }
}
