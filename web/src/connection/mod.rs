//! The page's connection to its worker, as a state machine.
//!
//! A busy worker cannot be interrupted, and one that the browser has killed sends nothing at all. So to cancel is to
//! replace the worker, and only a deadline finds a dead one.
//!
//! - There is at most one worker and one deadline. What a missed deadline means depends on the [`State`] alone.
//! - Only the latest run is heard of.
//! - Every question gets exactly one [`Effect::Answer`], an empty one if its worker goes first.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use stepdown_core::engine::check::CheckReport;
use stepdown_core::engine::report::Report;
use stepdown_core::engine::request::Query;

use crate::protocol::{BUILD, Job, Order, QueryId, Reply, RunId};

/// How long a worker may take to load.
const LOAD_MS: u32 = 120_000;
/// How long a new run waits for the worker to put down the old one, before it gets a new worker.
const TAKE_OVER_MS: u32 = 1_000;
/// How long a worker with nothing else to do may leave a question unanswered.
const ANSWER_MS: u32 = 20_000;

#[derive(Debug, Default, PartialEq)]
enum State {
    /// The next run starts a worker.
    #[default]
    NoWorker,
    /// The job waits for the worker to be ready, for [`LOAD_MS`].
    Loading(Job),
    /// The worker is ready, and the page has been told [`News::NeedsSource`].
    AwaitingSource(Job),
    /// The job went to a worker that had another. It is kept for a new worker, in case this one does not start it in
    /// [`TAKE_OVER_MS`].
    TakingOver(Job),
    /// The passes run, for as long as they take.
    Running,
    Idle,
    /// The passes have run, and a question is open, for [`ANSWER_MS`].
    Answering,
    /// A question for Reduce is open. A trial takes as long as a run, so no answer is overdue meanwhile.
    Reducing,
}

pub enum Event {
    /// Supersedes any earlier run.
    Run(Job),
    /// The page's response to [`News::NeedsSource`].
    Supply,
    Ask(QueryId, Query),
    Stop,
    Replied(Reply),
    /// The worker sent what is no [`Reply`] of this build.
    Unreadable,
    /// The worker threw an error with this message.
    Threw(String),
    /// The browser could not make the worker, or fetch its script.
    NotSpawned,
    DeadlinePassed,
}

#[derive(Debug)]
pub enum Effect {
    Spawn,
    Terminate,
    /// An [`Order::Run`] goes with the source. Only [`Event::Run`] and [`Event::Supply`] lead to one, so that no copy of
    /// the source, which can be very large, need be kept.
    Post(Order),
    /// In milliseconds from now, in place of any other. `None` is no deadline.
    SetDeadline(Option<u32>),
    Answer(QueryId, Option<Vec<u8>>),
    Tell(News),
}

/// What the page hears of its worker.
#[derive(Debug)]
pub enum News {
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

/// Why there is no worker.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    NotLoaded,
    OtherBuild,
    Crashed(String),
    Silent,
    Stopped,
}

#[derive(PartialEq)]
enum Question {
    Quick,
    Trials,
}

#[derive(Default)]
pub struct Connection {
    state: State,
    latest_run: RunId,
    open_questions: BTreeMap<QueryId, Question>,
}

impl Connection {
    /// The effects are to be carried out in order.
    pub fn update(&mut self, event: Event) -> Vec<Effect> {
        match event {
            Event::Run(job) => self.run(job),
            Event::Supply => match &self.state {
                State::AwaitingSource(job) => self.start_on_new_worker(job.clone()),
                _ => Vec::new(),
            },
            Event::Ask(id, query) => self.ask(id, query),
            Event::Stop => self.fail(Failure::Stopped),
            Event::Replied(reply) => self.hear(reply),
            Event::Unreadable => self.fail(Failure::OtherBuild),
            Event::Threw(_) if matches!(self.state, State::Loading(_)) => self.fail(Failure::NotLoaded),
            Event::Threw(message) => self.fail(Failure::Crashed(message)),
            Event::NotSpawned => self.fail(Failure::NotLoaded),
            Event::DeadlinePassed => self.miss_deadline(),
        }
    }

    fn run(&mut self, job: Job) -> Vec<Effect> {
        self.latest_run = self.latest_run.wrapping_add(1);
        match &mut self.state {
            State::NoWorker => self.spawn(job),
            State::Loading(waiting) => {
                *waiting = job;
                Vec::new()
            }
            State::AwaitingSource(_) => self.start_on_new_worker(job),
            State::TakingOver(_) | State::Running | State::Idle | State::Answering | State::Reducing => {
                self.state = State::TakingOver(job.clone());
                vec![Effect::Post(Order::Run { run: self.latest_run, job }), Effect::SetDeadline(Some(TAKE_OVER_MS))]
            }
        }
    }

