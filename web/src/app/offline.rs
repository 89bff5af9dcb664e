//! Starts the service worker, which keeps the site for use offline.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use stepdown_web::page::Action;
use stepdown_web::page::notice::Notice;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::ServiceWorkerContainer;
use yew::Callback;

use crate::address;

/// Lets the first result be drawn before the rest of the site is fetched.
const SETTLE_MS: u32 = 500;

/// For the page's start: the browser looks for a new version as it opens the page, and may have it before the first run ends.
pub fn announce_updates(act: Callback<Action>) {
    let Some(workers) = workers() else { return };
    // The first worker of a first visit is of this page's own version.
    let mut had_worker = workers.controller().is_some();
    let ready = "A new version of Stepdown is ready. You get it the next time you open or reload the page.";
    EventListener::new(&workers, "controllerchange", move |_| {
        if std::mem::replace(&mut had_worker, true) {
            act.emit(Action::Notify(Notice::Done(ready.into())));
        }
    })
    .forget();
}

/// For the end of the first run.
pub fn keep_site() {
    if let Some(workers) = workers() {
        Timeout::new(SETTLE_MS, move || spawn_local(register(workers))).forget();
    }
}

async fn register(workers: ServiceWorkerContainer) {
    if let Some(controller) = workers.controller() {
        let _ = controller.post_message(&JsValue::NULL);
    }
    // Without it the page still works, online.
    let _ = JsFuture::from(workers.register("service-worker.js")).await;
}

/// `None` over plain HTTP from another machine, and in an embed: the reader of a blog has not asked for the whole site.
fn workers() -> Option<ServiceWorkerContainer> {
    // Where storage is blocked, merely asking may throw.
    let workers = js_sys::Reflect::get(&window().navigator(), &"serviceWorker".into()).ok()?;
    (!address::is_embedded() && !workers.is_undefined()).then(|| workers.unchecked_into())
}
