//! The Web Worker that owns the engine. All compiler code in the site is linked here, and none into the page.
//!
//! A worker reads its messages only between tasks. So a run goes in slices, each of which schedules the next: the
//! passes, then the stages of Check, then the search for fixes. A new run drops the old one with its next slice.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::{Array, Date, Uint8Array};
use stepdown_core::engine::{Engine, Host, bytes};
use stepdown_web::protocol::{self, AsBytes, BUILD, Job, Order, Refusal, Reply, RunId};
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

/// How long passes run before the worker reports progress and reads its messages.
const SLICE_MS: f64 = 50.0;
/// Check and the trial runs for fixes wait this long, so that the page gets its lines first, and typing on spares them.
const TOOL_DELAY_MS: u32 = 150;
/// How often a long evaluation tells the page of its progress.
const HEARTBEAT_MS: f64 = 150.0;

struct Run {
    id: RunId,
    engine: Engine,
    next_slice: Option<Timeout>,
}

type Latest = Rc<RefCell<Option<Run>>>;

#[derive(Clone, Copy)]
enum Slice {
    Passes,
    Check,
    Fixes,
}

fn main() {
    std::panic::set_hook(Box::new(|panic| post(&Reply::Panicked { message: panic.to_string() })));
    let latest = Latest::default();
    EventListener::new(&scope(), "message", move |event| {
        let message: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
        let [order, source] = [0, 1].map(|index| message.get(index).unchecked_into::<Uint8Array>());
        // The page hears of a throw as the worker's `error` event.
        match protocol::decode(&order.to_vec()).unwrap_throw() {
            Order::Run { run, job } => start(&latest, run, &job, &source),
            Order::Convert { name } => convert(&name, &source),
            Order::Ask { id, query } => {
                let answer = latest.borrow_mut().as_mut().and_then(|run| query.answer(&mut run.engine, AsBytes));
                post(&Reply::Answer { id, answer: answer.map(Into::into) });
            }
        }
    })
    .forget();
    post(&Reply::Ready { build: BUILD.to_owned() });
}

fn convert(name: &str, file: &Uint8Array) {
    match bytes::converted(name, file.to_vec()) {
        Ok(text) => {
            // A string would be copied twice on its way, and a buffer is handed over.
            let buffer = Uint8Array::from(text.as_bytes()).buffer();
            scope().post_message_with_transfer(&buffer, &Array::of1(&buffer)).unwrap_throw();
        }
        Err(reason) => {
            let help = reason.advice().iter().find_map(|advice| advice.words()).map(String::from);
            post(&Reply::NotConverted(Refusal { message: reason.message().to_owned(), help }));
        }
    }
}

fn start(latest: &Latest, id: RunId, job: &Job, source: &Uint8Array) {
    post(&Reply::Started { run: id });
    // Free the old stages first: a wasm memory never shrinks.
    let earlier_pin = latest.take().and_then(|run| run.engine.into_pin()).filter(|_| job.pinned.is_some());
    let source = String::from_utf8(source.to_vec()).unwrap_throw();
    let mut engine = Engine::open(source, &job.pipeline, job.as_mlir_22).hosted_by(Heartbeat { run: id, last: 0.0 });
    if let Some(file) = &job.against {
        engine = engine.against(&file.name, &file.source);
    }
    if let Some(pinned) = &job.pinned {
        engine = engine.pinning(pinned, earlier_pin);
    }
    job.check.iter().for_each(|inputs| engine.start_check(inputs));
    latest.replace(Some(Run { id, engine, next_slice: None }));
    work(latest, Slice::Passes);
}

fn work(latest: &Latest, slice: Slice) {
    let Some(run) = &mut *latest.borrow_mut() else { return };
    let latest = Rc::clone(latest);
    run.next_slice = run.take(slice).map(|(next, delay)| Timeout::new(delay, move || work(&latest, next)));
}

impl Run {
    /// Does one slice, and gives the next with the milliseconds to wait before it.
    fn take(&mut self, slice: Slice) -> Option<(Slice, u32)> {
        match slice {
            Slice::Passes => {
                let (deadline, mut finished) = (Date::now() + SLICE_MS, false);
                while !finished && Date::now() < deadline {
                    finished = !self.engine.step();
                }
                self.post_report(finished);
                Some(match finished {
                    false => (Slice::Passes, 0),
                    true if self.post_check() => (Slice::Check, TOOL_DELAY_MS),
                    true => (Slice::Fixes, TOOL_DELAY_MS),
                })
            }
            Slice::Check if self.engine.step_check() => self.post_check().then_some((Slice::Check, 0)),
            Slice::Check => Some((Slice::Fixes, TOOL_DELAY_MS)),
            Slice::Fixes => {
                if self.engine.find_fixes() {
                    self.post_report(true);
                }
                None
            }
        }
    }

    fn post_report(&self, finished: bool) {
        post(&Reply::Progress { run: self.id, report: self.engine.report(), finished });
    }

    /// Says whether the run has a check.
    fn post_check(&self) -> bool {
        self.engine.check_report().map(|report| post(&Reply::Checked { run: self.id, report })).is_some()
    }
}

struct Heartbeat {
    run: RunId,
    last: f64,
}

impl Host for Heartbeat {
    fn milliseconds(&self) -> f64 {
        Date::now()
    }

    fn evaluating(&mut self, steps: u64) {
        if Date::now() - self.last >= HEARTBEAT_MS {
            self.last = Date::now();
            post(&Reply::Evaluating { run: self.run, steps });
        }
    }
}

fn post(reply: &Reply) {
    let bytes = Uint8Array::from(protocol::encode(reply).unwrap_throw().as_slice());
    scope().post_message_with_transfer(&bytes, &Array::of1(&bytes.buffer())).unwrap_throw();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
