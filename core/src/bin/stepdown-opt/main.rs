//! `stepdown-opt`: the engine on the command line, with `mlir-opt`'s flags.

mod answer;
mod help;
mod input;
mod link;
mod progress;
mod reduce;
mod terminal;
mod timing;

use answer::Answer;
use progress::Progress;
use std::process::ExitCode;
use std::rc::Rc;
use stepdown_core::engine::command::{Document, Invocation, Job, Printed, Reason, Source, Terminal, pipeline_of};
use stepdown_core::{Code, Diagnostic, Severity};
use timing::Timing;

/// A run makes millions of small allocations, which this serves faster than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    // A program that asks for JSON gets it even if another flag cannot be read.
    let is_json = |word: &String| Invocation::from_words([word.clone()]).is_ok_and(|alone| alone.command.json);
    let mut answer = Answer { document: Document::default(), is_json: words.iter().any(is_json), file: None };
    match run_all(words, &mut answer) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(reason) => {
            terminal::tell_reason(Severity::Error, reason, &mut answer.document);
            // The error that matters has been told.
            _ = answer.write(&[], false);
            ExitCode::FAILURE
        }
    }
}

/// Says whether every part of the input went through.
fn run_all(words: Vec<String>, answer: &mut Answer) -> Result<bool, Reason> {
    let given = Invocation::from_words(words.clone()).map_err(about_flags)?;
    answer.is_json = given.command.json;
    if given.command.help || given.command.version {
        return answer.write(&[if given.command.help { help::help() } else { help::version() }.into()], true);
    }
    given.ensure_one_job().map_err(about_flags)?;
    let (mut invocation, brought, linked_against) = with_link_or_report(given, words, &mut answer.document)?;
    answer.is_json = invocation.command.json;
    answer.file = invocation.command.output.clone().filter(|file| file != "-");
    input::read_arrays(&mut invocation)?;
    let (command, pipeline) = (&invocation.command, Rc::new(pipeline_of(&invocation)?));
    for remark in &pipeline.remarks {
        terminal::tell_reason(Severity::Remark, about_flags(remark.clone()), &mut answer.document);
    }
    if command.dump_pipeline {
        terminal::write(&format!("{}\n", pipeline.listing()));
    }

    let timing = Timing::start();
    let source = Rc::new(match (brought, invocation.settings.from_log) {
        (Some(source), true) => source.undecorated(),
        (Some(source), false) => source,
        (None, true) => input::read_log(&command.inputs)?,
        (None, false) => input::read(&command.inputs)?,
    });
    let against = command.against.as_ref().map(|file| input::read(std::slice::from_ref(file))).transpose()?;
    let against = against.or(linked_against).map(Rc::new);
    if let Some(base) = &command.link {
        let link = link::link(base, &source, against.as_deref(), &invocation)?;
        answer.document.link = Some(link.trim_end().to_owned());
        return answer.write(&[link.into()], true);
    }
    let job = Job { invocation: &invocation, pipeline, source: source.clone(), against: against.clone() };
    if command.reduce {
        return match reduce::reduce(&job, &mut answer.document) {
            Ok(text) => answer.write(&[text.into()], true),
            Err(reason) => {
                let diagnostic = reason.report(Severity::Error, &source.lines(None));
                terminal::tell(&diagnostic, Some(&source));
                answer.document.add_diagnostic(diagnostic, None);
                answer.write(&[], false)
            }
        };
    }
    let mut console = Console { source: &source, against: against.as_deref(), timing, progress: Progress::start() };
    let Printed { pieces, files, has_succeeded } = job.run(&mut console, &mut answer.document);
    for (name, bytes) in &files {
        std::fs::write(name, bytes).map_err(|error| Reason::new(format!("cannot write {name}: {error}")))?;
    }
    answer.write(&pieces, has_succeeded)?;
    if command.timing {
        terminal::write(&console.timing.report());
    }
    Ok(has_succeeded)
}

fn about_flags(reason: Reason) -> Reason {
    reason.coded(Code::Pipeline)
}

/// A link or a report brings a source, and flags that go before the given `words`. A link may bring a second file too.
fn with_link_or_report(
    given: Invocation,
    words: Vec<String>,
    document: &mut Document,
) -> Result<(Invocation, Option<Source>, Option<Source>), Reason> {
    let (source, against, brought) = match (&given.command.from_link, &given.command.from_report) {
        (Some(url), _) => link::open(url)?,
        (None, Some(file)) => {
            let (source, flags) =
                input::read_report(&[std::slice::from_ref(file), &given.command.inputs].concat(), document)?;
            (source, None, Invocation::from_words(flags).map_err(about_flags)?)
        }
        (None, None) => return Ok((given, None, None)),
    };
    Ok((brought.followed_by(words).map_err(about_flags)?, Some(source), against))
}

/// Standard error and the clock, as the engine sees them.
struct Console<'s> {
    source: &'s Source,
    against: Option<&'s Source>,
    timing: Timing,
    progress: Progress,
}

impl Terminal for Console<'_> {
    fn tell(&mut self, diagnostic: &Diagnostic) {
        self.progress.clear();
        let is_in_second = diagnostic.place.is_some_and(|place| place.is_in_second_file);
        terminal::tell(diagnostic, if is_in_second { self.against } else { Some(self.source) });
    }

    fn write(&mut self, text: &str) {
        self.progress.clear();
        terminal::write(text);
    }

    fn progress(&mut self, work: &str, steps: u64) {
        self.progress.show(work, steps);
    }

    fn lap(&mut self, step: &'static str) {
        self.progress.clear();
        self.timing.lap(step);
    }
}
