//! Small services of the browser.

use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlAnchorElement, Response, Storage, Url};

/// How long the browser has to start reading a download.
const DOWNLOAD_GRACE_MS: u32 = 60_000;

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

/// False if the browser refused. It gives no clipboard to pages served over plain HTTP from another machine.
pub async fn copy(text: &str) -> bool {
    window().is_secure_context() && JsFuture::from(window().navigator().clipboard().write_text(text)).await.is_ok()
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
