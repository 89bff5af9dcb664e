//! What puts a new text in the editor: a file, a pasted report or log, the upgrade, Format, Continue from here, and Isolate.
//!
//! A text that the worker printed is taken only while no run is under way, since it would otherwise undo the edit that
//! started that run.

use stepdown_core::engine::isolate::Chosen;
use stepdown_core::engine::link::State;
use stepdown_core::engine::pasted::Pasted;
use stepdown_core::engine::reprint::Reprint;

use super::editing::{self, Replacement};
use super::effect::{EditorEffect, Effect, Effects, Reprinting, WorkerEffect};
use super::log::{self, Contents, Displaced};
use super::notice::Notice;
use super::run::{Activity, Run};
use super::ticket::{Pending, Ticket};
use crate::document::{Change, Document, Storage};
use crate::protocol::Refusal;

const IS_LOG: &str = "This is a compiler’s log, so its dumps are the stages, and the pipeline is --from-log.";
const CHANGED_MEANWHILE: &str = "The text or the pipeline changed meanwhile. Try again.";

pub enum Event {
    /// Files with these names were chosen or dropped, or one folder.
    Chosen(Vec<String>),
    /// The share of the file that has been read.
    Reading(Ticket, f64),
    Read(Ticket, Contents),
    /// With the rest of a sentence that starts with the file's name.
    NotRead(Ticket, String),
    /// A binary file gives no text.
    NotConverted(Ticket, Refusal),
    /// A paste over the whole text, which may bring another pipeline. The editor has not taken it.
    Pasted(Contents, String),
    Find,
    Reprint(Reprinting),
    Reprinted(Reprinting, Option<Reprint>),
    Isolate(Chosen),
    /// `None` if the run was superseded.
    Isolated(Ticket, Option<Result<Reprint, String>>),
    Upgrade,
    Upgraded(Option<String>),
}

pub(super) enum Outcome {
    Edit(editing::Outcome),
    /// A module from elsewhere takes the place of the text.
    Paste(Replacement),
    /// The editor is getting a file's text, which is to be a visit.
    File(Option<Notice>),
    /// Some ops as a module of their own, which is to be a visit.
    Isolated(Box<State>),
}

#[derive(Default)]
pub struct Input {
    reading: Pending<FileProgress>,
    /// The file that has been read, until the worker has reported on it.
    parsing: Option<FileProgress>,
    /// Waits for the run to end, so that it is about the latest text.
    wanted: Option<Reprinting>,
    isolating: Pending<()>,
    displaced: Displaced,
}

pub struct FileProgress {
    pub name: String,
    /// The share that has been read. `None` once that is all, while the worker parses it.
    pub read: Option<f64>,
}

impl Input {
    pub fn file(&self) -> Option<&FileProgress> {
        self.reading.current().or(self.parsing.as_ref())
    }

    /// Drops whatever is under way.
    pub(super) fn cancel(&mut self) {
        self.reading.cancel();
        self.isolating.cancel();
        (self.parsing, self.wanted) = (None, None);
    }

