//! The editor: the Rust side of ts/editor.ts.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::{Array, JsString, Promise};
use serde::{Deserialize, Serialize};
use stepdown_core::engine::fix::Change;
use stepdown_core::engine::limits;
use stepdown_core::engine::logs::log_of_tree;
use stepdown_core::engine::outline::Field;
use stepdown_core::engine::request;
use stepdown_core::engine::trace::Trace;
use stepdown_core::{Diagnostic, Place, Severity};
use stepdown_web::highlight;
use stepdown_web::page::editing::{Step, StepKind};
use stepdown_web::page::log::Contents;
use stepdown_web::splice::Splice;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::File;
use yew::{Callback, Html};

use crate::browser;
use crate::worker::WorkerHandle;

#[wasm_bindgen(js_namespace = StepdownEditor)]
extern "C" {
    #[wasm_bindgen(js_name = Editor)]
    #[derive(Clone)]
    type CodeMirror;

    #[wasm_bindgen(constructor, js_class = Editor)]
    fn new(
        on_change: JsValue,
        on_paste: JsValue,
        on_files: JsValue,
        on_folder: JsValue,
        tokenize: JsValue,
        vocabulary: JsValue,
        on_click: JsValue,
    ) -> CodeMirror;
    #[wasm_bindgen(method)]
    fn element(this: &CodeMirror) -> web_sys::Node;
    #[wasm_bindgen(method)]
    fn find(this: &CodeMirror);
    #[wasm_bindgen(method, js_name = chooseFile)]
    fn choose_file(this: &CodeMirror);
    #[wasm_bindgen(method, js_name = chooseFolder)]
    fn choose_folder(this: &CodeMirror);
    #[wasm_bindgen(method)]
    fn open(this: &CodeMirror, text: &str);
    #[wasm_bindgen(method)]
    fn mark(this: &CodeMirror, marks: JsValue);
    #[wasm_bindgen(method)]
    fn replace(this: &CodeMirror, changes: JsValue);
    #[wasm_bindgen(method, js_name = replaceAll)]
    fn replace_all(this: &CodeMirror, module: &JsString, pipeline: JsValue);
    #[wasm_bindgen(method, js_name = recordPipeline)]
    fn record_pipeline(this: &CodeMirror, pipeline: JsValue);
    #[wasm_bindgen(method)]
    fn undo(this: &CodeMirror);
    #[wasm_bindgen(method)]
    fn light(this: &CodeMirror, extents: JsValue, picked: bool, anchor: Option<u32>);
    #[wasm_bindgen(method)]
    fn reveal(this: &CodeMirror, place: JsValue);

    #[wasm_bindgen(catch, js_name = readText)]
    async fn read_file(file: &File, limit: usize, on_progress: &Closure<dyn Fn(f64)>) -> Result<JsValue, JsValue>;

    /// From ts/editor/folders.ts.
    #[derive(Clone)]
    pub type Folder;

    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Folder) -> String;
    #[wasm_bindgen(catch, js_name = readFolder)]
    async fn read_dumps(folder: &Folder, limit: usize, on_progress: &Closure<dyn Fn(f64)>) -> Result<JsValue, JsValue>;
}

#[derive(Serialize)]
struct Mark<'a> {
    place: &'a Place,
    severity: &'static str,
    message: &'a str,
}

/// The same as `Step` in ts/editor.ts.
#[derive(Deserialize)]
struct ReportedStep {
    kind: StepKind,
    splice: Option<ReportedSplice>,
    pipeline: Option<String>,
}

