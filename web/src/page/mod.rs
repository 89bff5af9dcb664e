//! The page's state, as a few small models, and how each follows the others.
//!
//! A model keeps its own state and gives its own effects. [`Page`] hands each [`Action`] to the model that it is for, and
//! holds the rules that span several, such as all that a new run outdates. Those are in this file and nowhere else: no model
//! knows `Page`. An update never waits and never calls the browser, but for the document's writes to its [`Storage`].

mod action;
pub mod checking;
pub mod course;
pub mod editing;
pub mod effect;
pub mod input;
pub mod layout;
pub mod log;
pub mod navigation;
pub mod notice;
pub mod pin;
pub mod recent;
pub mod reduce;
pub mod run;
pub mod selection;
pub mod sharing;
pub mod stages;
#[cfg(test)]
mod tests;
pub mod ticket;

use stepdown_core::engine::check::Inputs;
use stepdown_core::engine::fix::Edit;
use stepdown_core::engine::link::{self, SecondFile, State};
use stepdown_core::engine::outline::Field;

use crate::connection::News;
use crate::document::{Change, Document, Storage};
use crate::gallery::Crash;
use crate::protocol::Job;
pub use action::Action;
use editing::{Replacement, Step, StepKind};
use effect::{EditorEffect, Effect, Effects, Timer, WorkerEffect};
use notice::{Notice, Undo};
use stages::Stages;

pub struct Page<S> {
    pub document: Document<S>,
    pub navigation: navigation::Navigation,
    pub recent: recent::Recent,
    pub input: input::Input,
    pub run: run::Run,
    pub selection: selection::Selection,
    pub layout: layout::Layout,
    pub checking: checking::Checking,
    pub reduce: reduce::Reduce,
    pub sharing: sharing::Sharing,
    pub course: course::Course,
    pub notices: notice::Notices,
    /// What the tab showed before it was reloaded, until its text is back.
    pub noted_view: Option<link::View>,
}

impl<S: Storage> Page<S> {
    /// It has no text until it is told [`navigation::Event::Navigated`].
    pub fn new(storage: S, is_embedded: bool, wrap: bool) -> Self {
        Self {
            document: Document::new(storage),
            navigation: navigation::Navigation::new(is_embedded),
            recent: Default::default(),
            input: Default::default(),
            run: Default::default(),
            selection: Default::default(),
            layout: layout::Layout { wrap, ..Default::default() },
            checking: Default::default(),
            reduce: Default::default(),
            sharing: Default::default(),
            course: Default::default(),
            notices: Default::default(),
            noted_view: None,
        }
    }

    pub fn update(&mut self, action: Action) -> Vec<Effect> {
        let mut effects = Effects::default();
        self.route(action, &mut effects);
        effects.0
    }

    pub fn selected_stage(&self) -> Option<usize> {
        self.run.stages.as_ref()?.selected(&self.document.state.view)
    }

    /// Whether the stages on screen are the dumps of a log.
    pub fn shows_log(&self) -> bool {
        self.run.stages.as_ref().is_some_and(|stages| stages.report.is_log)
    }

