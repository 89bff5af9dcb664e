//! The browser's storage as the document sees it: the Rust side of ts/store/. An embed's store holds and keeps nothing.

use js_sys::{Date, Math};
use stepdown_core::engine::link::State;
use stepdown_web::document::{Entry, History, Storage, with_second_source};
use stepdown_web::page::recent::News;
use wasm_bindgen::prelude::*;
use yew::Callback;

use crate::{address, browser};

/// Where release 0.1.0 keeps the draft.
const RELEASED_DRAFT_KEY: &str = "stepdown.draft.v1";

/// The page's state, as it is in a browser.
pub type Page = stepdown_web::page::Page<Store>;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    type Script;

    #[wasm_bindgen(thread_local_v2, js_name = stepdownStore)]
    static SCRIPT: Script;

    #[wasm_bindgen(method)]
    fn listen(this: &Script, on_news: JsValue);
    #[wasm_bindgen(method, getter)]
    fn tab(this: &Script) -> Option<String>;
    #[wasm_bindgen(method)]
    async fn entries(this: &Script) -> JsValue;
    #[wasm_bindgen(method)]
    async fn source(this: &Script, id: &str) -> JsValue;
    #[wasm_bindgen(method, js_name = isStored)]
    async fn is_stored(this: &Script, id: &str) -> JsValue;
    #[wasm_bindgen(method)]
    fn write(this: &Script, entry: &str, source: Option<&str>, surplus: Vec<String>);
    #[wasm_bindgen(method)]
    fn delete(this: &Script, ids: Vec<String>);
}

#[derive(Clone)]
pub struct Store {
    script: Script,
    tab: String,
}

impl Store {
    pub fn new(listener: Callback<News>) -> Self {
        let script = SCRIPT.with(Script::clone);
        let on_news = Closure::<dyn Fn(String)>::new(move |json: String| {
            // A tab of a later release may send what this one cannot read.
            if let Ok(news) = serde_json::from_str(&json) {
                listener.emit(news);
            }
        });
        script.listen(on_news.into_js_value());
        Self { tab: script.tab().unwrap_or_else(random_id), script }
    }

    /// Entries that cannot be read are left out, and so are never deleted.
    pub async fn history(&self) -> History {
        let entries = js_sys::Array::from(&self.script.entries().await);
        History::new(entries.iter().filter_map(|json| serde_json::from_str(&json.as_string()?).ok()).collect())
    }

    pub async fn restore(&self, entry: &Entry) -> Option<State> {
        let state = entry.restore(browser::string_of(self.script.source(&entry.source).await.dyn_ref()?))?;
        let Some(second) = &entry.second_source else { return Some(state) };
        Some(with_second_source(state, self.script.source(second).await.dyn_ref().map(browser::string_of)))
    }

    /// The old key goes only once its text is in the database as entry `id`, and only if nothing has written to it since.
    pub async fn remove_released_draft(&self, id: &str, json: String) {
        if self.script.is_stored(id).await.is_truthy() && released_draft() == Some(json) {
            let _ = browser::storage().map(|storage| storage.remove_item(RELEASED_DRAFT_KEY));
        }
    }
}

pub fn released_draft() -> Option<String> {
    browser::storage().filter(|_| !address::is_embedded())?.get_item(RELEASED_DRAFT_KEY).ok()?
}

impl Storage for Store {
    fn tab(&self) -> String {
        self.tab.clone()
    }

    fn now(&self) -> u64 {
        Date::now() as u64
    }

    fn new_id(&self) -> String {
        random_id()
    }

    fn write(&self, entry: &Entry, source: Option<&str>, surplus: Vec<String>) {
        // An entry has only what JSON can hold.
        self.script.write(&serde_json::to_string(entry).unwrap_throw(), source, surplus);
    }

    fn delete(&self, ids: Vec<String>) {
        self.script.delete(ids);
    }
}

fn random_id() -> String {
    format!("{:x}-{:x}", Date::now() as u64, Math::random().to_bits())
}
