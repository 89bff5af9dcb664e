//! The editor: the Rust side of ts/editor.ts.

use serde::Serialize;
use stepdown_core::internal::Pasted;
use stepdown_core::{Diagnostic, Place, Severity};
use stepdown_web::highlight;
use wasm_bindgen::prelude::*;
use yew::{Callback, Html};

#[wasm_bindgen(js_namespace = StepdownEditor)]
extern "C" {
    #[wasm_bindgen(js_name = Editor)]
    type CodeMirror;

    #[wasm_bindgen(constructor, js_class = Editor)]
    fn new(
        on_change: JsValue,
        on_pipeline: JsValue,
        on_paste: JsValue,
        tokenize: JsValue,
        on_click: JsValue,
    ) -> CodeMirror;
    #[wasm_bindgen(method)]
    fn element(this: &CodeMirror) -> web_sys::Node;
    #[wasm_bindgen(method)]
    fn text(this: &CodeMirror) -> String;
    #[wasm_bindgen(method)]
    fn open(this: &CodeMirror, text: &str);
    #[wasm_bindgen(method)]
    fn mark(this: &CodeMirror, marks: JsValue);
    #[wasm_bindgen(method)]
    fn replace(this: &CodeMirror, places: JsValue, text: &str);
    #[wasm_bindgen(method, js_name = replaceAll)]
    fn replace_all(this: &CodeMirror, replacement: JsValue);
    #[wasm_bindgen(method)]
    fn light(this: &CodeMirror, extents: JsValue, picked: bool);
    #[wasm_bindgen(method)]
    fn reveal(this: &CodeMirror, place: JsValue);
}

#[derive(Serialize)]
struct Mark<'a> {
    place: &'a Place,
    severity: &'static str,
    message: &'a str,
}

#[derive(Serialize)]
struct Replacement<'a> {
    module: &'a str,
    pipeline: Option<[&'a str; 2]>,
}

pub enum Event {
    Edited,
    /// A line was clicked, counted from 1.
    Clicked(u32),
    /// A replacement, or undoing or redoing one, gives the pipeline this text.
    Pipeline(String),
    /// What was pasted is more than a module. The editor has not taken it.
    Report(Pasted),
}

pub struct Editor(CodeMirror);

impl Editor {
    pub fn new(listener: Callback<Event>) -> Self {
        // CodeMirror must not be called from within its own update, so the news waits until that is over.
        let tell = move |event| {
            let listener = listener.clone();
            wasm_bindgen_futures::spawn_local(async move { listener.emit(event) });
        };
        let (tell_change, tell_pipeline) = (tell.clone(), tell.clone());
        let tell_click = tell.clone();
        let on_click = Closure::<dyn Fn(u32)>::new(move |line| tell_click(Event::Clicked(line)));
        let on_change = Closure::<dyn Fn()>::new(move || tell_change(Event::Edited));
        let on_pipeline = Closure::<dyn Fn(String)>::new(move |pipeline| tell_pipeline(Event::Pipeline(pipeline)));
        let on_paste = Closure::<dyn Fn(String) -> bool>::new(move |text: String| {
            Pasted::read(&text).map(|report| tell(Event::Report(report))).is_some()
        });
        let tokenize = Closure::<dyn Fn(String) -> JsValue>::new(|line: String| {
            let tokens = highlight::tokens(&line).into_iter();
            to_js(&tokens.map(|(class, text)| (class, text.encode_utf16().count())).collect::<Vec<_>>())
        });
        Self(CodeMirror::new(
            on_change.into_js_value(),
            on_pipeline.into_js_value(),
            on_paste.into_js_value(),
            tokenize.into_js_value(),
            on_click.into_js_value(),
        ))
    }

    pub fn view(&self) -> Html {
        Html::VRef(self.0.element())
    }

    pub fn text(&self) -> String {
        self.0.text()
    }

    /// Shows another text, with an undo history of its own.
    pub fn open(&self, text: &str) {
        self.0.open(text);
    }

    /// Underlines these diagnostics, and no others.
    pub fn mark<'a>(&self, diagnostics: impl Iterator<Item = &'a Diagnostic>) {
        let marks = diagnostics.filter_map(|diagnostic| {
            let severity = match diagnostic.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                _ => "info",
            };
            Some(Mark { place: diagnostic.place.as_ref()?, severity, message: &diagnostic.message })
        });
        self.0.mark(to_js(&marks.collect::<Vec<_>>()));
    }

    /// Writes `text` at each place, as one step that can be undone.
    pub fn replace(&self, places: &[Place], text: &str) {
        self.0.replace(to_js(&places), text);
    }

    /// Replaces the whole text, and perhaps the first pipeline by the second, as one step that can be undone.
    pub fn replace_all(&self, module: &str, pipeline: Option<[&str; 2]>) {
        self.0.replace_all(to_js(&Replacement { module, pipeline }));
    }

    /// Lights up these stretches of lines, and no others. With `picked`, the first is the selected op itself.
    pub fn light(&self, extents: &[(u32, u32)], picked: bool) {
        self.0.light(to_js(&extents), picked);
    }

    /// Scrolls to a place, and puts the cursor there.
    pub fn reveal(&self, place: &Place) {
        self.0.reveal(to_js(place));
    }
}

fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_or_default()
}
