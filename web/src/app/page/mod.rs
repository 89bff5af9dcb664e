//! The root component: the page's state, and the run that follows each edit. Each feature's share of the state is in a
//! module here, with the changes to it.

mod action;
pub mod checking;
pub mod course;
mod examples;
pub mod input;
pub mod reduce;
pub mod selection;
pub mod sharing;
pub mod stages;

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use stepdown_core::Options;
use stepdown_core::internal::outline::Field;
use stepdown_core::internal::{Edit, Inputs};
use stepdown_web::protocol::Job;
use yew::prelude::*;

use crate::editor::{self, Editor};
use crate::engine::{self, Engine, Failure};
use crate::gallery::Crash;
use crate::notice::Notice;
use crate::view::{self, Services};
use crate::workspace::Workspace;
use crate::{address, preferences};
pub use action::Action;
use checking::Checking;
use course::Course;
use input::Input;
use reduce::Reduce;
use selection::Selection;
use sharing::Sharing;
use stages::Stages;

/// An edit that comes during a run waits for this pause in typing. Any other runs at once, if the source is small.
const TYPING_PAUSE_MS: u32 = 40;
/// A large source is slow to hand over and to read, so the pause is a millisecond longer for each this many bytes.
const BYTES_PER_PAUSE_MS: usize = 150_000;
/// For this long into a run, only its end replaces the results on screen. Showing each step would empty and refill the
/// later columns at every keystroke, and keep the worker printing when it could be running.
const HOLD_MS: u32 = 400;
/// A longer source is saved in a pause, not at each keystroke.
const SAVED_AT_ONCE_BYTES: usize = 512 << 10;
const SAVING_PAUSE_MS: u32 = 300;
/// Most runs are over sooner, and then the page neither fades nor spins.
const SLOW_MS: u32 = 300;
const NOTICE_MS: u32 = 4_000;

#[derive(Clone, PartialEq)]
pub enum Activity {
    Running,
    Finished,
    Failed(Failure),
}

pub struct Page {
    pub workspace: Workspace,
    pub editor: Editor,
    pub input: Input,
    pub services: Services,
    pub activity: Activity,
    /// Counts down while a run is young.
    until_slow: Option<Timeout>,
    /// The latest results. They stay on screen while the next run starts.
    pub stages: Option<Rc<Stages>>,
    pub notice: Option<Notice>,
    /// The gallery's entry that is being looked at.
    pub crash: Option<&'static Crash>,
    pub checking: Checking,
    pub course: Course,
    pub reduce: Reduce,
    pub sharing: Sharing,
    pub selection: Selection,
    pub shows_shortcuts: bool,
    /// While the op reference is open, the op that it shows, or nothing for the first.
    pub reference: Option<String>,
    pub wrap: bool,
    /// Counts the requests to scroll to the selected stage.
    pub jumps: u32,
    has_finished_once: bool,
    next_run: Option<Timeout>,
    hold: Option<Hold>,
    next_save: Option<Timeout>,
    notice_expiry: Option<Timeout>,
    _navigation: EventListener,
}

/// See [`HOLD_MS`].
struct Hold {
    progress: Option<Stages>,
    _end: Timeout,
}

