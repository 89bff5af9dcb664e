//! Has a binary file converted to text, by a worker of its own: the run's worker may be busy, or be replaced meanwhile.
//! Ending that worker also gives back the memory that the weights took.

use std::cell::Cell;
use std::rc::Rc;

use futures_channel::oneshot;
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::{ArrayBuffer, JsString, Uint8Array};
use stepdown_core::engine::bytes::{FileKind, HEAD_BYTES};
use stepdown_core::engine::limits;
use stepdown_web::connection::Event;
use stepdown_web::protocol::{BUILD, Order, Refusal, Reply};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, MessageEvent};

use crate::{browser, worker};

/// How long the worker may take to load and to convert. One that the browser has killed sends nothing.
const DEADLINE_MS: u32 = 120_000;

/// `None` for a file that is to be read as text, which also words why a module is too large or cannot be read.
pub async fn text_of(file: &File) -> Option<Result<JsString, Refusal>> {
    let head = bytes_of(&file.slice_with_f64_and_f64(0.0, HEAD_BYTES as f64).ok()?).await?;
    let bytes = match FileKind::of(&head.to_vec()) {
        FileKind::Foreign(_) => head,
        FileKind::Bytecode | FileKind::Flatbuffer if file.size() <= limits::SOURCE_BYTES as f64 => {
            bytes_of(file).await?
        }
        FileKind::Bytecode | FileKind::Flatbuffer | FileKind::Text => return None,
    };
    Some(convert(file.name(), bytes).await)
}

async fn bytes_of(blob: &Blob) -> Option<Uint8Array> {
    Some(Uint8Array::new(&JsFuture::from(blob.array_buffer()).await.ok()?))
}

async fn convert(name: String, bytes: Uint8Array) -> Result<JsString, Refusal> {
    const NOT_LOADED: &str = "the compiler did not load";
    let failed = {
        let name = name.clone();
        move |why: &str| Err(Refusal { message: format!("{name} could not be converted: {why}"), help: None })
    };
    let Ok(worker) = worker::take_worker() else { return failed(NOT_LOADED) };
    let (sender, outcome) = oneshot::channel();
    let sender = Rc::new(Cell::new(Some(sender)));
    let finish = move |outcome| drop(sender.take().map(|sender| sender.send(outcome)));
    let hear = {
        let (worker, finish, failed) = (worker.clone(), finish.clone(), failed.clone());
        move |event: &web_sys::Event| match event.unchecked_ref::<MessageEvent>().data().dyn_into::<ArrayBuffer>() {
            Ok(text) => finish(Ok(browser::decoded(&text))),
            Err(_) => match worker::read_message(event) {
                Event::Replied(Reply::Ready { build }) if build == BUILD => {
                    worker::post(&worker, &Order::Convert { name: name.clone() }, &bytes);
                }
                Event::Replied(Reply::NotConverted(refusal)) => finish(Err(refusal)),
                Event::Replied(Reply::Panicked { message }) => finish(failed(&message)),
                _ => finish(failed("the site has been updated, so reload the page")),
            },
        }
    };
    let give_up = |why: &'static str| {
        let (finish, failed) = (finish.clone(), failed.clone());
        move || finish(failed(why))
    };
    let on_error = give_up("the compiler did not load, or ran out of memory");
    let _listeners =
        [EventListener::new(&worker, "message", hear), EventListener::new(&worker, "error", move |_| on_error())];
    let _deadline = Timeout::new(DEADLINE_MS, give_up("the compiler did not answer"));
    worker::replay(&worker);
    let outcome = outcome.await;
    worker.terminate();
    outcome.unwrap_or_else(|_| failed(NOT_LOADED))
}
