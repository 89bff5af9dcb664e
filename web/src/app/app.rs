//! Holds the page's state, feeds it what happens, and carries out its effects in the browser.
//!
//! Each message is handled in a microtask of its own, in order. So none is handled within a call from CodeMirror or the
//! course's script, or within another. And each is handled before the page can be left: Yew, which puts off its messages
//! after slow work, is only ever told to redraw, and so never holds a key that has yet to be saved.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use gloo::timers::callback::Timeout;
use js_sys::JsString;
use stepdown_core::engine::link::State;
use stepdown_core::engine::request;
use stepdown_web::catalog::Example;
use stepdown_web::gallery::Crash;
use stepdown_web::page::effect::{EditorEffect, Effect, Reprinting, StorageEffect, Timer, WorkerEffect};
use stepdown_web::page::log::{self, Contents};
use stepdown_web::page::notice::Notice;
use stepdown_web::page::ticket::Ticket;
use stepdown_web::page::{Action, course, input, navigation, recent, reduce, selection};
use wasm_bindgen::UnwrapThrowExt;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;
use yew::Callback;

use crate::course::Course;
use crate::editor::{self, Editor, Folder};
use crate::services::Services;
use crate::store::{self, Page, Store};
use crate::worker::WorkerHandle;
use crate::{address, browser, conversion, offline, preferences, reload, sharing};

enum Message {
    Act(Action),
    Editor(editor::Event),
    FileRead(Ticket, Contents, JsString),
}

/// What came with an action, and stays in the browser's memory for the effects of that action.
#[derive(Default)]
struct Attachment {
    file: Option<File>,
    folder: Option<Folder>,
    text: Option<JsString>,
}

pub struct App {
    pub page: Page,
    pub services: Services,
    pub editor: Editor,
    pub course: Course,
    timers: BTreeMap<Timer, Timeout>,
    send: Callback<Message>,
}

impl App {
    pub fn new(redraw: Callback<()>) -> Rc<RefCell<Self>> {
        Rc::new_cyclic(|app: &Weak<RefCell<Self>>| {
            let (app, left) = (app.clone(), app.clone());
            reload::note_on_leaving(move || {
                let app = left.upgrade()?;
                let page = &app.try_borrow().ok()?.page;
                page.navigation.has_arrived().then(|| page.document.state.view.clone())
            });
            let send = Callback::from(move |message| {
                let (app, redraw) = (app.clone(), redraw.clone());
                spawn_local(async move {
                    if let Some(app) = app.upgrade() {
                        app.borrow_mut().handle(message);
                        redraw.emit(());
                    }
                });
            });
            let act = send.reform(Message::Act);
            let services = Services { worker: WorkerHandle::new(act.reform(Action::Worker)), act };
            offline::announce_updates(services.act.clone());
            let store = Store::new(services.with(recent::Event::Heard));
            RefCell::new(Self {
                page: Page {
                    noted_view: reload::noted_view(),
                    ..Page::new(store, address::is_embedded(), preferences::wraps_lines())
                },
                editor: Editor::new(send.reform(Message::Editor), services.worker.clone()),
                course: Course::default(),
                timers: BTreeMap::new(),
                services,
                send,
            })
        })
    }

    fn handle(&mut self, message: Message) {
        // First, so that no action finds the document behind the editor.
        for step in self.editor.take_steps() {
            self.act(Action::Edited(step));
        }
        match message {
            Message::Act(action) => self.act(action),
            Message::Editor(editor::Event::Edited) => {}
            Message::Editor(editor::Event::Clicked(first, last)) => self.act(selection::Event::in_editor(first, last)),
            Message::Editor(editor::Event::Pasted(contents, all)) => self.act(input::Event::Pasted(contents, all)),
            Message::Editor(editor::Event::Files(mut files)) => {
                let chosen = input::Event::Chosen(files.iter().map(File::name).collect());
                self.act_with(chosen, &Attachment { file: files.pop(), ..Attachment::default() });
            }
            Message::Editor(editor::Event::Folder(folder)) => {
                let chosen = input::Event::Chosen(vec![folder.name()]);
                self.act_with(chosen, &Attachment { folder: Some(folder), ..Attachment::default() });
            }
            Message::FileRead(ticket, contents, text) => {
                let read = input::Event::Read(ticket, contents);
                self.act_with(read, &Attachment { text: Some(text), ..Attachment::default() });
            }
        }
        self.editor.set_holds_log(log::is_asked_for(&self.page.document.state.pipeline));
    }

    fn act(&mut self, action: impl Into<Action>) {
        self.act_with(action, &Attachment::default());
    }

    fn act_with(&mut self, action: impl Into<Action>, attachment: &Attachment) {
        for effect in self.page.update(action.into()) {
            self.carry_out(effect, attachment);
        }
    }

    fn carry_out(&mut self, effect: Effect, attachment: &Attachment) {
        let (state, services) = (&self.page.document.state, &self.services);
        match effect {
            Effect::Worker(effect) => self.use_worker(effect),
            Effect::Editor(effect) => self.use_editor(effect, attachment),
            Effect::Storage(effect) => self.use_storage(effect),
            Effect::Address(effect) => address::carry_out(effect),
            Effect::Course(effect) => self.course.carry_out(effect, services),
            Effect::Share(effect) => sharing::carry_out(effect, state, services),
            Effect::StartTimer(timer, milliseconds) => {
                let services = services.clone();
                self.timers.insert(timer, Timeout::new(milliseconds, move || services.send(Action::Elapsed(timer))));
            }
            Effect::StopTimer(timer) => drop(self.timers.remove(&timer)),
            Effect::FetchExample(example, crash) => services.later(fetch_example(example, crash)),
            Effect::ReadFile(ticket) => match &attachment.folder {
                Some(folder) => self.read_folder(ticket, folder.clone()),
                None => self.read_file(ticket, attachment.file.clone().unwrap_throw()),
            },
            Effect::DownloadSource => {
                if browser::download("input.mlir", &state.source).is_err() {
                    services.send(Notice::Problem("The text could not be downloaded. Copy it instead.".into()));
                }
            }
            Effect::KeepSiteOffline => offline::keep_site(),
        }
    }

