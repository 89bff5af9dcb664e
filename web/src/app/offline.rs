//! Starts the service worker, which keeps the site for use offline.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use stepdown_web::page::Action;
use stepdown_web::page::notice::Notice;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::Callback;

use crate::address;

/// Lets the first result be drawn before the rest of the site is fetched.
const SETTLE_MS: u32 = 500;

/// For the end of the first run. The reader of a blog has not asked for the whole site, so an embed keeps nothing.
pub fn start(act: Callback<Action>) {
    if !address::is_embedded() {
        Timeout::new(SETTLE_MS, move || spawn_local(register(act))).forget();
    }
}

async fn register(act: Callback<Action>) {
    let workers = window().navigator().service_worker();
    // As over plain HTTP from another machine.
    if workers.is_undefined() {
        return;
    }
    if let Some(controller) = workers.controller() {
        let _ = controller.post_message(&JsValue::NULL);
        let ready = "A new version of Stepdown is ready. You get it the next time you open or reload the page.";
        EventListener::once(&workers, "controllerchange", move |_| {
            act.emit(Action::Notify(Notice::Done(ready.into())))
        })
        .forget();
    }
    // Without it the page still works, online.
    let _ = JsFuture::from(workers.register("service-worker.js")).await;
}