#[derive(Deserialize)]
struct ReportedSplice(usize, usize, #[serde(with = "serde_wasm_bindgen::preserve")] JsString, usize);

impl From<ReportedStep> for Step {
    fn from(ReportedStep { kind, splice, pipeline }: ReportedStep) -> Self {
        let splice = splice.map(|ReportedSplice(from, to, text, units)| Splice {
            from,
            to,
            text: browser::string_of(&text),
            units,
        });
        let pipeline = pipeline.and_then(|json| serde_json::from_str(&json).ok());
        Self { kind, splice, pipeline }
    }
}

pub enum Event {
    /// [`Editor::take_steps`] has more.
    Edited,
    /// These were chosen or dropped.
    Files(Vec<File>),
    Folder(Folder),
    /// The first and the last line that were clicked or dragged over, counted from 1.
    Clicked(u32, u32),
    /// What was pasted in place of the whole text is more than a module, or replaces a log. The editor has not taken it.
    Pasted(Contents, String),
}

#[derive(Clone)]
pub struct Editor {
    code_mirror: CodeMirror,
    /// Those that the page has yet to take. They go before any message that waits, so no message carries them.
    steps: Rc<RefCell<Vec<Step>>>,
    holds_log: Rc<Cell<bool>>,
}

impl Editor {
    /// CodeMirror must not be called from within its own update, so the `listener` must put off its work.
    pub fn new(listener: Callback<Event>, worker: WorkerHandle) -> Self {
        let tell = move |event| listener.emit(event);
        let (tell_change, tell_files) = (tell.clone(), tell.clone());
        let steps = Rc::<RefCell<Vec<Step>>>::default();
        let queue = steps.clone();
        let on_change = Closure::<dyn Fn(JsValue) -> Result<(), JsValue>>::new(move |step| {
            queue.borrow_mut().push(serde_wasm_bindgen::from_value::<ReportedStep>(step)?.into());
            tell_change(Event::Edited);
            Ok(())
        });
        let on_files = Closure::<dyn Fn(Vec<File>)>::new(move |files| tell_files(Event::Files(files)));
        let tell_click = tell.clone();
        let on_click = Closure::<dyn Fn(u32, u32)>::new(move |first, last| tell_click(Event::Clicked(first, last)));
        let tell_folder = tell.clone();
        let on_folder = Closure::<dyn Fn(Folder)>::new(move |folder| tell_folder(Event::Folder(folder)));
        let holds_log = Rc::new(Cell::new(false));
        let replaces_log = holds_log.clone();
        let on_paste = Closure::<dyn Fn(JsString) -> bool>::new(move |text: JsString| {
            let text = browser::string_of(&text);
            let contents = Contents::of(&text);
            let is_more_than_an_edit =
                !matches!(contents, Contents::Module) || (replaces_log.get() && !text.is_empty());
            is_more_than_an_edit.then(|| tell(Event::Pasted(contents, text))).is_some()
        });
        let tokenize = Closure::<dyn Fn(String) -> JsValue>::new(|line: String| {
            let pieces = highlight::pieces(&line).into_iter();
            to_js(&pieces.map(|(class, text)| (class, text.encode_utf16().count())).collect::<Vec<_>>())
        });
        let vocabulary = Closure::<dyn Fn() -> Promise>::new(move || future_to_promise(vocabulary(worker.clone())));
        let code_mirror = CodeMirror::new(
            on_change.into_js_value(),
            on_paste.into_js_value(),
            on_files.into_js_value(),
            on_folder.into_js_value(),
            tokenize.into_js_value(),
            vocabulary.into_js_value(),
            on_click.into_js_value(),
        );
        Self { code_mirror, steps, holds_log }
    }

    pub fn take_steps(&self) -> Vec<Step> {
        self.steps.take()
    }

    pub fn view(&self) -> Html {
        Html::VRef(self.code_mirror.element())
    }

    /// Opens the panel for search and replace.
    pub fn find(&self) {
        self.code_mirror.find();
    }

    /// Shows the browser's file picker.
    pub fn choose_file(&self) {
        self.code_mirror.choose_file();
    }

    pub fn choose_folder(&self) {
        self.code_mirror.choose_folder();
    }

    /// A module that is pasted over a log needs another pipeline, so it is no ordinary edit.
    pub fn set_holds_log(&self, holds_log: bool) {
        self.holds_log.set(holds_log);
    }

    /// Shows another text, with an undo history of its own. Its lines must end in `\n` alone, for splices to fit.
    pub fn open(&self, text: &str) {
        self.code_mirror.open(text);
    }

    /// Underlines these diagnostics, and no others.
    pub fn mark<'a>(&self, diagnostics: impl Iterator<Item = &'a Diagnostic>) {
        let marks = diagnostics.flat_map(|diagnostic| {
            let severity = match diagnostic.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                _ => "info",
            };
            let places = diagnostic.place.iter().chain(&diagnostic.repeats).filter(|place| !place.is_in_second_file);
            places.map(move |place| Mark { place, severity, message: &diagnostic.message })
        });
        self.code_mirror.mark(to_js(&marks.collect::<Vec<_>>()));
    }

    /// Makes these changes, as one step that can be undone.
    pub fn replace(&self, changes: &[Change]) {
        self.code_mirror.replace(to_js(&changes));
    }

    /// Replaces the whole text, as one step that can be undone. `pipeline` is what it was and what it has become.
    pub fn replace_all(&self, module: &JsString, pipeline: &[Field; 2]) {
        self.code_mirror.replace_all(module, pipelines_to_js(pipeline));
    }

    /// Makes a change of the pipeline alone a step that can be undone.
    pub fn record_pipeline(&self, pipeline: &[Field; 2]) {
        self.code_mirror.record_pipeline(pipelines_to_js(pipeline));
    }

    pub fn undo(&self) {
        self.code_mirror.undo();
    }

    /// Lights up the lines that an op goes back to, and no others, and brings into view the one that it is followed from.
    pub fn light(&self, trace: Option<&Trace>) {
        let Some(trace) = trace else { return self.code_mirror.light(Array::new().into(), false, None) };
        let followed = trace.origins.first().map(|origin| origin.place.line);
        let anchor = followed.or(trace.source_lines.first().map(|(first, _)| *first));
        self.code_mirror.light(to_js(&trace.source_lines), trace.pick.stage == 0, anchor);
    }

    /// Scrolls to a place, and puts the cursor there.
    pub fn reveal(&self, place: &Place) {
        self.code_mirror.reveal(to_js(place));
    }
}

