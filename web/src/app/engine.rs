//! The page's handle on the worker. A busy worker cannot be interrupted, so cancelling means replacing it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use futures_channel::oneshot;
use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use stepdown_core::internal::Report;
use stepdown_core::internal::{CheckReport, Inspection, Probe};
use stepdown_web::protocol::{self, Answer, BUILD, Job, Query, QueryId, Reducing, Reply, Request, RunId};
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
    /// The latest request for lines of each stage since the last job was sent. The next run will bring the same again.
    on_screen: BTreeMap<usize, Query>,
    /// Answers that came with the latest run's report.
    foreseen: Vec<(Query, Answer)>,
}

/// A worker, and all that ends with it.
struct Connection {
    worker: Worker,
    phase: Phase,
    /// The latest run that it was sent.
    supplied: Option<RunId>,
    questions: BTreeMap<QueryId, oneshot::Sender<Answer>>,
    deadline: Option<Timeout>,
    _listeners: [EventListener; 2],
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Loading,
    Running,
    /// A trial takes as long as a run, so no answer is overdue meanwhile.
    Reducing,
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
        let (connection, run, job, last_query, on_screen, foreseen) = Default::default();
        Self(Rc::new(RefCell::new(Shared { on_event, connection, run, job, last_query, on_screen, foreseen })))
    }

    /// Supersedes any earlier run.
    pub fn run(&self, job: Job, source: &str) {
        let mut shared = self.0.borrow_mut();
        shared.run = shared.run.wrapping_add(1);
        shared.job = Some(job);
        shared.foreseen.clear();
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

    /// `None` if the worker has nothing to say, or was replaced before it could.
    pub async fn answer(&self, query: Query) -> Option<Answer> {
        if let Some(answer) = self.0.borrow_mut().foreseen_answer(&query) {
            return Some(answer);
        }
        self.ask(query)?.await.ok().filter(|answer| !matches!(answer, Answer::Nothing))
    }

    /// The whole of a stage, with its constants in full.
    pub async fn text(&self, stage: usize) -> Option<String> {
        let Answer::Text(text) = self.answer(Query::Text { stage }).await? else { return None };
        Some(text)
    }

    /// The tensor behind a line of a checked stage.
    pub async fn inspect(&self, probe: Probe) -> Option<Inspection> {
        let Answer::Tensor(inspection) = self.answer(Query::Tensor(probe)).await? else { return None };
        Some(inspection)
    }

    /// Makes some more trials of the reduction, or the first of a new one.
    pub async fn reduce(&self, afresh: bool) -> Option<Reducing> {
        let answer = self.ask(Query::Reduce { afresh })?;
        if let Some(connection) = self.0.borrow_mut().connection.as_mut().filter(|it| it.phase == Phase::Idle) {
            (connection.phase, connection.deadline) = (Phase::Reducing, None);
        }
        match answer.await {
            Ok(Answer::Reducing(reducing)) => Some(reducing),
            _ => None,
        }
    }

    fn ask(&self, query: Query) -> Option<oneshot::Receiver<Answer>> {
        let Shared { connection, last_query, .. } = &mut *self.0.borrow_mut();
        let connection = connection.as_mut().filter(|connection| connection.phase != Phase::Loading)?;
        *last_query = last_query.wrapping_add(1);
        let (sender, receiver) = oneshot::channel();
        connection.questions.insert(*last_query, sender);
        connection.send(&Request::Ask { id: *last_query, query }, "");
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
        let event = match protocol::decode(event.unchecked_ref::<MessageEvent>().data()) {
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
            Reply::Progress { run, report, finished, foreseen } => {
                shared.foreseen = foreseen;
                if finished {
                    connection.phase = Phase::Idle;
                    self.await_answers(connection);
                }
                return Some(Event::Progress { run, report, finished });
            }
            Reply::Answer { id, answer } => {
                if connection.phase == Phase::Reducing && matches!(answer, Answer::Reducing(_)) {
                    connection.phase = Phase::Idle;
                }
                // Whoever asked may have left the screen since.
                let _ = connection.questions.remove(&id)?.send(answer);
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
    fn foreseen_answer(&mut self, query: &Query) -> Option<Answer> {
        let Query::Lines { stage, .. } = query else { return None };
        self.on_screen.insert(*stage, query.clone());
        let position = self.foreseen.iter().position(|(asked, _)| asked == query)?;
        Some(self.foreseen.swap_remove(position).1)
    }

    fn send_job(&mut self, source: &str) {
        if let (Some(connection), Some(job)) = (&mut self.connection, &self.job)
            && connection.phase != Phase::Loading
            && connection.supplied.replace(self.run) != Some(self.run)
        {
            let likely = std::mem::take(&mut self.on_screen).into_values().collect();
            connection.send(&Request::Run { run: self.run, job: job.clone(), likely }, source);
        }
    }
}

impl Connection {
    /// A request that cannot be sent goes unanswered, and its deadline deals with it.
    fn send(&self, request: &Request, source: &str) {
        if let Some(request) = protocol::encode(request) {
            let source = Uint8Array::from(source.as_bytes());
            let handed_over = Array::of1(&source.buffer());
            let _ = self.worker.post_message_with_transfer(&Array::of2(&request, &source), &handed_over);
        }
    }
}