    /// `keeps_texts` is false in an embed, which has no Recent.
    pub(super) fn update(
        &mut self,
        event: Event,
        document: &mut Document<impl Storage>,
        keeps_texts: bool,
        run: &Run,
        effects: &mut Effects,
    ) -> Option<Outcome> {
        let problem = |message: &str| Some(Outcome::Edit(editing::Outcome::Tell(Notice::Problem(message.to_owned()))));
        match event {
            Event::Chosen(names) if names.len() > 1 => return problem("Open one file at a time."),
            Event::Chosen(mut names) => {
                let name = names.pop()?;
                self.cancel();
                effects.push(Effect::ReadFile(self.reading.start(FileProgress { name, read: Some(0.0) })));
            }
            Event::Reading(ticket, share) => self.reading.get_mut(ticket)?.read = Some(share),
            Event::Read(ticket, contents) => {
                self.parsing = Some(FileProgress { read: None, ..self.reading.finish(ticket)? });
                let pipeline = self.displaced.pipeline_for(&contents, &document.state.pipeline);
                return Some(Outcome::File(take_file(contents, pipeline, &mut document.state, effects)));
            }
            Event::NotRead(ticket, reason) => {
                return problem(&format!("{} {reason} Your text is unchanged.", self.reading.finish(ticket)?.name));
            }
            Event::NotConverted(ticket, Refusal { message, help }) => {
                self.reading.finish(ticket)?;
                // Last, and with no full stop, since it may end in a command.
                let help = help.map_or(String::new(), |help| format!(" To open it, {help}"));
                return problem(&format!("{message}. Your text is unchanged.{help}"));
            }
            Event::Pasted(contents, all) => {
                let pipeline = self.displaced.pipeline_for(&contents, &document.state.pipeline);
                let (module, notice) = match contents {
                    Contents::Module => (all, "Pasted over the log, and took back --from-log.".to_owned()),
                    Contents::Log => (all, IS_LOG.to_owned()),
                    Contents::Report(report) => {
                        let is_kept = keeps_texts && all != report.module;
                        if is_kept {
                            document.keep_pasted(all);
                        }
                        let notice = taken_from(&report, is_kept);
                        (report.module, notice)
                    }
                };
                let notice = Notice::changed(notice);
                return Some(Outcome::Paste(Replacement { change: Change::Paste, module, pipeline, notice }));
            }
            Event::Find => effects.push(EditorEffect::Find),
            Event::Reprint(way) if run.is_running() => self.wanted = Some(way),
            Event::Reprint(way) => effects.push(WorkerEffect::Reprint(way)),
            Event::Reprinted(..) if run.is_running() => return problem(CHANGED_MEANWHILE),
            Event::Reprinted(_, None) if run.activity != Activity::Finished => {
                return problem("The compiler is not running. Run again first.");
            }
            Event::Reprinted(Reprinting::Format, None) => {
                return problem("Format changed nothing: the input has an error.");
            }
            Event::Reprinted(Reprinting::ContinueFrom(stage), None) => {
                return problem(&format!("Not all of the input got to stage {stage}."));
            }
            Event::Reprinted(way, Some(reprint)) => {
                return Some(Outcome::Edit(take_reprint(way, reprint, &mut document.state)));
            }
            Event::Isolate(ops) => effects.push(WorkerEffect::Isolate(self.isolating.start(()), ops)),
            Event::Isolated(ticket, answer) => {
                self.isolating.finish(ticket)?;
                return match answer.filter(|_| !run.is_running()) {
                    Some(Ok(reprint)) => Some(Outcome::Isolated(Box::new(isolated(reprint, &document.state)))),
                    Some(Err(why)) => problem(&format!("Nothing was isolated: {why}.")),
                    None => problem(CHANGED_MEANWHILE),
                };
            }
            Event::Upgrade => effects.push(WorkerEffect::FetchUpgraded),
            Event::Upgraded(None) => return problem("The input is being read again. Try once it is there."),
            Event::Upgraded(Some(_)) if run.is_running() => {}
            Event::Upgraded(Some(module)) => {
                let notice = Notice::changed("The upgraded module is now the input.");
                let replacement = Replacement { change: Change::Upgrade, module, pipeline: None, notice };
                return Some(Outcome::Edit(editing::Outcome::Replace(replacement)));
            }
        }
        None
    }

    /// The worker has reported on the latest text, or has failed.
    pub(super) fn follow(&mut self, run: &Run, effects: &mut Effects) {
        self.parsing = None;
        if let Some(way) = self.wanted.take_if(|_| !run.is_running()) {
            effects.push(WorkerEffect::Reprint(way));
        }
    }
}

/// It goes on through the passes that the whole module had before it.
fn isolated(Reprint { module, pipeline, .. }: Reprint, whole: &State) -> State {
    let switched_off = if pipeline.is_none() { whole.switched_off.clone() } else { Vec::new() };
    let pipeline = pipeline.unwrap_or_else(|| whole.pipeline.clone());
    State { source: module, pipeline, switched_off, options: whole.options.clone(), ..State::default() }
}

fn take_file(contents: Contents, pipeline: Option<String>, state: &mut State, effects: &mut Effects) -> Option<Notice> {
    let pipeline = editing::swap_pipeline(state, pipeline);
    let Contents::Report(report) = contents else {
        effects.push(EditorEffect::ReplaceAllByFile { pipeline });
        return matches!(contents, Contents::Log).then(|| Notice::changed(IS_LOG));
    };
    let notice = left_out(&report).map(|left_out| Notice::Done(format!("Took the module from the file. {left_out}")));
    effects.push(EditorEffect::ReplaceAll { module: report.module, pipeline });
    notice
}

fn taken_from(report: &Pasted, is_kept: bool) -> String {
    let taken = if report.pipeline().is_some() { "the module and the command" } else { "the module" };
    let mut sentences = vec![format!("Took {taken} from what you pasted.")];
    sentences.extend(left_out(report));
    sentences.extend(is_kept.then(|| "All of it is under Recent.".to_owned()));
    sentences.join(" ")
}

/// A sentence for a notice, if the report has more IR than its module.
fn left_out(report: &Pasted) -> Option<String> {
    report.left_out().map(|lines| format!("Left out the IR on {lines}."))
}

fn take_reprint(
    way: Reprinting,
    Reprint { module, pipeline, changes }: Reprint,
    state: &mut State,
) -> editing::Outcome {
    if pipeline.is_none() && module == state.source {
        return editing::Outcome::Tell(Notice::Done("The input is formatted already.".into()));
    }
    let (change, notice) = match way {
        Reprinting::ContinueFrom(stage) => {
            state.view.stage = None;
            let message = match log::is_asked_for(&state.pipeline) {
                true => format!("Stage {stage} of the log is now the input. Add passes to go on from it."),
                false => format!("Stage {stage} is now the input, and the passes after it are the pipeline."),
            };
            (Change::Continue, Notice::changed(message))
        }
        Reprinting::Format if changes.is_empty() => (Change::Format, Notice::changed("Formatted.")),
        Reprinting::Format => (Change::Format, Notice::ChangedMore(format!("Format also {}.", changes.join(", ")))),
    };
    editing::Outcome::Replace(Replacement { change, module, pipeline, notice })
}
