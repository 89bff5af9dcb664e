//! The root component: the page's state. Each feature's share of it is in a module here, with the changes to it.

mod action;
pub mod checking;
pub mod course;
pub mod document;
mod editing;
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
use stepdown_core::engine::request;
use stepdown_web::document::{Change, Document};
use yew::prelude::*;

use crate::editor::{self, Editor};
use crate::engine::Engine;
use crate::gallery::Crash;
use crate::notice::Notice;
use crate::store::Store;
use crate::view::{self, Services};
use crate::{address, preferences, shortcuts};
pub use action::Action;
use checking::Checking;
use course::Course;
use document::Keeping;
use input::Input;
use reduce::Reduce;
pub use running::Activity;
use running::Pace;
use selection::Selection;
use sharing::Sharing;
use stages::Stages;

const NOTICE_MS: u32 = 4_000;
/// Long enough to look at what a change did before taking it back.
const UNDO_NOTICE_MS: u32 = 20_000;

pub struct Page {
    pub document: Document<Store>,
    pub keeping: Keeping,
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
    notice_expiry: Option<Timeout>,
    _listeners: [EventListener; 3],
}

impl Component for Page {
    type Message = Action;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let link = context.link();
        let navigated = link.callback(|()| Action::Document(document::Event::Navigated));
        let leaving = link.clone();
        let store = Store::new(link.callback(|news| Action::Document(document::Event::Store(news))));
        let engine = Engine::new(link.callback(Action::Engine));
        let mut page = Self {
            document: Document::new(store),
            keeping: Keeping::default(),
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
            notice_expiry: None,
            _listeners: [
                EventListener::new(&window(), "popstate", move |_| navigated.emit(())),
                EventListener::new(&window(), "pagehide", move |_| {
                    leaving.get_component().inspect(|page| page.save_waiting_edits());
                }),
                shortcuts::listen_for_undo(),
            ],
        };
        page.document(document::Event::Navigated);
        page
    }

    fn update(&mut self, context: &Context<Self>, action: Action) -> bool {
        // First, so that no action finds the document behind the editor.
        self.editor.take_edits().into_iter().for_each(|edit| self.take_edit(edit));
        match action {
            Action::Editor(editor::Event::Edited) => {}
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
            Action::Document(event) => self.document(event),
            Action::Undo => self.undo(),
            // The fix was found for a text that has changed since.
            Action::ApplyFix(_) if self.activity == Activity::Running => {}
            Action::ApplyFix(fix) => self.apply_fix(fix),
            Action::SetPipeline(pipeline) => {
                self.document.state.pipeline = pipeline;
                self.withdraw_undo();
                self.edited();
            }
            Action::SetPasses(field) => self.replace_pipeline(field, "Changed the pipeline."),
            Action::SetAsMlir22(on) => {
                self.document.state.options.as_mlir_22 = on;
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
                self.document.state.view.stage = self.stages.as_ref().and_then(|stages| stages.name_of(number));
                self.jumps = self.jumps.wrapping_add(1);
            }
            Action::SetLayout(layout) => self.document.state.view.layout = layout,
            Action::Select(action) => self.select(action),
            Action::Shortcut(shortcut) => {
                return shortcut(self).is_some_and(|action| Component::update(self, context, action));
            }
            Action::ShowReference(op) => {
                self.point_at_reference(op.as_deref());
                self.reference = op;
            }
            Action::ShowShortcuts(shown) => self.shows_shortcuts = shown,
            Action::Editor(editor::Event::Clicked(line)) => self.select(selection::Action::PickSource(line)),
            Action::SetChanges(on) => self.document.state.view.changes = on,
            Action::SetCompared(compared) => self.document.state.view.compare = compared,
            Action::Reveal(place) => self.editor.reveal(&place),
            Action::Editor(editor::Event::Report(report, pasted)) => self.take_report(&report, pasted),
            Action::Reduce(event) => {
                if let Some(notice) = self.reduce(event) {
                    self.notify(Some(notice));
                }
            }
            Action::FetchUpgraded => context.link().send_future(fetch_upgraded(self.services.engine.clone())),
            Action::UseUpgraded(_) if self.activity == Activity::Running => {}
            Action::UseUpgraded(text) => {
                self.replace_text(Change::Upgrade, &text, None);
                self.notify(Some(Notice::changed("The upgraded module is now the input.")));
            }
            Action::FetchExample(example) => context.link().send_future(examples::fetch(example, None)),
            Action::FetchCrash(crash) => context.link().send_future(examples::fetch(&crash.example, Some(crash))),
            Action::CloseCrash => self.crash = None,
            Action::Course(event) => self.course(event),
            Action::OpenExample(state, crash) => self.open_example(state, crash),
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
    pub fn show_document(&mut self, notice: Option<Notice>) {
        self.show_state(notice);
        self.follow_lesson();
    }

    /// Drops all that belonged to the text shown before.
    pub fn show_state(&mut self, notice: Option<Notice>) {
        self.input.forget();
        self.stages = None;
        self.reference = address::reference();
        self.crash = None;
        self.checking = Checking::of(&self.document.state.inputs);
        self.notify(notice);
        self.run();
        self.editor.open(&self.document.state.source);
    }

    fn edited(&mut self) {
        self.checking.forget();
        self.save();
        self.run_soon();
    }

    fn notify(&mut self, notice: Option<Notice>) {
        self.notice_expiry = match notice {
            Some(Notice::Done(_)) => Some(self.after(NOTICE_MS, Action::Dismiss)),
            Some(Notice::Changed(..)) => Some(self.after(UNDO_NOTICE_MS, Action::Dismiss)),
            Some(Notice::Problem(_) | Notice::ChangedMore(_)) | None => None,
        };
        self.notice = notice;
    }

    fn after(&self, milliseconds: u32, action: Action) -> Timeout {
        let act = self.services.act.clone();
        Timeout::new(milliseconds, move || act.emit(action))
    }
}

async fn fetch_upgraded(engine: Engine) -> Action {
    let busy = || Action::Notify(Notice::Problem("The input is being read again. Try once it is there.".into()));
    engine.answer(request::Text { stage: 0 }).await.flatten().map_or_else(busy, Action::UseUpgraded)
}
