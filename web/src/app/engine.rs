//! The page's handle on the worker. A busy worker cannot be interrupted, so cancelling means replacing it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use futures_channel::oneshot;
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use stepdown_core::engine::check::CheckReport;
use stepdown_core::engine::report::Report;
use stepdown_core::engine::request::{Query, Request};
use stepdown_web::protocol::{self, BUILD, Job, Order, QueryId, Reply, RunId};
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, MessageEvent, Worker};
use yew::Callback;

/// How long a worker may take to load.
const LOAD_MS: u32 = 120_000;
/// How long a new run waits for the worker to put down the old one, before it gets a new worker.
const TAKE_OVER_MS: u32 = 1_000;
/// How long a worker with nothing else to do may leave a question unanswered.
const ANSWER_MS: u32 = 20_000;

#[wasm_bindgen]
extern "C" {
    /// From ts/start.ts. The first worker has been loading since the page was opened.
    #[wasm_bindgen(catch, js_name = stepdownWorker)]
    fn take_worker() -> Result<Worker, JsValue>;
    /// Fires the events that the first worker sent before anyone listened.
    #[wasm_bindgen(js_name = stepdownReplay)]
    fn replay(worker: &Worker);
}

pub enum Event {
    /// A new worker waits for [`Engine::supply`]. The engine keeps no copy of the source, which can be very large.
    NeedsSource,
    Progress {
        run: RunId,
        report: Report,
        finished: bool,
    },
    Checked(CheckReport),
    /// The steps of the evaluation that is under way.
    Evaluating(u64),
    Failed(Failure),
}

/// Why there is no worker. The next run starts another.
#[derive(Clone, PartialEq)]
pub enum Failure {
    NotLoaded,
    OtherBuild,
    Crashed(String),
    Silent,
    Stopped,
}

#[derive(Clone)]
pub struct Engine(Rc<RefCell<Shared>>);

struct Shared {
    on_event: Callback<Event>,
    connection: Option<Connection>,
    run: RunId,
    /// The latest job, until a worker has started it.
    job: Option<Job>,
    last_query: QueryId,
}

/// A worker, and all that ends with it.
struct Connection {
    worker: Worker,
    phase: Phase,
    /// The latest run that it was sent.
    supplied: Option<RunId>,
    questions: BTreeMap<QueryId, oneshot::Sender<Vec<u8>>>,
    deadline: Option<Timeout>,
    _listeners: [EventListener; 2],
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Loading,
    Running,
    /// A trial takes as long as a run, so no answer is overdue meanwhile.
    Reducing(QueryId),
    Idle,
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

impl PartialEq for Engine {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Engine {
    pub fn new(on_event: Callback<Event>) -> Self {
        let (connection, run, job, last_query) = Default::default();
        Self(Rc::new(RefCell::new(Shared { on_event, connection, run, job, last_query })))
    }

    /// Supersedes any earlier run.
    pub fn run(&self, job: Job, source: &str) {
        let mut shared = self.0.borrow_mut();
        shared.run = shared.run.wrapping_add(1);
        shared.job = Some(job);
        shared.send_job(source);
        match &mut shared.connection {
            Some(connection) if connection.phase == Phase::Loading => {}
            Some(connection) => {
                connection.phase = Phase::Running;
                connection.deadline = Some(self.after(TAKE_OVER_MS, Self::connect));
            }
            None => {
                drop(shared);
                self.connect();
                // If the first worker is ready, it can run while the page is drawn for the first time.
                self.supply(source);
            }
        }
    }

    pub fn supply(&self, source: &str) {
        self.0.borrow_mut().send_job(source);
    }

    pub fn stop(&self) {
        self.fail(Failure::Stopped);
    }

    /// `None` if there is no worker, or it was replaced before it could answer.
    pub async fn answer<R: Request>(&self, request: R) -> Option<R::Answer> {
        protocol::decode(&self.ask(request.into())?.await.ok()?)
    }

    fn ask(&self, query: Query) -> Option<oneshot::Receiver<Vec<u8>>> {
        let Shared { connection, last_query, .. } = &mut *self.0.borrow_mut();
        let connection = connection.as_mut().filter(|connection| connection.phase != Phase::Loading)?;
        *last_query = last_query.wrapping_add(1);
        let (sender, receiver) = oneshot::channel();
        connection.questions.insert(*last_query, sender);
        if matches!(query, Query::Reduce(_)) && connection.phase == Phase::Idle {
            (connection.phase, connection.deadline) = (Phase::Reducing(*last_query), None);
        }
        connection.send(&Order::Ask { id: *last_query, query }, "");
        if connection.deadline.is_none() {
            self.await_answers(connection);
        }
        Some(receiver)
    }

    /// Starts a worker, in place of any other.
    fn connect(&self) {
        let Ok(worker) = take_worker() else {
            return self.fail(Failure::NotLoaded);
        };
        let listeners =
            [self.listen(&worker, "message", Self::on_message), self.listen(&worker, "error", Self::on_error)];
        self.0.borrow_mut().connection = Some(Connection {
            worker: worker.clone(),
            phase: Phase::Loading,
            supplied: None,
            questions: BTreeMap::new(),
            deadline: Some(self.after(LOAD_MS, |engine| engine.fail(Failure::NotLoaded))),
            _listeners: listeners,
        });
        replay(&worker);
    }

