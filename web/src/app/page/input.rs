//! What puts a new text in the editor: a file, a pasted report, Format, and Continue from here. Each is one step that can be undone.

use js_sys::JsString;
use stepdown_core::engine::pasted::Pasted;
use stepdown_core::engine::reprint::Reprint;
use stepdown_core::engine::request;
use stepdown_web::document::Change;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use super::{Action, Activity, Page};
use crate::notice::Notice;
use crate::{address, editor};

pub enum Event {
    Open(Vec<File>),
    /// The share of one attempt's file that has been read.
    Reading(u32, f64),
    /// Its text, or why there is none.
    Read(u32, Result<JsString, String>),
    Find,
    Ask(Wish),
    Heard(Wish, Option<Reprint>),
}

#[derive(Clone, Copy)]
pub enum Wish {
    Format,
    ContinueFrom(usize),
}

#[derive(Default)]
pub struct Input {
    /// Tells a file from one that was chosen after it.
    attempt: u32,
    pub opening: Option<Opening>,
    /// Waits for the run to end, so that it is about the latest text.
    wish: Option<Wish>,
}

pub struct Opening {
    pub name: String,
    /// `None` once the file is read, while the worker parses it.
    pub read: Option<f64>,
}

impl Input {
    /// Drops whatever is under way.
    pub fn forget(&mut self) {
        *self = Self { attempt: self.attempt.wrapping_add(1), ..Self::default() };
    }
}

/// A further sentence for a notice, if the report has more IR than its module.
fn left_out(report: &Pasted) -> String {
    report.left_out().map(|lines| format!(" Left out the IR on {lines}.")).unwrap_or_default()
}

impl Page {
    /// Gives the notice to show, if there is one.
    pub fn input(&mut self, event: Event) -> Option<Notice> {
        match event {
            Event::Open(files) if files.len() > 1 => return Some(Notice::Problem("Open one file at a time.".into())),
            Event::Open(files) => self.read_file(files.into_iter().next()?),
            Event::Reading(attempt, _) | Event::Read(attempt, _) if attempt != self.input.attempt => {}
            Event::Reading(_, share) => self.input.opening.as_mut()?.read = Some(share),
            Event::Read(_, Ok(text)) => self.take_file(&text),
            Event::Read(_, Err(reason)) => {
                let name = self.input.opening.take()?.name;
                return Some(Notice::Problem(format!("{name} {reason} Your text is unchanged.")));
            }
            Event::Find => self.editor.find(),
            Event::Ask(wish) => {
                self.input.wish = Some(wish);
                self.ask_for_reprint();
            }
            Event::Heard(..) if self.activity == Activity::Running => {
                return Some(Notice::Problem("The text or the pipeline changed meanwhile. Try again.".into()));
            }
            Event::Heard(wish, reprint) => return Some(self.take_reprint(wish, reprint)),
        }
        None
    }

    /// The worker has reported on the latest text, or has failed.
    pub fn input_was_read(&mut self) {
        self.input.opening.take_if(|opening| opening.read.is_none());
        self.ask_for_reprint();
    }

    /// `pasted` is the whole text that `report` was read from.
    pub fn take_report(&mut self, report: &Pasted, pasted: String) {
        let pipeline = report.pipeline();
        let taken = if pipeline.is_some() { "the module and the command" } else { "the module" };
        let mut message = format!("Took {taken} from what you pasted.{}", left_out(report));
        if pasted != report.module && !address::is_embedded() {
            self.document.keep_pasted(pasted);
            message.push_str(" All of it is under Recent.");
        }
        self.replace_text(Change::Paste, &report.module, pipeline);
        self.crash = None;
        self.notify(Some(Notice::changed(message)));
    }

    fn read_file(&mut self, file: File) {
        self.input.forget();
        self.input.opening = Some(Opening { name: file.name(), read: Some(0.0) });
        let (tell, attempt) = (self.services.act.reform(Action::Input), self.input.attempt);
        spawn_local(async move {
            let text = editor::read_text(&file, tell.reform(move |share| Event::Reading(attempt, share))).await;
            tell.emit(Event::Read(attempt, text));
        });
    }

    fn take_file(&mut self, text: &JsString) {
        self.input.opening.iter_mut().for_each(|opening| opening.read = None);
        self.visit_file();
        (self.stages, self.crash, self.notice) = (None, None, None);
        let report = editor::report_in(text);
        let module = report.as_ref().map(|report| JsString::from(report.module.as_str()));
        let pipeline = report.as_ref().and_then(Pasted::pipeline);
        self.put_in_editor(module.as_ref().unwrap_or(text), pipeline);
        if let Some(report) = report.filter(|report| !report.other_ir.is_empty()) {
            self.notify(Some(Notice::Done(format!("Took the module from the file.{}", left_out(&report)))));
        }
    }

    fn ask_for_reprint(&mut self) {
        let Some(wish) = self.input.wish.take_if(|_| self.activity != Activity::Running) else { return };
        let engine = self.services.engine.clone();
        self.services.later(async move {
            let reprint = match wish {
                Wish::Format => engine.answer(request::Format {}).await.flatten(),
                Wish::ContinueFrom(stage) => engine.answer(request::ContinueFrom { stage }).await.flatten(),
            };
            Action::Input(Event::Heard(wish, reprint))
        });
    }

    fn take_reprint(&mut self, wish: Wish, reprint: Option<Reprint>) -> Notice {
        let Some(Reprint { module, pipeline, changes }) = reprint else {
            return Notice::Problem(match wish {
                _ if self.activity != Activity::Finished => "The compiler is not running. Run again first.".into(),
                Wish::Format => "Format changed nothing: the input has an error.".into(),
                Wish::ContinueFrom(stage) => format!("Not all of the input got to stage {stage}."),
            });
        };
        if pipeline.is_none() && module == self.document.state.source {
            return Notice::Done("The input is formatted already.".into());
        }
        match wish {
            Wish::ContinueFrom(stage) => {
                self.replace_text(Change::Continue, &module, pipeline);
                self.document.state.view.stage = None;
                Notice::changed(format!("Stage {stage} is now the input, and the passes after it are the pipeline."))
            }
            Wish::Format => {
                self.replace_text(Change::Format, &module, pipeline);
                match changes.is_empty() {
                    true => Notice::changed("Formatted."),
                    false => Notice::ChangedMore(format!("Format also {}.", changes.join(", "))),
                }
            }
        }
    }
}