impl Component for Page {
    type Message = Action;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let link = context.link();
        let (workspace, link_error) = Workspace::load();
        let navigated = link.callback(|()| Action::Navigated);
        let engine = Engine::new(link.callback(Action::Engine));
        let mut page = Self {
            workspace,
            editor: Editor::new(link.callback(Action::Editor), engine.clone()),
            input: Input::default(),
            services: Services { engine, act: link.callback(|action| action) },
            activity: Activity::Finished,
            until_slow: None,
            stages: None,
            notice: None,
            crash: None,
            checking: Checking::default(),
            course: Course::default(),
            reduce: Reduce::default(),
            sharing: Sharing::default(),
            selection: Selection::default(),
            shows_shortcuts: false,
            reference: None,
            wrap: preferences::wraps_lines(),
            jumps: 0,
            has_finished_once: false,
            next_run: None,
            hold: None,
            next_save: None,
            notice_expiry: None,
            _navigation: EventListener::new(&window(), "popstate", move |_| navigated.emit(())),
        };
        page.show_workspace(link_error.map(Notice::bad_link));
        page
    }

    fn update(&mut self, context: &Context<Self>, action: Action) -> bool {
        match action {
            Action::Editor(editor::Event::Edited(splice)) => {
                splice.apply(&mut self.workspace.state.source);
                self.select(selection::Action::Clear);
                self.edited();
            }
            Action::Editor(editor::Event::Files(files)) => {
                context.link().send_message(Action::Input(input::Event::Open(files)))
            }
            Action::Editor(editor::Event::ToolsMissing) => {
                self.notify(Some(Notice::Problem("Find and replace could not be fetched. Are you offline?".into())));
            }
            Action::Input(event) => {
                if let Some(notice) = self.input(event) {
                    self.notify(Some(notice));
                }
            }
            Action::Save => self.workspace.save(),
            // The fix was found for a text that has changed since.
            Action::ApplyFix(_) if self.activity == Activity::Running => {}
            Action::ApplyFix(Edit::Source(places, text)) => self.editor.replace(&places, &text),
            Action::SetPipeline(pipeline)
            | Action::ApplyFix(Edit::Pipeline(pipeline))
            | Action::Editor(editor::Event::Pipeline(pipeline)) => {
                self.workspace.state.pipeline = pipeline;
                self.edited();
            }
            Action::SetPasses(Field { text, switched_off }) => {
                self.workspace.state.pipeline = text;
                self.workspace.state.switched_off = switched_off;
                self.edited();
            }
            Action::SetAsMlir22(on) => {
                self.workspace.state.options.as_mlir_22 = on;
                self.edited();
            }
            Action::SetWrap(wrap) => {
                self.wrap = wrap;
                preferences::set_wraps_lines(wrap);
            }
            Action::Run => self.run(),
            Action::Slow => {
                self.until_slow = None;
                return self.is_slow();
            }
            Action::EndHold => {
                if let Some(stages) = self.hold.take().and_then(|hold| hold.progress) {
                    self.show_stages(stages, false);
                }
            }
            Action::Stop => self.services.engine.stop(),
            Action::Engine(event) => {
                self.hear(event);
                self.answer_course();
            }
            Action::SelectStage(number) => {
                self.workspace.state.view.stage = self.stages.as_ref().and_then(|stages| stages.name_of(number));
                self.jumps = self.jumps.wrapping_add(1);
            }
            Action::SetLayout(layout) => self.workspace.state.view.layout = layout,
            Action::Select(action) => self.select(action),
            Action::Shortcut(shortcut) => {
                return shortcut(self).is_some_and(|action| Component::update(self, context, action));
            }
            Action::ShowReference(op) => {
                self.workspace.point_at_reference(op.as_deref());
                self.reference = op;
            }
            Action::ShowShortcuts(shown) => self.shows_shortcuts = shown,
            Action::Editor(editor::Event::Clicked(line)) => self.select(selection::Action::PickSource(line)),
            Action::SetChanges(on) => self.workspace.state.view.changes = on,
            Action::SetCompared(compared) => self.workspace.state.view.compare = compared,
            Action::Reveal(place) => self.editor.reveal(&place),
            Action::Editor(editor::Event::Report(report)) => self.take_report(&report),
            Action::Reduce(event) => {
                if let Some(notice) = self.reduce(event) {
                    self.notify(Some(notice));
                }
            }
            Action::FetchUpgraded => context.link().send_future(fetch_upgraded(self.services.engine.clone())),
            Action::UseUpgraded(_) if self.activity == Activity::Running => {}
            Action::UseUpgraded(text) => self.editor.replace_all(&text, None),
            Action::FetchExample(example) => context.link().send_future(examples::fetch(example, None)),
            Action::FetchCrash(crash) => context.link().send_future(examples::fetch(&crash.example, Some(crash))),
            Action::CloseCrash => self.crash = None,
            Action::Course(event) => self.course(event),
            Action::OpenExample(state, crash) => self.open_example(state, crash),
            Action::Navigated => {
                let (workspace, link_error) = Workspace::load();
                self.workspace = workspace;
                self.show_workspace(link_error.map(Notice::bad_link));
            }
            Action::BackToDraft => {
                self.workspace.back_to_draft();
                self.show_workspace(None);
            }
            Action::KeepAsDraft => self.workspace.keep_as_draft(),
            Action::Check(action) => self.check(action),
            Action::Share => self.share_link(),
            Action::Sharing(event) => self.share(event),
            Action::Notify(notice) => self.notify(Some(notice)),
            Action::Dismiss => self.notify(None),
        }
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        view::page(self)
    }
}

impl Page {
    pub fn show_workspace(&mut self, notice: Option<Notice>) {
        self.show_state(notice);
        self.follow_lesson();
    }

