//! The root component: the page's state. Each feature's share of it is in a module here, with the changes to it.

mod action;
pub mod checking;
pub mod course;
mod examples;
pub mod input;
pub mod reduce;
mod running;
pub mod selection;
pub mod sharing;
pub mod stages;

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use stepdown_core::internal::Edit;
use stepdown_core::internal::outline::Field;
use yew::prelude::*;

use crate::editor::{self, Editor};
use crate::engine::Engine;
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
pub use running::Activity;
use running::Pace;
use selection::Selection;
use sharing::Sharing;
use stages::Stages;

/// A longer source is saved in a pause, not at each keystroke.
const SAVED_AT_ONCE_BYTES: usize = 512 << 10;
const SAVING_PAUSE_MS: u32 = 300;
const NOTICE_MS: u32 = 4_000;

pub struct Page {
    pub workspace: Workspace,
    pub editor: Editor,
    pub input: Input,
    pub services: Services,
    pub activity: Activity,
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
    pace: Pace,
    next_save: Option<Timeout>,
    notice_expiry: Option<Timeout>,
    _navigation: EventListener,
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
            pace: Pace::default(),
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
            Action::Slow => return self.become_slow(),
            Action::EndHold => self.end_hold(),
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
        self.run_soon();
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
