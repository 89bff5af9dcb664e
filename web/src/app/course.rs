//! The Rust side of ts/course/: the script's pane, and the course's effects.
//!
//! The model gives an effect that needs the script only once it has been told that the script has loaded.

use std::cell::OnceCell;

use js_sys::Function;
use stepdown_core::engine::request;
use stepdown_web::page::course::{Event, Request};
use stepdown_web::page::effect::{CourseEffect, CourseReply};
use stepdown_web::page::selection;
use stepdown_web::protocol::BUILD;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::address;
use crate::services::Services;
use crate::store::Page;

#[wasm_bindgen(js_namespace = StepdownCourse)]
extern "C" {
    #[wasm_bindgen(js_name = Course)]
    type Script;

    #[wasm_bindgen(constructor, js_class = Course)]
    fn new(on_request: JsValue, reader_url: &str, is_embedded: bool) -> Script;
    #[wasm_bindgen(method)]
    fn element(this: &Script) -> web_sys::Node;
    #[wasm_bindgen(method, js_name = showList)]
    fn show_list(this: &Script);
    #[wasm_bindgen(method)]
    fn open(this: &Script, name: &str, packed: Option<String>);
    #[wasm_bindgen(method, js_name = openFile)]
    fn open_file(this: &Script, name: &str, text: &str);
    #[wasm_bindgen(method)]
    fn close(this: &Script);
}

#[derive(Default)]
pub struct Course {
    script: OnceCell<Script>,
}

impl Course {
    /// The open lesson, or the tag that fetches the script.
    pub fn pane(&self, page: &Page, services: &Services) -> Html {
        let lesson = page.document.lesson();
        if page.course.needs_script(lesson) {
            let (onload, onerror) = (services.on(|| Event::Loaded), services.on(|| Event::NotLoaded));
            return html! { <script src={format!("course.js?{BUILD}")} {onload} {onerror} /> };
        }
        lesson.and(self.script.get()).map_or_else(Html::default, |script| Html::VRef(script.element()))
    }

    pub fn carry_out(&self, effect: CourseEffect, services: &Services) {
        let script = || self.script.get_or_init(|| start_script(services.clone()));
        let services = services.clone();
        match effect {
            CourseEffect::ShowList => script().show_list(),
            CourseEffect::OpenLesson(name) => script().open(&name, address::packed_lesson(&name)),
            CourseEffect::OpenFile { name, text } => script().open_file(&name, &text),
            CourseEffect::CloseLesson => script().close(),
            CourseEffect::Reply(reply, text) => reply(text),
            CourseEffect::SelectOp(path, reply) => spawn_local(async move {
                let trace = services.worker.answer(request::FindOp { path }).await.flatten();
                let shown = trace.map(|trace| services.send(selection::Event::Show(Box::new(trace))));
                reply(shown.map(|()| String::new()));
            }),
            CourseEffect::Judge { submission, selected, reply } => spawn_local(async move {
                let verdict = services.worker.answer(request::Judge { submission, selected }).await;
                reply(verdict.map(|verdict| verdict.map_or_else(|feedback| feedback, |()| String::new())));
            }),
        }
    }
}

fn start_script(services: Services) -> Script {
    let on_request = Closure::<dyn Fn(String, String, Function)>::new(move |verb: String, text, resolve: Function| {
        let reply: CourseReply = Box::new(move |text| drop(resolve.call1(&JsValue::NULL, &text.into())));
        match Request::parse(&verb, text) {
            Some(request) => services.send(Event::Asked(request, reply)),
            None => reply(None),
        }
    });
    Script::new(on_request.into_js_value(), &format!("lesson-reader.js?{BUILD}"), address::is_embedded())
}