    fn route(&mut self, action: Action, effects: &mut Effects) {
        let (state, stages) = (&mut self.document.state, self.run.stages.as_deref());
        match action {
            Action::Edited(step) => self.take_step(step, effects),
            Action::Undo => self.undo(effects),
            Action::SetPipeline(pipeline) => {
                state.pipeline = pipeline;
                self.notices.withdraw_undo();
                self.follow_edit(effects);
            }
            Action::SetPasses(field) => self.replace_pipeline(field, "Changed the pipeline.", effects),
            Action::SetAsMlir22(on) => {
                state.options.as_mlir_22 = on;
                self.follow_edit(effects);
            }
            Action::CompareWith(file) => self.compare_with(file, effects),
            Action::Pin => {
                pin::pin(&mut self.document);
                self.notices.withdraw_undo();
                self.follow_edit(effects);
            }
            Action::Unpin => {
                if let Some(notice) = pin::unpin(state) {
                    self.notices.show(notice, effects);
                    self.follow_edit(effects);
                }
            }
            Action::ApplyFix(fix) => self.apply_fix(fix, effects),
            Action::Reveal(place) => effects.push(EditorEffect::Reveal(place)),
            Action::Run | Action::Elapsed(Timer::TypingPause) => self.start_run(None, effects),
            Action::Stop => effects.push(WorkerEffect::Stop),
            Action::FetchExample(example) => effects.push(Effect::FetchExample(example, None)),
            Action::FetchCrash(crash) => effects.push(Effect::FetchExample(&crash.example, Some(crash))),
            Action::OpenExample(state, crash) => self.open_example(state, crash, effects),
            Action::ShowReference(op) => {
                let was_open = self.layout.reference.is_some();
                self.navigator(effects).point_at_reference(op.as_deref(), was_open);
                self.layout.reference = op;
            }
            Action::Download => effects.push(Effect::DownloadSource),
            Action::Notify(notice) => self.notices.show(notice, effects),
            Action::Dismiss => self.notices.dismiss(),
            Action::Elapsed(Timer::Notice) => self.notices.expire(),
            Action::Elapsed(Timer::Slow) => self.run.become_slow(),
            Action::Elapsed(Timer::Hold) => {
                if self.run.end_hold(effects) {
                    self.follow_results(effects);
                }
            }
            Action::Worker(news) => self.hear_worker(news, effects),
            Action::Navigation(event) => self.navigate(event, effects),
            Action::Recent(event) => {
                if let Some(notice) = self.recent.update(event, &mut self.document, effects) {
                    self.notices.show(notice, effects);
                }
            }
            Action::Input(event) => self.take_input(event, effects),
            Action::Layout(event) => self.layout.update(event, &mut state.view, stages, effects),
            Action::Select(event) => {
                if let Some(pick) = self.selection.update(event, &mut state.view, stages, effects) {
                    self.checking.follow_selection(pick);
                }
            }
            Action::Check(event) => self.check(event, effects),
            Action::Reduce(event) => {
                if let Some(outcome) = self.reduce.update(event, effects) {
                    self.follow_tool(outcome, effects);
                }
            }
            Action::Sharing(event) => self.sharing.update(event, &self.run, effects),
            Action::Course(event) => self.serve_course(event, effects),
        }
    }

    // Opening a text

    fn navigator<'a>(&'a mut self, effects: &'a mut Effects) -> navigation::Navigator<'a, S> {
        self.navigation.of(&mut self.document, effects)
    }

    fn navigate(&mut self, event: navigation::Event, effects: &mut Effects) {
        if matches!(event, navigation::Event::OpenRecent(_)) {
            self.recent.is_open = false;
        }
        let outcome = self.navigator(effects).update(event);
        self.follow_navigation(outcome, effects);
    }

    fn follow_navigation(&mut self, outcome: Option<navigation::Outcome>, effects: &mut Effects) {
        match outcome {
            Some(navigation::Outcome::Located { reference, then }) => {
                self.layout.reference = reference;
                self.follow_navigation(then.map(|then| *then), effects);
            }
            Some(navigation::Outcome::Opened { notice, is_first }) => {
                match notice {
                    Some(notice) => self.notices.show(notice, effects),
                    // The store may have had something to say as it opened.
                    None if is_first => {}
                    None => self.notices.dismiss(),
                }
                self.show_new_text(effects);
                self.course.follow(self.document.lesson(), effects);
            }
            Some(navigation::Outcome::SceneOpened) => {
                self.layout.reference = None;
                self.notices.dismiss();
                self.show_new_text(effects);
            }
            Some(navigation::Outcome::Tell(notice)) => self.notices.show(notice, effects),
            None => {}
        }
    }

    /// Drops all that belonged to the text shown before.
    fn show_new_text(&mut self, effects: &mut Effects) {
        let awaits_scene = self.document.lesson().is_some() && self.document.state.source.is_empty();
        if let Some(view) = self.noted_view.take_if(|_| !awaits_scene) {
            self.document.state.view = view;
        }
        self.input.cancel();
        (self.run.stages, self.layout.crash) = (None, None);
        self.checking = checking::Checking::of(&self.document.state.inputs);
        self.start_run(None, effects);
        effects.push(EditorEffect::Open);
    }

    fn open_example(&mut self, mut state: State, crash: Option<&'static Crash>, effects: &mut Effects) {
        if let Some(crash) = crash {
            crash.set_up(&mut state);
        }
        let opened = self.navigator(effects).visit_example(state);
        self.follow_navigation(Some(opened), effects);
        (self.layout.crash, self.layout.reference) = (crash, None);
        if crash.is_some_and(|crash| crash.wrong_on.is_some()) {
            self.check(checking::Event::Start, effects);
        }
    }

