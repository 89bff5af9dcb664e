//! The course: the Rust side of ts/course/, which is fetched with its lessons when it is first needed.

use js_sys::Function;
use stepdown_core::engine::link::{Layout, State};
use stepdown_core::engine::request;
use stepdown_core::engine::trace::Pick;
use stepdown_web::document::{Change, Slot};
use stepdown_web::protocol::BUILD;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{Action, Activity, Page};
use super::{document, selection};
use crate::notice::Notice;

#[wasm_bindgen(js_namespace = StepdownCourse)]
extern "C" {
    #[wasm_bindgen(js_name = Course)]
    type Script;

    #[wasm_bindgen(constructor, js_class = Course)]
    fn new(on_request: JsValue) -> Script;
    #[wasm_bindgen(method)]
    fn element(this: &Script) -> web_sys::Node;
    #[wasm_bindgen(method, js_name = showList)]
    fn show_list(this: &Script);
    /// False if there is no such lesson.
    #[wasm_bindgen(method)]
    fn open(this: &Script, name: &str) -> bool;
    #[wasm_bindgen(method)]
    fn close(this: &Script);
}

pub enum Event {
    ShowList,
    Loaded,
    NotLoaded,
    Request(Request),
}

/// A call from the script. ts/course/host.ts says what each verb does.
pub struct Request {
    verb: String,
    text: String,
    reply: Function,
}

#[derive(Default)]
pub struct Course {
    script: Option<Script>,
    wants_list: bool,
    /// Those about a run wait for its end.
    waiting: Vec<Request>,
}

impl Page {
    pub fn course(&mut self, event: Event) {
        match event {
            Event::ShowList => match &self.course.script {
                Some(script) => script.show_list(),
                None => self.course.wants_list = true,
            },
            Event::Loaded => {
                let act = self.services.act.clone();
                let on_request = Closure::<dyn Fn(String, String, Function)>::new(move |verb, text, reply| {
                    act.emit(Action::Course(Event::Request(Request { verb, text, reply })));
                });
                self.course.script = Some(Script::new(on_request.into_js_value()));
                self.follow_lesson();
                if self.course.wants_list {
                    self.course(Event::ShowList);
                }
            }
            Event::NotLoaded => {
                self.course = Course::default();
                self.leave_lesson("The lessons could not be fetched. Are you offline?".into());
            }
            Event::Request(request) => self.serve(request),
        }
    }

    /// Shows the lesson that the document is in, if any.
    pub fn follow_lesson(&mut self) {
        match (self.document.lesson(), &self.course.script) {
            (Some(name), Some(script)) if !script.open(name) => {
                self.leave_lesson(format!("There is no lesson called “{name}”. Lessons, at the top, lists them all."));
            }
            (None, Some(script)) => script.close(),
            _ => {}
        }
    }

    pub fn answer_course(&mut self) {
        std::mem::take(&mut self.course.waiting).into_iter().for_each(|request| self.serve(request));
    }

    pub fn lesson_pane(&self) -> Html {
        let in_lesson = self.document.lesson().is_some();
        let on = |event: fn() -> Event| self.services.act.reform(move |_| Action::Course(event()));
        match &self.course.script {
            Some(script) if in_lesson => Html::VRef(script.element()),
            None if in_lesson || self.course.wants_list => html! {
                <script src={format!("course.js?{BUILD}")} onload={on(|| Event::Loaded)} onerror={on(|| Event::NotLoaded)} />
            },
            _ => Html::default(),
        }
    }

    fn leave_lesson(&mut self, problem: String) {
        if self.document.lesson().is_some() {
            self.give_up_lesson(Notice::Problem(problem));
        } else {
            self.services.act.emit(Action::Notify(Notice::Problem(problem)));
        }
    }

    fn serve(&mut self, request: Request) {
        match request.verb.as_str() {
            // The user has left the lesson since it asked.
            _ if self.document.lesson().is_none() => request.answer(None),
            "scene" => request.answer(match self.document.slot() {
                Slot::Lesson { scene, .. } => Some(scene.clone()),
                _ => None,
            }),
            "enter" => match serde_json::from_str(&request.text) {
                Ok((scene, original)) => self.enter_scene(scene, original, move |is_edited| {
                    request.answer(is_edited.then(String::new));
                }),
                Err(_) => request.answer(None),
            },
            "restart" => {
                if let Ok(State { source, pipeline, options, .. }) = serde_json::from_str(&request.text) {
                    self.replace_text(Change::Restart, &source, Some(pipeline));
                    self.document.state.options = options;
                    self.notify(Some(Notice::changed("The lesson’s own text is back.")));
                }
                request.answer(None);
            }
            "close" => self.services.act.emit(Action::Document(document::Event::BackToDraft)),
            _ if self.activity == Activity::Running => self.course.waiting.push(request),
            "select" => {
                self.document.state.view.layout = Layout::Stages;
                self.select_for_lesson(request);
            }
            _ => {
                let selected = self.selection.trace.as_ref().map(|trace| trace.pick);
                self.judge(request, selected);
            }
        }
    }

    /// Answers with an empty text if the op was found.
    fn select_for_lesson(&self, request: Request) {
        let services = self.services.clone();
        spawn_local(async move {
            let trace = services.engine.answer(request::FindOp { path: request.text.clone() }).await.flatten();
            let shown = trace.map(|trace| services.act.emit(Action::Select(selection::Action::Show(Box::new(trace)))));
            request.answer(shown.map(|()| String::new()));
        });
    }

    /// Answers with the feedback, which is empty for a right answer.
    fn judge(&self, request: Request, selected: Option<Pick>) {
        let engine = self.services.engine.clone();
        spawn_local(async move {
            let verdict = engine.answer(request::Judge { submission: request.text.clone(), selected }).await;
            request.answer(verdict.map(|verdict| verdict.map_or_else(|feedback| feedback, |()| String::new())));
        });
    }
}

impl Request {
    fn answer(&self, text: Option<String>) {
        let _ = self.reply.call1(&JsValue::NULL, &text.into());
    }
}
