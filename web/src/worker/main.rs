//! The Web Worker that owns the session. All compiler code in the site is linked here, and none into the page.

mod graph;
mod run;

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use stepdown_web::protocol::{Answer, BUILD, Reply, Request};
use wasm_bindgen::JsCast;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use crate::run::Run;

/// How long passes run before the worker reports progress and reads its messages.
const SLICE_MS: f64 = 50.0;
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
        if let Ok(request) = serde_wasm_bindgen::from_value(event.unchecked_ref::<MessageEvent>().data()) {
            handle(&state, request);
        }
    })
    .forget();
    post(&Reply::Ready { build: BUILD.to_owned() });
}

fn handle(state: &Rc<RefCell<State>>, request: Request) {
    match request {
        Request::Run { run, job, source } => {
            post(&Reply::Started { run });
            // Free the old session first: a wasm memory never shrinks.
            state.take();
            let source = String::from_utf8(source.to_vec()).unwrap_or_default();
            state.borrow_mut().run = Some(Run::open(run, &job, &source));
            drop(source);
            run_slice(state);
        }
        Request::Ask { id, query } => {
            let answer = state.borrow_mut().run.as_mut().and_then(|run| run.answer(query));
            post(&Reply::Answer { id, answer: answer.unwrap_or(Answer::Nothing) });
        }
    }
}

fn run_slice(state: &Rc<RefCell<State>>) {
    let State { run: Some(run), next_slice } = &mut *state.borrow_mut() else { return };
    let deadline = js_sys::Date::now() + SLICE_MS;
    let mut finished = false;
    while !finished && js_sys::Date::now() < deadline {
        finished = !run.step();
    }
    post(&run.progress(finished));
    let state = Rc::clone(state);
    *next_slice = Some(match finished {
        false => Timeout::new(0, move || run_slice(&state)),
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
        post(&run.progress(true));
    }
}

fn post(reply: &Reply) {
    let posted = serde_wasm_bindgen::to_value(reply).map_err(Into::into).and_then(|value| scope().post_message(&value));
    if let Err(error) = posted {
        // The page hears of it as the worker's `error` event.
        wasm_bindgen::throw_val(error);
    }
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