    fn serve_course(&mut self, event: course::Event, effects: &mut Effects) {
        if matches!(event, course::Event::FileRead(..)) {
            // The file is not for the editor after all.
            self.input.cancel();
        }
        let selected = self.selection.trace.as_ref().map(|trace| trace.pick);
        let run = course::RunState { is_running: self.run.is_running(), selected };
        match self.course.update(event, &mut self.document, run, effects) {
            Some(course::Need::Enter { scene, original, reply }) => {
                let outcome = self.navigator(effects).enter_scene(scene, *original, reply);
                self.follow_navigation(outcome, effects);
            }
            Some(course::Need::Restart(original)) => {
                let State { source: module, pipeline, options, .. } = *original;
                let notice = Notice::changed("The lesson’s own text is back.");
                self.replace_text(
                    Replacement { change: Change::Restart, module, pipeline: Some(pipeline), notice },
                    effects,
                );
                self.document.state.options = options;
            }
            Some(course::Need::Close) => self.navigate(navigation::Event::BackToDraft, effects),
            Some(course::Need::GiveUp(problem)) if self.document.lesson().is_some() => {
                let outcome = self.navigator(effects).open_draft(Some(problem));
                self.follow_navigation(outcome, effects);
            }
            Some(course::Need::GiveUp(problem) | course::Need::Tell(problem)) => self.notices.show(problem, effects),
            None => {}
        }
    }

    // Changing the text

    fn take_step(&mut self, step: Step, effects: &mut Effects) {
        let (kind, changes_text) = (step.kind, step.splice.is_some());
        let was_overwritten = editing::apply(step, &mut self.document);
        if was_overwritten && kind == StepKind::Pasted {
            self.notices.show(Notice::changed("Pasted over the text."), effects);
        } else if kind != StepKind::Replaced {
            self.notices.withdraw_undo();
        }
        if was_overwritten {
            self.checking.leave_module(&mut self.document.state.inputs);
        }
        if changes_text {
            self.checking.follow_edit();
            self.selection.clear(&mut self.document.state.view, effects);
        }
        match kind {
            // No more keys are to be waited for, however large the text.
            StepKind::Replaced => self.follow_change(0, effects),
            StepKind::Typed | StepKind::Pasted | StepKind::Undone => self.follow_edit(effects),
        }
    }

    fn take_input(&mut self, event: input::Event, effects: &mut Effects) {
        match self.input.update(event, &mut self.document, !self.navigation.is_embedded, &self.run, effects) {
            Some(input::Outcome::Edit(outcome)) => self.follow_tool(outcome, effects),
            Some(input::Outcome::Paste(replacement)) => {
                self.layout.crash = None;
                self.replace_text(replacement, effects);
                self.checking.leave_module(&mut self.document.state.inputs);
            }
            Some(input::Outcome::Isolated(state)) => {
                let opened = self.navigator(effects).visit_isolated(*state);
                self.follow_navigation(Some(opened), effects);
                self.notices
                    .show(Notice::Done("The browser’s Back button returns to the whole module.".into()), effects);
            }
            Some(input::Outcome::File(notice)) => {
                self.navigator(effects).visit_file();
                self.checking.leave_module(&mut self.document.state.inputs);
                self.course.follow(None, effects);
                (self.run.stages, self.layout.crash) = (None, None);
                match notice {
                    Some(notice) => self.notices.show(notice, effects),
                    None => self.notices.dismiss(),
                }
            }
            None => {}
        }
    }

    fn follow_tool(&mut self, outcome: editing::Outcome, effects: &mut Effects) {
        match outcome {
            editing::Outcome::Replace(replacement) => self.replace_text(replacement, effects),
            editing::Outcome::Tell(notice) => self.notices.show(notice, effects),
        }
    }

    /// The source follows once the editor has reported the step.
    fn replace_text(&mut self, Replacement { change, module, pipeline, notice }: Replacement, effects: &mut Effects) {
        self.document.keep(change);
        let pipeline = editing::swap_pipeline(&mut self.document.state, pipeline);
        effects.push(EditorEffect::ReplaceAll { module, pipeline });
        self.notices.show(notice, effects);
    }