/// The file's text, or the rest of a sentence that starts with its name and says why not.
pub async fn read_text(file: &File, on_progress: Callback<f64>) -> Result<JsString, String> {
    let on_progress = Closure::new(move |share| on_progress.emit(share));
    let text = read_file(file, limits::SOURCE_BYTES, &on_progress).await;
    text.map(JsCast::unchecked_into).map_err(message_of)
}

/// The same for a folder, whose dumps become one log.
pub async fn read_folder(folder: &Folder, on_progress: Callback<f64>) -> Result<JsString, String> {
    let on_progress = Closure::new(move |share| on_progress.emit(share));
    let dumps = read_dumps(folder, limits::SOURCE_BYTES, &on_progress).await.map_err(message_of)?;
    let path_and_text = |dump: JsValue| {
        let string_at = |index| browser::string_of(dump.unchecked_ref::<Array>().get(index).unchecked_ref());
        (string_at(0), string_at(1))
    };
    let log = log_of_tree(dumps.unchecked_into::<Array>().iter().map(path_and_text).collect());
    log.map(JsString::from)
        .ok_or_else(|| "has no dumps. Open a folder that --mlir-print-ir-tree-dir has written.".into())
}

fn message_of(error: JsValue) -> String {
    error.unchecked_into::<js_sys::Error>().message().into()
}

async fn vocabulary(worker: WorkerHandle) -> Result<JsValue, JsValue> {
    Ok(worker.answer(request::Vocabulary {}).await.flatten().into())
}

/// The editor only hands them back, so it gets them as JSON. Nothing if they are the same.
fn pipelines_to_js([before, after]: &[Field; 2]) -> JsValue {
    to_js(&(before != after).then(|| [before, after].map(|field| serde_json::to_string(field).ok())))
}

/// Only for texts, small numbers and lists of them, which JavaScript can always hold.
fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_throw()
}
