//! A stand-in for the browser and the worker, with the real compiler. Its answers wait until a test lets them through.

use std::collections::{BTreeSet, VecDeque};

use stepdown_core::engine::Engine;
use stepdown_core::engine::link::{self, State};

use crate::connection::{Failure, News};
use crate::document::tests::Tab;
use crate::location::{Location, reference_fragment};
use crate::page::editing::{Step, StepKind};
use crate::page::effect::{
    AddressEffect, CourseEffect, EditorEffect, Effect, Reprinting, ShareEffect, StorageEffect, Timer, WorkerEffect,
};
use crate::page::notice::Notice;
use crate::page::ticket::Ticket;
use crate::page::{Action, Page, input, navigation, reduce, selection, sharing};
use crate::protocol::Job;
use crate::splice::Splice;

pub struct Browser {
    pub page: Page<Tab>,
    pub location: Location,
    /// Every job that the worker was given. A run's id is its place here, from 1.
    pub jobs: Vec<Job>,
    pub answers: VecDeque<Action>,
    pub files_being_read: Vec<Ticket>,
    editor: String,
    timers: BTreeSet<Timer>,
    engine: Engine,
}

impl Browser {
    /// Loads the page, and waits for its first result.
    pub fn load(storage: Tab, location: Location) -> Self {
        let mut browser = Self {
            page: Page::new(storage, false, true),
            location,
            jobs: Vec::new(),
            answers: VecDeque::new(),
            files_being_read: Vec::new(),
            editor: String::new(),
            timers: BTreeSet::new(),
            engine: Engine::finished("", "", false),
        };
        browser.act(navigation::Event::Navigated).settle();
        browser
    }

    pub fn on_link(state: &State) -> Self {
        Self::load(Tab::default(), link_to(state))
    }

    pub fn reloaded(&self) -> Self {
        Self::load(self.page.document.storage.clone(), self.location.clone())
    }

    pub fn act(&mut self, action: impl Into<Action>) -> &mut Self {
        let effects = self.page.update(action.into());
        let steps: Vec<_> = effects.into_iter().filter_map(|effect| self.carry_out(effect)).collect();
        for step in steps {
            self.act(Action::Edited(step));
        }
        self
    }

    pub fn type_at_start(&mut self, text: &str) -> &mut Self {
        let step = self.splice(StepKind::Typed, 0, text.to_owned());
        self.act(Action::Edited(step))
    }

    pub fn deliver_next(&mut self) -> &mut Self {
        let answer = self.answers.pop_front().unwrap();
        self.act(answer)
    }

    /// Delivers every answer, and those that they lead to.
    pub fn settle(&mut self) -> &mut Self {
        while !self.answers.is_empty() {
            self.deliver_next();
        }
        self
    }

    pub fn has_timer(&self, timer: Timer) -> bool {
        self.timers.contains(&timer)
    }

    pub fn elapse(&mut self, timer: Timer) -> &mut Self {
        assert!(self.timers.remove(&timer), "{timer:?} is not running");
        self.act(Action::Elapsed(timer))
    }

    /// The latest run's report.
    pub fn progress(&self, finished: bool) -> News {
        News::Progress { run: self.jobs.len() as u32, report: self.engine.report(), finished }
    }

    pub fn shown_run(&self) -> Option<u32> {
        self.page.run.stages.as_ref().map(|stages| stages.run)
    }

    pub fn source(&self) -> &str {
        assert_eq!(self.editor, self.page.document.state.source);
        &self.editor
    }

    pub fn notice(&self) -> &str {
        match self.page.notices.shown() {
            Some(Notice::Done(text) | Notice::Problem(text) | Notice::Changed(text, _) | Notice::ChangedMore(text)) => {
                text
            }
            None => "",
        }
    }