    fn use_worker(&self, effect: WorkerEffect) {
        let (source, worker) = (&self.page.document.state.source, self.services.worker.clone());
        match effect {
            WorkerEffect::Run(job) => worker.run(job, source),
            WorkerEffect::SupplySource => worker.supply(source),
            WorkerEffect::Stop => worker.stop(),
            WorkerEffect::Trace(ticket, target) => self.services.later(async move {
                selection::Event::Heard(ticket, worker.answer(request::Trace { target }).await.flatten().map(Box::new))
            }),
            WorkerEffect::Reduce { ticket, afresh } => self
                .services
                .later(async move { reduce::Event::Heard(ticket, worker.answer(request::Reduce { afresh }).await) }),
            WorkerEffect::Reprint(way) => self.services.later(async move {
                let reprint = match way {
                    Reprinting::Format => worker.answer(request::Format {}).await,
                    Reprinting::ContinueFrom(stage) => worker.answer(request::ContinueFrom { stage }).await,
                };
                input::Event::Reprinted(way, reprint.flatten())
            }),
            WorkerEffect::Isolate(ticket, ops) => self
                .services
                .later(async move { input::Event::Isolated(ticket, worker.answer(request::Isolate { ops }).await) }),
            WorkerEffect::FetchUpgraded => self.services.later(async move {
                input::Event::Upgraded(worker.answer(request::Text { stage: 0 }).await.flatten())
            }),
        }
    }

    fn use_editor(&self, effect: EditorEffect, attachment: &Attachment) {
        let editor = &self.editor;
        match effect {
            EditorEffect::Open => editor.open(&self.page.document.state.source),
            EditorEffect::ReplaceAll { module, pipeline } => editor.replace_all(&module.into(), &pipeline),
            EditorEffect::ReplaceAllByFile { pipeline } => {
                editor.replace_all(attachment.text.as_ref().unwrap_throw(), &pipeline);
            }
            EditorEffect::Replace(changes) => editor.replace(&changes),
            EditorEffect::RecordPipeline(pipeline) => editor.record_pipeline(&pipeline),
            EditorEffect::Undo => editor.undo(),
            EditorEffect::Underline(stages) => editor.mark(stages.iter().flat_map(|stages| stages.diagnostics())),
            EditorEffect::Light(trace) => editor.light(trace.as_deref()),
            EditorEffect::Reveal(place) => editor.reveal(&place),
            EditorEffect::Find => editor.find(),
        }
    }

    fn use_storage(&self, effect: StorageEffect) {
        let store = self.page.document.storage.clone();
        match effect {
            StorageEffect::ReadHistory(ticket) => self.services.later(async move {
                let history = store.history().await;
                let (released_draft, location) = (store::released_draft(), address::location());
                navigation::Event::HistoryRead { ticket, history, released_draft, location }
            }),
            StorageEffect::ReadText(ticket, entry) => self
                .services
                .later(async move { navigation::Event::TextRead(ticket, store.restore(&entry).await.map(Box::new)) }),
            StorageEffect::ReadReleasedDraft => {
                if let Some(json) = store::released_draft() {
                    self.services.send(recent::Event::ReleasedDraft(json));
                }
            }
            StorageEffect::RemoveReleasedDraft { id, json } => {
                spawn_local(async move { store.remove_released_draft(&id, json).await });
            }
            StorageEffect::SaveWrap(wrap) => preferences::set_wraps_lines(wrap),
        }
    }

    fn read_folder(&self, ticket: Ticket, folder: Folder) {
        let (send, on_progress) =
            (self.send.clone(), self.services.with(move |share| input::Event::Reading(ticket, share)));
        spawn_local(async move {
            send.emit(match editor::read_folder(&folder, on_progress).await {
                Ok(log) => Message::FileRead(ticket, Contents::Log, log),
                Err(why) => Message::Act(input::Event::NotRead(ticket, why).into()),
            });
        });
    }

    fn read_file(&self, ticket: Ticket, file: File) {
        let (send, on_progress) =
            (self.send.clone(), self.services.with(move |share| input::Event::Reading(ticket, share)));
        spawn_local(async move {
            let text = match conversion::text_of(&file).await {
                Some(converted) => converted.map_err(|refusal| input::Event::NotConverted(ticket, refusal)),
                None => editor::read_text(&file, on_progress).await.map_err(|why| input::Event::NotRead(ticket, why)),
            };
            send.emit(match text {
                Ok(text) => match browser::string_of(&text) {
                    lesson if course::is_lesson(&lesson) => {
                        Message::Act(course::Event::FileRead(file.name(), lesson).into())
                    }
                    other => Message::FileRead(ticket, Contents::of(&other), text),
                },
                Err(event) => Message::Act(event.into()),
            });
        });
    }
}

async fn fetch_example(example: &'static Example, crash: Option<&'static Crash>) -> Action {
    match browser::fetch_text(&format!("examples/{}", example.file)).await {
        Some(source) => {
            Action::OpenExample(State { source, pipeline: example.pipeline.into(), ..State::default() }, crash)
        }
        None => Notice::Problem(format!("“{}” could not be fetched. Are you offline?", example.title)).into(),
    }
}
