//! The run that follows each edit: when it starts, and when its results take the place of those on screen.
//!
//! The old results stay on screen while the next run starts, but no result is newly shown for a text that has changed since.

use std::rc::Rc;

use super::effect::{EditorEffect, Effect, Effects, Timer, WorkerEffect};
use super::stages::Stages;
use crate::connection::Failure;
use crate::protocol::Job;

/// An edit that comes during a run waits for this pause in typing. Any other runs at once, if the source is small.
const TYPING_PAUSE_MS: u32 = 40;
/// A large source is slow to hand over and to read, so the pause is a millisecond longer for each this many bytes.
const BYTES_PER_PAUSE_MS: usize = 150_000;
/// For this long into a run, only its end replaces the results on screen. Showing each step would empty and refill the
/// later columns at every keystroke, and keep the worker printing when it could be running.
const HOLD_MS: u32 = 400;
/// Most runs are over sooner, and then the page neither fades nor spins.
const SLOW_MS: u32 = 300;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Activity {
    /// From the edit on, even while the run waits for a pause in typing.
    Running,
    #[default]
    Finished,
    Failed(Failure),
}

/// What becomes of the worker's progress.
#[derive(Default)]
enum Progress {
    #[default]
    Shown,
    /// The latest is kept until [`HOLD_MS`] is over.
    Held(Option<Stages>),
    /// The text has changed, and the next run waits for a pause in typing.
    Outdated,
}

#[derive(Default)]
pub struct Run {
    pub activity: Activity,
    /// The results on screen.
    pub stages: Option<Rc<Stages>>,
    progress: Progress,
    has_taken_long: bool,
    has_finished_once: bool,
}

impl Run {
    pub fn is_running(&self) -> bool {
        self.activity == Activity::Running
    }

    /// Whether to show that a run is under way.
    pub fn is_slow(&self) -> bool {
        self.is_running() && self.has_taken_long
    }

    /// Puts off the run for an edit until [`Timer::TypingPause`], unless it can start at once. Says whether it did.
    pub(super) fn postpone(&mut self, source_bytes: usize, effects: &mut Effects) -> bool {
        if !self.is_running() && source_bytes < BYTES_PER_PAUSE_MS {
            return false;
        }
        self.become_running(effects);
        self.progress = Progress::Outdated;
        let pause = TYPING_PAUSE_MS + (source_bytes / BYTES_PER_PAUSE_MS) as u32;
        effects.push(Effect::StartTimer(Timer::TypingPause, pause));
        true
    }

    pub(super) fn start(&mut self, job: Job, effects: &mut Effects) {
        self.become_running(effects);
        effects.push(Effect::StopTimer(Timer::TypingPause));
        self.progress = Progress::Shown;
        if self.stages.is_some() {
            self.progress = Progress::Held(None);
            effects.push(Effect::StartTimer(Timer::Hold, HOLD_MS));
        }
        effects.push(WorkerEffect::Run(job));
    }

    /// Says whether the stages are now on screen.
    pub(super) fn hear(&mut self, stages: Stages, finished: bool, effects: &mut Effects) -> bool {
        match &mut self.progress {
            Progress::Outdated => return false,
            Progress::Held(latest) if !finished => {
                *latest = Some(stages);
                return false;
            }
            Progress::Held(_) | Progress::Shown => {}
        }
        (self.stages, self.progress) = (Some(Rc::new(stages)), Progress::Shown);
        effects.push(EditorEffect::Underline(self.stages.clone()));
        if finished {
            self.end(Activity::Finished, effects);
            if !std::mem::replace(&mut self.has_finished_once, true) {
                effects.push(Effect::KeepSiteOffline);
            }
        }
        true
    }

    /// Says whether other stages are now on screen.
    pub(super) fn end_hold(&mut self, effects: &mut Effects) -> bool {
        let Progress::Held(latest) = &mut self.progress else { return false };
        let latest = latest.take();
        self.progress = Progress::Shown;
        latest.is_some_and(|stages| self.hear(stages, false, effects))
    }

    pub(super) fn become_slow(&mut self) {
        self.has_taken_long = true;
    }

    pub(super) fn fail(&mut self, failure: Failure, effects: &mut Effects) {
        self.stages = None;
        effects.push(EditorEffect::Underline(None));
        self.end(Activity::Failed(failure), effects);
    }

    fn become_running(&mut self, effects: &mut Effects) {
        if !self.is_running() {
            (self.activity, self.has_taken_long) = (Activity::Running, false);
            effects.push(Effect::StartTimer(Timer::Slow, SLOW_MS));
        }
    }

    fn end(&mut self, activity: Activity, effects: &mut Effects) {
        self.activity = activity;
        effects.push(Effect::StopTimer(Timer::Slow));
        effects.push(Effect::StopTimer(Timer::Hold));
    }
}
