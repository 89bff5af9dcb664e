//! The browser's storage as the document sees it: the Rust side of ts/store/. An embed's store holds and keeps nothing.

use js_sys::{Date, Math};
use serde::Deserialize;
use stepdown_core::engine::link::State;
use stepdown_web::document::{Entry, History, Storage};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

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

/// The same as `News` in ts/store/store.ts.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum News {
    /// The entries that would not all outlast the page, by id.
    Unsaved(Vec<(String, Safety)>),
    /// Another tab has stored this.
    Stored(Box<Entry>),
    /// Another tab has deleted these entries.
    Deleted(Vec<String>),
    /// An entry could not be written, since this source is gone.
    SourceGone(String),
    /// A page was left before its large text was stored.
    Interrupted,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Safety {
    Saved,
    Saving,
    Failed,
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
                let listener = listener.clone();
                spawn_local(async move { listener.emit(news) });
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
        entry.restore(self.script.source(&entry.source).await.as_string()?)
    }

    /// Whether an entry is in the database, once the writes so far have ended.
    pub async fn is_stored(&self, id: &str) -> bool {
        self.script.is_stored(id).await.is_truthy()
    }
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