    fn spawn(&mut self, job: Job) -> Vec<Effect> {
        self.state = State::Loading(job);
        // In this order, since the first worker may be ready already.
        vec![Effect::SetDeadline(Some(LOAD_MS)), Effect::Spawn]
    }

    fn start_on_new_worker(&mut self, job: Job) -> Vec<Effect> {
        self.state = State::Running;
        vec![Effect::Post(Order::Run { run: self.latest_run, job })]
    }

    fn ask(&mut self, id: QueryId, query: Query) -> Vec<Effect> {
        if matches!(self.state, State::NoWorker | State::Loading(_) | State::AwaitingSource(_)) {
            return vec![Effect::Answer(id, None)];
        }
        let question = if matches!(query, Query::Reduce(_)) { Question::Trials } else { Question::Quick };
        // Further questions must not put off the deadline of the first.
        let keeps_deadline = self.state == State::Answering && question == Question::Quick;
        self.open_questions.insert(id, question);
        let mut effects = vec![Effect::Post(Order::Ask { id, query })];
        if !keeps_deadline {
            effects.extend(self.renew_deadline());
        }
        effects
    }

    fn hear(&mut self, reply: Reply) -> Vec<Effect> {
        match reply {
            Reply::Ready { build } if build != BUILD => self.fail(Failure::OtherBuild),
            Reply::Ready { .. } => {
                let State::Loading(job) = &self.state else { return Vec::new() };
                self.state = State::AwaitingSource(job.clone());
                vec![Effect::SetDeadline(None), Effect::Tell(News::NeedsSource)]
            }
            // Files are converted by other workers.
            Reply::NotConverted(_) => Vec::new(),
            Reply::Panicked { message } => self.fail(Failure::Crashed(message)),
            Reply::Started { run }
            | Reply::Progress { run, .. }
            | Reply::Checked { run, .. }
            | Reply::Evaluating { run, .. }
                if run != self.latest_run =>
            {
                Vec::new()
            }
            Reply::Started { .. } => {
                self.state = State::Running;
                vec![Effect::SetDeadline(None)]
            }
            Reply::Progress { run, report, finished } => {
                if finished {
                    self.state = State::Idle;
                }
                self.after_sign_of_life(Effect::Tell(News::Progress { run, report, finished }))
            }
            Reply::Checked { report, .. } => self.after_sign_of_life(Effect::Tell(News::Checked(report))),
            Reply::Evaluating { steps, .. } => self.after_sign_of_life(Effect::Tell(News::Evaluating(steps))),
            Reply::Answer { id, answer } => {
                self.open_questions.remove(&id);
                self.after_sign_of_life(Effect::Answer(id, answer.map(|bytes| bytes.into_vec())))
            }
        }
    }

    /// The worker is alive, so the questions that wait for it get more time.
    fn after_sign_of_life(&mut self, effect: Effect) -> Vec<Effect> {
        self.renew_deadline().into_iter().chain([effect]).collect()
    }

    /// Once the passes have run, the open questions decide the state and its deadline.
    fn renew_deadline(&mut self) -> Option<Effect> {
        if !matches!(self.state, State::Idle | State::Answering | State::Reducing) {
            return None;
        }
        self.state = if self.open_questions.is_empty() {
            State::Idle
        } else if self.open_questions.values().any(|question| *question == Question::Trials) {
            State::Reducing
        } else {
            State::Answering
        };
        Some(Effect::SetDeadline((self.state == State::Answering).then_some(ANSWER_MS)))
    }

    fn miss_deadline(&mut self) -> Vec<Effect> {
        match &self.state {
            State::Loading(_) => self.fail(Failure::NotLoaded),
            State::Answering => self.fail(Failure::Silent),
            State::TakingOver(job) => {
                let job = job.clone();
                let mut effects = self.terminate();
                effects.extend(self.spawn(job));
                effects
            }
            State::NoWorker | State::AwaitingSource(_) | State::Running | State::Idle | State::Reducing => Vec::new(),
        }
    }

    fn fail(&mut self, failure: Failure) -> Vec<Effect> {
        // The failure first, so that whoever gets an empty answer knows why.
        let mut effects = vec![Effect::Tell(News::Failed(failure)), Effect::SetDeadline(None)];
        effects.extend(self.terminate());
        effects
    }

    fn terminate(&mut self) -> Vec<Effect> {
        self.state = State::NoWorker;
        let unanswered = std::mem::take(&mut self.open_questions).into_keys().map(|id| Effect::Answer(id, None));
        std::iter::once(Effect::Terminate).chain(unanswered).collect()
    }
}