    /// Drops all that belonged to the text shown before.
    pub fn show_state(&mut self, notice: Option<Notice>) {
        let source = &mut self.workspace.state.source;
        if source.contains('\r') {
            *source = source.replace("\r\n", "\n").replace('\r', "\n");
        }
        self.input.forget();
        self.next_save = None;
        self.stages = None;
        self.reference = address::reference();
        self.crash = None;
        self.checking = Checking::of(&self.workspace.state.inputs);
        self.notify(notice);
        self.run();
        self.editor.open(&self.workspace.state.source);
    }

    fn edited(&mut self) {
        self.checking.forget();
        let bytes = self.workspace.state.source.len();
        self.next_save = (bytes > SAVED_AT_ONCE_BYTES).then(|| self.after(SAVING_PAUSE_MS, Action::Save));
        if self.next_save.is_none() {
            self.workspace.save();
        }
        if self.activity != Activity::Running && bytes < BYTES_PER_PAUSE_MS {
            return self.run();
        }
        self.start_waiting();
        self.reduce.under_way = false;
        self.hold = None;
        self.next_run = Some(self.after(TYPING_PAUSE_MS + (bytes / BYTES_PER_PAUSE_MS) as u32, Action::Run));
    }

    pub fn is_slow(&self) -> bool {
        self.activity == Activity::Running && self.until_slow.is_none()
    }

    fn start_waiting(&mut self) {
        if std::mem::replace(&mut self.activity, Activity::Running) != Activity::Running {
            self.until_slow = Some(self.after(SLOW_MS, Action::Slow));
        }
    }

    fn run(&mut self) {
        self.run_and_check(None);
    }

    fn run_and_check(&mut self, check: Option<Inputs>) {
        self.checking.forget();
        self.forget_trace();
        self.checking.report = check.as_ref().map(|_| Rc::default());
        self.start_waiting();
        let state = &self.workspace.state;
        let mut options = Options::default();
        options.as_mlir_22 = state.options.as_mlir_22;
        self.next_run = None;
        self.hold = self.stages.is_some().then(|| Hold { progress: None, _end: self.after(HOLD_MS, Action::EndHold) });
        self.sharing.offer = None;
        self.reduce.under_way = false;
        self.services.engine.run(Job { pipeline: state.pipeline.clone(), options, check }, &state.source);
    }

    fn hear(&mut self, event: engine::Event) {
        match event {
            engine::Event::NeedsSource => self.services.engine.supply(&self.workspace.state.source),
            // Its places are in a text that has changed since.
            engine::Event::Progress { .. } if self.next_run.is_some() => {}
            engine::Event::Progress { run, report, finished } => match &mut self.hold {
                Some(hold) if !finished => hold.progress = Some(Stages { run, report }),
                _ => self.show_stages(Stages { run, report }, finished),
            },
            engine::Event::Checked(report) => self.checking.hear(report),
            engine::Event::Evaluating(steps) => self.checking.steps = steps,
            engine::Event::Failed(failure) => {
                self.checking.forget();
                self.editor.mark(std::iter::empty());
                self.forget_trace();
                (self.stages, self.hold) = (None, None);
                self.activity = Activity::Failed(failure);
                self.input_was_read();
            }
        }
    }

    fn show_stages(&mut self, stages: Stages, finished: bool) {
        self.editor.mark(stages.diagnostics());
        (self.stages, self.hold) = (Some(Rc::new(stages)), None);
        self.activity = if finished { Activity::Finished } else { Activity::Running };
        if finished && !std::mem::replace(&mut self.has_finished_once, true) {
            crate::offline::start(self.services.act.clone());
        }
        if finished && self.selection.trace.is_none() {
            self.select_again();
        }
        self.input_was_read();
    }

    fn notify(&mut self, notice: Option<Notice>) {
        self.notice_expiry = matches!(notice, Some(Notice::Done(_))).then(|| self.after(NOTICE_MS, Action::Dismiss));
        self.notice = notice;
    }

    fn after(&self, milliseconds: u32, action: Action) -> Timeout {
        let act = self.services.act.clone();
        Timeout::new(milliseconds, move || act.emit(action))
    }
}

async fn fetch_upgraded(engine: Engine) -> Action {
    let busy = || Action::Notify(Notice::Problem("The input is being read again. Try once it is there.".into()));
    engine.text(0).await.map_or_else(busy, Action::UseUpgraded)
}