    fn on_message(&self, event: &web_sys::Event) {
        let bytes = event.unchecked_ref::<MessageEvent>().data().dyn_into::<Uint8Array>();
        let event = match bytes.ok().and_then(|bytes| protocol::decode(&bytes.to_vec())) {
            Some(reply) => self.receive(reply),
            None => Some(Event::Failed(Failure::OtherBuild)),
        };
        match event {
            Some(Event::Failed(failure)) => self.fail(failure),
            Some(progress) => self.emit(progress),
            None => {}
        }
    }

    fn receive(&self, reply: Reply) -> Option<Event> {
        let shared = &mut *self.0.borrow_mut();
        let connection = shared.connection.as_mut()?;
        match reply {
            Reply::Ready { build } if build != BUILD => return Some(Event::Failed(Failure::OtherBuild)),
            Reply::Panicked { message } => return Some(Event::Failed(Failure::Crashed(message))),
            Reply::Ready { .. } => {
                (connection.phase, connection.deadline) = (Phase::Running, None);
                return Some(Event::NeedsSource);
            }
            Reply::Started { run } | Reply::Progress { run, .. } if run != shared.run => {}
            Reply::Checked { run, .. } | Reply::Evaluating { run, .. } if run != shared.run => {}
            Reply::Checked { report, .. } => return Some(Event::Checked(report)),
            Reply::Evaluating { steps, .. } => {
                // The worker is alive, so the questions that wait for it get more time.
                self.await_answers(connection);
                return Some(Event::Evaluating(steps));
            }
            Reply::Started { .. } => (shared.job, connection.deadline) = (None, None),
            Reply::Progress { run, report, finished } => {
                if finished {
                    connection.phase = Phase::Idle;
                    self.await_answers(connection);
                }
                return Some(Event::Progress { run, report, finished });
            }
            Reply::Answer { id, answer } => {
                if connection.phase == Phase::Reducing(id) {
                    connection.phase = Phase::Idle;
                }
                // Whoever asked may have left the screen since.
                let _ =
                    connection.questions.remove(&id).zip(answer).map(|(asker, answer)| asker.send(answer.into_vec()));
                self.await_answers(connection);
            }
        }
        None
    }

    /// A worker that the browser has killed sends nothing at all, so only a deadline finds it out.
    fn await_answers(&self, connection: &mut Connection) {
        if connection.phase == Phase::Idle {
            let waiting = !connection.questions.is_empty();
            connection.deadline = waiting.then(|| self.after(ANSWER_MS, |engine| engine.fail(Failure::Silent)));
        }
    }

    fn on_error(&self, event: &web_sys::Event) {
        let loading = self.0.borrow().connection.as_ref().is_some_and(|connection| connection.phase == Phase::Loading);
        match event.dyn_ref::<ErrorEvent>() {
            Some(error) if !loading => self.fail(Failure::Crashed(error.message())),
            _ => self.fail(Failure::NotLoaded),
        }
    }

    fn fail(&self, failure: Failure) {
        self.0.borrow_mut().connection = None;
        self.emit(Event::Failed(failure));
    }

    /// The page may call the engine as it handles the event, so nothing stays borrowed.
    fn emit(&self, event: Event) {
        let on_event = self.0.borrow().on_event.clone();
        on_event.emit(event);
    }

    fn listen(&self, worker: &Worker, kind: &'static str, handle: fn(&Self, &web_sys::Event)) -> EventListener {
        let shared = Rc::downgrade(&self.0);
        EventListener::new(worker, kind, move |event| Self::with(&shared, |engine| handle(engine, event)))
    }

    fn after(&self, milliseconds: u32, act: fn(&Self)) -> Timeout {
        let shared = Rc::downgrade(&self.0);
        Timeout::new(milliseconds, move || Self::with(&shared, act))
    }

    fn with(shared: &Weak<RefCell<Shared>>, act: impl FnOnce(&Self)) {
        if let Some(shared) = shared.upgrade() {
            act(&Self(shared));
        }
    }
}

impl Shared {
    fn send_job(&mut self, source: &str) {
        if let (Some(connection), Some(job)) = (&mut self.connection, &self.job)
            && connection.phase != Phase::Loading
            && connection.supplied.replace(self.run) != Some(self.run)
        {
            connection.send(&Order::Run { run: self.run, job: job.clone() }, source);
        }
    }
}

impl Connection {
    /// An order that cannot be sent goes unanswered, and its deadline deals with it.
    fn send(&self, order: &Order, source: &str) {
        if let Some(order) = protocol::encode(order) {
            let [order, source] = [&order, source.as_bytes()].map(Uint8Array::from);
            let handed_over = Array::of1(&source.buffer());
            let _ = self.worker.post_message_with_transfer(&Array::of2(&order, &source), &handed_over);
        }
    }
}
