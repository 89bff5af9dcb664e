//! The run that follows each edit: when it starts, and when its results take the place of those on screen.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use stepdown_core::engine::check::Inputs;
use stepdown_web::protocol::Job;

use super::stages::Stages;
use super::{Action, Page};
use crate::engine::{self, Failure};

/// An edit that comes during a run waits for this pause in typing. Any other runs at once, if the source is small.
const TYPING_PAUSE_MS: u32 = 40;
/// A large source is slow to hand over and to read, so the pause is a millisecond longer for each this many bytes.
const BYTES_PER_PAUSE_MS: usize = 150_000;
/// For this long into a run, only its end replaces the results on screen. Showing each step would empty and refill the
/// later columns at every keystroke, and keep the worker printing when it could be running.
const HOLD_MS: u32 = 400;
/// Most runs are over sooner, and then the page neither fades nor spins.
const SLOW_MS: u32 = 300;

#[derive(Clone, PartialEq)]
pub enum Activity {
    Running,
    Finished,
    Failed(Failure),
}

#[derive(Default)]
pub struct Pace {
    has_finished_once: bool,
    next_run: Option<Timeout>,
    hold: Option<Hold>,
    /// See [`SLOW_MS`].
    until_slow: Option<Timeout>,
}

/// See [`HOLD_MS`].
struct Hold {
    progress: Option<Stages>,
    _end: Timeout,
}

impl Page {
    pub(super) fn run_soon(&mut self) {
        let bytes = self.document.state.source.len();
        if self.activity != Activity::Running && bytes < BYTES_PER_PAUSE_MS {
            return self.run();
        }
        self.start_waiting();
        self.reduce.under_way = false;
        self.pace.hold = None;
        self.pace.next_run = Some(self.after(TYPING_PAUSE_MS + (bytes / BYTES_PER_PAUSE_MS) as u32, Action::Run));
    }

    pub fn is_slow(&self) -> bool {
        self.activity == Activity::Running && self.pace.until_slow.is_none()
    }

    /// Says whether there is still a run to show as slow.
    pub(super) fn become_slow(&mut self) -> bool {
        self.pace.until_slow = None;
        self.is_slow()
    }

    pub(super) fn end_hold(&mut self) {
        if let Some(stages) = self.pace.hold.take().and_then(|hold| hold.progress) {
            self.show_stages(stages, false);
        }
    }

    fn start_waiting(&mut self) {
        if std::mem::replace(&mut self.activity, Activity::Running) != Activity::Running {
            self.pace.until_slow = Some(self.after(SLOW_MS, Action::Slow));
        }
    }

    pub(super) fn run(&mut self) {
        self.run_and_check(None);
    }

    pub(super) fn run_and_check(&mut self, check: Option<Inputs>) {
        self.checking.forget();
        self.forget_trace();
        self.checking.report = check.as_ref().map(|_| Rc::default());
        self.start_waiting();
        let state = &self.document.state;
        self.pace.next_run = None;
        self.pace.hold =
            self.stages.is_some().then(|| Hold { progress: None, _end: self.after(HOLD_MS, Action::EndHold) });
        self.sharing.offer = None;
        self.reduce.under_way = false;
        self.services
            .engine
            .run(Job { pipeline: state.pipeline.clone(), as_mlir_22: state.options.as_mlir_22, check }, &state.source);
    }

    pub(super) fn hear(&mut self, event: engine::Event) {
        match event {
            engine::Event::NeedsSource => self.services.engine.supply(&self.document.state.source),
            // Its places are in a text that has changed since.
            engine::Event::Progress { .. } if self.pace.next_run.is_some() => {}
            engine::Event::Progress { run, report, finished } => match &mut self.pace.hold {
                Some(hold) if !finished => hold.progress = Some(Stages { run, report }),
                _ => self.show_stages(Stages { run, report }, finished),
            },
            engine::Event::Checked(report) => self.checking.hear(report),
            engine::Event::Evaluating(steps) => self.checking.steps = steps,
            engine::Event::Failed(failure) => {
                self.checking.forget();
                self.editor.mark(std::iter::empty());
                self.forget_trace();
                (self.stages, self.pace.hold) = (None, None);
                self.activity = Activity::Failed(failure);
                self.input_was_read();
            }
        }
    }

    fn show_stages(&mut self, stages: Stages, finished: bool) {
        self.editor.mark(stages.diagnostics());
        (self.stages, self.pace.hold) = (Some(Rc::new(stages)), None);
        self.activity = if finished { Activity::Finished } else { Activity::Running };
        if finished && !std::mem::replace(&mut self.pace.has_finished_once, true) {
            crate::offline::start(self.services.act.clone());
        }
        if finished && self.selection.trace.is_none() {
            self.select_again();
        }
        self.input_was_read();
    }
}
