//! The Web Worker that owns the session. All compiler code in the site is linked here, and none into the page.

mod graph;
mod run;

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use stepdown_web::protocol::{self, Answer, BUILD, Query, Reply, Request};
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use crate::run::Run;

/// How long passes run before the worker reports progress and reads its messages.
const SLICE_MS: f64 = 50.0;
/// After a longer run, printing every stage would hold up the report, and drawing them all would hold up the page.
const QUICK_MS: f64 = 10.0;
/// Trial runs wait this long, so that the page gets its lines first, and typing on makes them needless.
const FIX_DELAY_MS: u32 = 150;
/// A check waits this long, so that the page gets its lines before the worker falls deaf.
const CHECK_DELAY_MS: u32 = 150;

#[derive(Default)]
struct State {
    run: Option<Run>,
    next_slice: Option<Timeout>,
}

fn main() {
    std::panic::set_hook(Box::new(|panic| post(&Reply::Panicked { message: panic.to_string() })));
    let state = Rc::default();
    EventListener::new(&scope(), "message", move |event| {
        let message: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
        if let Some(request) = protocol::decode(message.get(0)) {
            handle(&state, request, &message.get(1).unchecked_into());
        }
    })
    .forget();
    post(&Reply::Ready { build: BUILD.to_owned() });
}

fn handle(state: &Rc<RefCell<State>>, request: Request, source: &Uint8Array) {
    match request {
        Request::Run { run, job, likely } => {
            let start = js_sys::Date::now();
            post(&Reply::Started { run });
            // Free the old session first: a wasm memory never shrinks.
            state.take();
            let source = String::from_utf8(source.to_vec()).unwrap_or_default();
            state.borrow_mut().run = Some(Run::open(run, &job, &source));
            drop(source);
            run_slice(state, start, likely);
        }
        Request::Ask { id, query } => {
            let answer = state.borrow_mut().run.as_mut().and_then(|run| run.answer(query));
            post(&Reply::Answer { id, answer: answer.unwrap_or(Answer::Nothing) });
        }
    }
}

fn run_slice(state: &Rc<RefCell<State>>, start: f64, likely: Vec<Query>) {
    let State { run: Some(run), next_slice } = &mut *state.borrow_mut() else { return };
    let deadline = js_sys::Date::now() + SLICE_MS;
    let mut finished = false;
    while !finished && js_sys::Date::now() < deadline {
        finished = !run.step();
    }
    let was_quick = js_sys::Date::now() - start < QUICK_MS;
    post(&run.progress(finished, if was_quick { likely } else { Vec::new() }));
    let state = Rc::clone(state);
    *next_slice = Some(match finished {
        false => Timeout::new(0, move || run_slice(&state, start, Vec::new())),
        true if run.checking => {
            post(&run.checked());
            Timeout::new(CHECK_DELAY_MS, move || check_stage(&state))
        }
        true => Timeout::new(FIX_DELAY_MS, move || offer_fixes(&state)),
    });
}

fn check_stage(state: &Rc<RefCell<State>>) {
    let State { run: Some(run), next_slice, .. } = &mut *state.borrow_mut() else { return };
    run.step_check();
    let state = Rc::clone(state);
    *next_slice = Some(match run.checking {
        true => {
            post(&run.checked());
            Timeout::new(0, move || check_stage(&state))
        }
        false => Timeout::new(FIX_DELAY_MS, move || offer_fixes(&state)),
    });
}

fn offer_fixes(state: &RefCell<State>) {
    if let Some(run) = &mut state.borrow_mut().run
        && run.find_fixes()
    {
        post(&run.progress(true, Vec::new()));
    }
}

fn post(reply: &Reply) {
    // The page hears of a throw as the worker's `error` event.
    let bytes = protocol::encode(reply).unwrap_throw();
    scope().post_message_with_transfer(&bytes, &Array::of1(&bytes.buffer())).unwrap_throw();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