    /// Gives the step that the editor reports, if it takes one.
    fn carry_out(&mut self, effect: Effect) -> Option<Step> {
        let storage = self.page.document.storage.clone();
        match effect {
            Effect::Editor(EditorEffect::ReplaceAll { module, .. }) => {
                return Some(self.splice(StepKind::Replaced, self.editor.len(), module));
            }
            Effect::Editor(EditorEffect::Open) => self.editor.clone_from(&self.page.document.state.source),
            Effect::Worker(effect) => self.use_worker(effect),
            Effect::StartTimer(timer, _) => _ = self.timers.insert(timer),
            Effect::StopTimer(timer) => _ = self.timers.remove(&timer),
            Effect::Address(AddressEffect::PushEntry) => self.location = Location::default(),
            Effect::Address(AddressEffect::PointAt(slot)) => self.location = Location::of(&slot),
            Effect::Address(AddressEffect::PointAtReference(op)) => {
                self.location.fragment = Some(reference_fragment(&op))
            }
            Effect::Storage(StorageEffect::ReadHistory(ticket)) => {
                let (history, location) = (storage.history(), self.location.clone());
                self.answer(navigation::Event::HistoryRead { ticket, history, released_draft: None, location });
            }
            Effect::Storage(StorageEffect::ReadText(ticket, entry)) => {
                self.answer(navigation::Event::TextRead(ticket, Some(Box::new(storage.restore(&entry)))));
            }
            Effect::Share(ShareEffect::Shorten(ticket, way)) => {
                self.answer(sharing::Event::Shortened(ticket, Ok(format!("{way:?}"))));
            }
            Effect::Course(CourseEffect::Reply(reply, text)) => reply(text),
            Effect::Course(CourseEffect::Judge { reply, .. }) => reply(Some("judged".into())),
            Effect::ReadFile(ticket) => self.files_being_read.push(ticket),
            _ => {}
        }
        None
    }

    fn use_worker(&mut self, effect: WorkerEffect) {
        match effect {
            WorkerEffect::Run(job) => {
                // As the connection does with the news of a superseded run.
                self.answers.retain(|answer| !matches!(answer, Action::Worker(_)));
                let engine = Engine::open(&self.page.document.state.source, &job.pipeline, job.as_mlir_22);
                self.engine = job.against.iter().fold(engine, |engine, file| engine.against(&file.name, &file.source));
                while self.engine.step() {}
                self.jobs.push(job.clone());
                self.answer(self.progress(true));
                if let Some(inputs) = job.check {
                    self.engine.start_check(&inputs);
                    while self.engine.step_check() {}
                    self.answer(News::Checked(self.engine.check_report().unwrap()));
                }
            }
            WorkerEffect::Stop => self.answers = [News::Failed(Failure::Stopped).into()].into(),
            WorkerEffect::Trace(ticket, target) => {
                self.answer(selection::Event::Heard(ticket, self.engine.trace(&target).map(Box::new)));
            }
            WorkerEffect::Reduce { ticket, afresh } => {
                let reducing = self.engine.reduce(afresh);
                self.answer(reduce::Event::Heard(ticket, Some(reducing)));
            }
            WorkerEffect::Reprint(way @ Reprinting::Format) => {
                self.answer(input::Event::Reprinted(way, self.engine.formatted()))
            }
            WorkerEffect::Reprint(way @ Reprinting::ContinueFrom(stage)) => {
                self.answer(input::Event::Reprinted(way, self.engine.continued_from(stage)));
            }
            WorkerEffect::Isolate(ticket, ops) => {
                self.answer(input::Event::Isolated(ticket, Some(self.engine.isolate(ops))));
            }
            WorkerEffect::FetchUpgraded => self.answer(input::Event::Upgraded(self.engine.text(0))),
            WorkerEffect::SupplySource => {}
        }
    }

    fn answer(&mut self, action: impl Into<Action>) {
        self.answers.push_back(action.into());
    }

    /// Replaces the editor's first bytes. The tests' texts are ASCII.
    fn splice(&mut self, kind: StepKind, to: usize, text: String) -> Step {
        let units = self.editor.len();
        self.editor.replace_range(..to, &text);
        Step { kind, splice: Some(Splice { from: 0, to, text, units }), pipeline: None }
    }
}

pub fn link_to(state: &State) -> Location {
    at(&link::encode(state).unwrap())
}

pub fn at(fragment: &str) -> Location {
    Location { fragment: Some(fragment.to_owned()), state: None }
}

pub fn state(name: &str, pipeline: &str) -> State {
    let source = format!(
        "func.func @{name}(%x: tensor<4xf32>) -> tensor<4xf32> {{
  %0 = tosa.exp %x : (tensor<4xf32>) -> tensor<4xf32>
  %1 = tosa.abs %0 : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}}"
    );
    State { source, pipeline: pipeline.to_owned(), ..State::default() }
}

/// A page with a finished run, whose draft is the module `@mine`.
pub fn with_draft() -> Browser {
    let mut browser = Browser::on_link(&state("mine", "tosa-to-linalg"));
    browser.act(navigation::Event::MakeDraft);
    browser
}