    fn replace_pipeline(&mut self, pipeline: Field, message: &str, effects: &mut Effects) {
        if editing::replace_pipeline(pipeline, &mut self.document, effects) {
            self.notices.show(Notice::changed(message), effects);
            self.follow_edit(effects);
        }
    }

    fn compare_with(&mut self, file: Option<SecondFile>, effects: &mut Effects) {
        let view = &mut self.document.state.view;
        view.compare = link::Compared::default();
        view.layout = if file.is_some() { link::Layout::Compare } else { link::Layout::Stages };
        self.document.set_second_file(file);
        self.notices.withdraw_undo();
        self.follow_edit(effects);
    }

    fn apply_fix(&mut self, fix: Edit, effects: &mut Effects) {
        match fix {
            // The fix was found for a text that has changed since.
            _ if self.run.is_running() => {}
            Edit::Source(changes) => {
                self.document.keep(Change::Fix);
                effects.push(EditorEffect::Replace(changes));
                self.notices.show(Notice::changed("Applied the fix to the module."), effects);
            }
            Edit::Pipeline(text) => {
                let pipeline = Field { text, ..editing::field(&self.document.state) };
                self.replace_pipeline(pipeline, "Applied the fix to the pipeline.", effects);
            }
        }
    }

    fn undo(&mut self, effects: &mut Effects) {
        match self.notices.withdraw_undo() {
            Some(Undo::Draft(replaced)) => {
                self.document.restore_draft(*replaced);
                self.navigator(effects).point_at_slot();
            }
            Some(Undo::Unpin(pinned)) => {
                pin::show(&mut self.document.state, pinned);
                self.follow_edit(effects);
            }
            Some(Undo::Step) => effects.push(EditorEffect::Undo),
            None => {}
        }
    }

    // Running

    fn follow_edit(&mut self, effects: &mut Effects) {
        self.follow_change(self.document.state.source.len(), effects);
    }

    /// The run waits for the pause in typing that suits a source of that many bytes.
    fn follow_change(&mut self, bytes: usize, effects: &mut Effects) {
        self.checking.forget();
        self.reduce.cancel();
        self.navigator(effects).save();
        let second_bytes = self.document.state.against.as_ref().map_or(0, |file| file.source.len());
        if !self.run.postpone(bytes + second_bytes, effects) {
            self.start_run(None, effects);
        }
    }

    /// Drops all that was about the run before, but for its results on screen.
    fn start_run(&mut self, check: Option<Inputs>, effects: &mut Effects) {
        self.checking.follow_run(check.is_some());
        self.selection.forget_trace(effects);
        self.reduce.cancel();
        self.sharing.withdraw_offer();
        let state = &self.document.state;
        let (pipeline, against, pinned) = (state.pipeline.clone(), state.against.clone(), state.pinned.clone());
        self.run.start(Job { pipeline, as_mlir_22: state.options.as_mlir_22, against, pinned, check }, effects);
    }

    fn check(&mut self, event: checking::Event, effects: &mut Effects) {
        let changes_link = matches!(event, checking::Event::Set(_));
        let rerun = self.checking.update(event, &mut self.document.state.inputs);
        if changes_link {
            self.navigator(effects).save();
        }
        if let Some(checking::Rerun { check }) = rerun {
            self.start_run(check, effects);
        }
    }

    fn hear_worker(&mut self, news: News, effects: &mut Effects) {
        match news {
            News::NeedsSource => effects.push(WorkerEffect::SupplySource),
            News::Progress { run, report, finished } => {
                if self.run.hear(Stages { run, report }, finished, effects) {
                    self.follow_results(effects);
                }
            }
            News::Checked(report) => self.checking.hear(report),
            News::Evaluating(steps) => self.checking.steps = steps,
            News::Failed(failure) => {
                self.checking.forget();
                self.selection.forget_trace(effects);
                self.run.fail(failure, effects);
                self.follow_results(effects);
            }
        }
    }

    /// The worker has reported on the latest text, or has failed.
    fn follow_results(&mut self, effects: &mut Effects) {
        self.input.follow(&self.run, effects);
        if self.run.is_running() {
            return;
        }
        if let Some(stages) = &self.run.stages {
            self.selection.find_again(&self.document.state.view, stages, effects);
        }
        for (request, reply) in self.course.take_waiting() {
            self.serve_course(course::Event::Asked(request, reply), effects);
        }
    }
}
