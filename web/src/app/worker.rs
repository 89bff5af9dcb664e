//! The page's handle on its Web Worker. It feeds the [`Connection`] what happens and carries out its effects, and decides
//! nothing itself.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use futures_channel::oneshot;
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use stepdown_core::engine::request::Request;
use stepdown_web::connection::{Connection, Effect, Event, News};
use stepdown_web::protocol::{self, Job, Order, QueryId};
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, MessageEvent, Worker};
use yew::Callback;

#[wasm_bindgen]
extern "C" {
    /// From ts/start.ts. The first worker has been loading since the page was opened.
    #[wasm_bindgen(catch, js_name = stepdownWorker)]
    pub fn take_worker() -> Result<Worker, JsValue>;
    /// Fires the events that the first worker sent before anyone listened.
    #[wasm_bindgen(js_name = stepdownReplay)]
    pub fn replay(worker: &Worker);
}

#[derive(Clone)]
pub struct WorkerHandle(Rc<Shared>);

/// An effect can lead straight to the next event, so none of these stays borrowed across one.
#[derive(Default)]
struct Shared {
    connection: RefCell<Connection>,
    on_news: Callback<News>,
    worker: RefCell<Option<(Worker, [EventListener; 2])>>,
    deadline: Cell<Option<Timeout>>,
    askers: RefCell<BTreeMap<QueryId, oneshot::Sender<Option<Vec<u8>>>>>,
    last_query: Cell<QueryId>,
}

impl PartialEq for WorkerHandle {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl WorkerHandle {
    pub fn new(on_news: Callback<News>) -> Self {
        Self(Rc::new(Shared { on_news, ..Shared::default() }))
    }

    pub fn run(&self, job: Job, source: &str) {
        self.update_with(Event::Run(job), source);
    }

    pub fn supply(&self, source: &str) {
        self.update_with(Event::Supply, source);
    }

    pub fn stop(&self) {
        self.update(Event::Stop);
    }

    /// `None` if there is no worker, or it was replaced before it could answer.
    pub async fn answer<R: Request>(&self, request: R) -> Option<R::Answer> {
        let id = self.0.last_query.get().wrapping_add(1);
        self.0.last_query.set(id);
        let (asker, answer) = oneshot::channel();
        self.0.askers.borrow_mut().insert(id, asker);
        self.update(Event::Ask(id, request.into()));
        protocol::decode(&answer.await.ok()??)
    }

    /// For an event that starts no run.
    fn update(&self, event: Event) {
        self.update_with(event, "");
    }

    fn update_with(&self, event: Event, source: &str) {
        let effects = self.0.connection.borrow_mut().update(event);
        for effect in effects {
            match effect {
                Effect::Spawn => self.spawn(),
                Effect::Terminate => self.0.worker.take().into_iter().for_each(|(worker, _)| worker.terminate()),
                Effect::Post(order) => self.post(&order, source),
                Effect::SetDeadline(milliseconds) => {
                    let this = self.clone();
                    let timeout = |milliseconds| Timeout::new(milliseconds, move || this.update(Event::DeadlinePassed));
                    self.0.deadline.set(milliseconds.map(timeout));
                }
                // Whoever asked may have left the screen since.
                Effect::Answer(id, answer) => {
                    drop(self.0.askers.borrow_mut().remove(&id).map(|asker| asker.send(answer)))
                }
                Effect::Tell(news) => self.0.on_news.emit(news),
            }
        }
    }

    fn spawn(&self) {
        let Ok(worker) = take_worker() else { return self.update(Event::NotSpawned) };
        let listen = |kind: &'static str, read: fn(&web_sys::Event) -> Event| {
            let this = self.clone();
            EventListener::new(&worker, kind, move |event| this.update(read(event)))
        };
        self.0.worker.replace(Some((worker.clone(), [listen("message", read_message), listen("error", read_error)])));
        replay(&worker);
    }

    fn post(&self, order: &Order, source: &str) {
        if let Some((worker, _)) = &*self.0.worker.borrow() {
            post(worker, order, &Uint8Array::from(source.as_bytes()));
        }
    }
}

/// Hands `bytes` over without a copy. An order that cannot be sent goes unanswered, and its deadline deals with it.
pub fn post(worker: &Worker, order: &Order, bytes: &Uint8Array) {
    if let Some(order) = protocol::encode(order) {
        let message = Array::of2(&Uint8Array::from(order.as_slice()), bytes);
        let _ = worker.post_message_with_transfer(&message, &Array::of1(&bytes.buffer()));
    }
}

pub fn read_message(event: &web_sys::Event) -> Event {
    let bytes = event.unchecked_ref::<MessageEvent>().data().dyn_into::<Uint8Array>();
    bytes.ok().and_then(|bytes| protocol::decode(&bytes.to_vec())).map_or(Event::Unreadable, Event::Replied)
}

/// A script that cannot be fetched gives a plain event.
fn read_error(event: &web_sys::Event) -> Event {
    event.dyn_ref::<ErrorEvent>().map_or(Event::NotSpawned, |error| Event::Threw(error.message()))
}
