//! `stepdown-opt`: the engine on the command line, with `mlir-opt`'s flags.

mod help;
mod input;
mod link;
mod progress;
mod reduce;
mod terminal;
mod timing;

use progress::Progress;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::process::ExitCode;
use std::rc::Rc;
use stepdown_core::engine::command::{
    Document, Invocation, Job, Lines, Message, Output, Pipeline, Reason, Source, Terminal,
};
use stepdown_core::{Diagnostic, Severity};
use timing::Timing;

/// A run makes millions of small allocations, which this serves faster than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    // A program that asks for JSON gets it even if another flag cannot be read.
    let is_json = |word: &String| Invocation::from_words([word.clone()]).is_ok_and(|alone| alone.command.json);
    let (wants_json, mut told) = (words.iter().any(is_json), Vec::new());
    match run_all(words, &mut told) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(reason) => {
            told.push(terminal::tell_reason(Severity::Error, reason));
            if wants_json {
                // The error that matters has been told.
                _ = write_json(None, &Document { diagnostics: told, ..Document::default() });
            }
            ExitCode::FAILURE
        }
    }
}

/// Says whether every part of the input went through. `told` gains each message.
fn run_all(words: Vec<String>, told: &mut Vec<Message>) -> Result<bool, Reason> {
    let given = Invocation::from_words(words.clone())?;
    if given.command.help || given.command.version {
        return write_output(None, &if given.command.help { help::help() } else { help::version() }).map(|()| true);
    }
    ensure_one_job(&given)?;
    let (mut invocation, brought, linked_against) = with_link_or_report(given, words, told)?;
    input::read_arrays(&mut invocation)?;
    if invocation.settings.from_log && invocation.command.isolate.is_some() {
        return Err(Reason::new("--isolate takes the lines of one module, and a log has many")
            .help("write a stage to a file with --stage=N, and isolate lines of that"));
    }
    if invocation.settings.split_marker.is_some() && !invocation.command.saved.is_empty() {
        return Err(Reason::new("--save writes one result, but a split input has one for each part"));
    }
    let (command, pipeline) = (&invocation.command, Rc::new(Pipeline::of(&invocation)?));
    told.extend(pipeline.remarks.iter().map(|remark| terminal::tell_reason(Severity::Remark, remark.clone())));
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
    let file = command.output.as_deref().filter(|file| *file != "-");
    if let Some(base) = &command.link {
        return write_output(file, &link::link(base, &source, against.as_deref(), &invocation)?).map(|()| true);
    }
    let job = Job { invocation: &invocation, pipeline, source: source.clone(), against: against.clone() };
    let mut console =
        Console { source: &source, against: against.as_deref(), timing, progress: Progress::start(), told };
    if command.reduce {
        return match reduce::reduce(&job) {
            Ok(text) => write_output(file, &text).map(|()| true),
            Err(reason) => {
                console.tell(&reason.report(Severity::Error, &Lines::new(&source.text)));
                Ok(false)
            }
        };
    }
    let printed = job.run(&mut console);
    for (name, bytes) in &printed.files {
        std::fs::write(name, bytes).map_err(|error| Reason::new(format!("cannot write {name}: {error}")))?;
    }
    if command.json {
        let mut output = Vec::new();
        printed.pieces.iter().try_for_each(|piece| piece.write_to(&mut output)).map_err(cannot_make_json)?;
        let output = (!output.is_empty()).then(|| String::from_utf8_lossy(&output).into_owned());
        let document = Document { stages: printed.stages, output, diagnostics: console.told.clone() };
        write_json(file.filter(|_| printed.has_succeeded), &document)?;
    } else if printed.has_succeeded || file.is_none() {
        write_pieces(file, &printed.pieces)?;
    }
    if command.timing {
        terminal::write(&console.timing.report());
    }
    Ok(printed.has_succeeded)
}

fn ensure_one_job(Invocation { command, .. }: &Invocation) -> Result<(), Reason> {
    if command.test.is_some() && !command.reduce {
        return Err(Reason::new("--test only says what --reduce is to keep").help("add --reduce"));
    }
    if command.link.is_some() && command.reduce {
        return Err(Reason::new("--link runs nothing, so it cannot reduce")
            .help("pipe the output of --reduce into 'stepdown-opt --from-report - --link BASE'"));
    }
    if command.link.is_some() && command.stage.is_some() {
        return Err(Reason::new("a link holds the whole log, so --stage does not go with --link")
            .help("for a link to one stage, pipe it into 'stepdown-opt --link BASE'"));
    }
    if command.names_result_files() && (command.link.is_some() || command.reduce) {
        return Err(Reason::new("--expect and --save need a run, so they do not go with --link or --reduce"));
    }
    if command.against.is_some() && command.reduce {
        return Err(Reason::new(
            "--reduce runs the passes again on a smaller module, so it does not go with --against",
        ));
    }
    if (command.summarises() || command.isolate.is_some()) && (command.link.is_some() || command.reduce) {
        return Err(Reason::new("--cost, --json and --isolate do not go with --link or --reduce")
            .help("call stepdown-opt once for each"));
    }
    if command.isolate.is_some() && command.against.is_some() {
        return Err(Reason::new("--isolate changes the function's arguments, so it does not go with --against"));
    }
    let reads_stdin = |file: Option<&String>| file.is_none_or(|file| file == "-");
    let input = command.from_link.as_ref().or(command.from_report.as_ref()).or(command.inputs.first());
    if command.against.as_deref() == Some("-") && reads_stdin(input) {
        return Err(Reason::new("standard input cannot be both the input and the file of --against"));
    }
    if command.from_link.is_some() && (command.from_report.is_some() || !command.inputs.is_empty()) {
        return Err(Reason::new("there is one input, but both a link and a file are given"));
    }
    Ok(())
}

/// A link or a report brings a source, and flags that go before the given `words`. A link may bring a second file too.
fn with_link_or_report(
    given: Invocation,
    words: Vec<String>,
    told: &mut Vec<Message>,
) -> Result<(Invocation, Option<Source>, Option<Source>), Reason> {
    let (source, against, brought) = match (&given.command.from_link, &given.command.from_report) {
        (Some(url), _) => link::open(url)?,
        (None, Some(file)) => {
            let (source, flags) =
                input::read_report(&[std::slice::from_ref(file), &given.command.inputs].concat(), told)?;
            (source, None, Invocation::from_words(flags)?)
        }
        (None, None) => return Ok((given, None, None)),
    };
    Ok((brought.followed_by(words)?, Some(source), against))
}

/// Standard error and the clock, as the engine sees them.
struct Console<'s> {
    source: &'s Source,
    against: Option<&'s Source>,
    timing: Timing,
    progress: Progress,
    told: &'s mut Vec<Message>,
}

impl Terminal for Console<'_> {
    fn tell(&mut self, diagnostic: &Diagnostic) {
        self.progress.clear();
        self.told.push(diagnostic.clone().into());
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

fn cannot_make_json(error: impl std::fmt::Display) -> Reason {
    Reason::new(format!("cannot make the JSON: {error}"))
}

fn write_json(file: Option<&str>, document: &Document) -> Result<(), Reason> {
    write_pieces(file, &[document.text().map_err(cannot_make_json)?.into()])
}

fn write_output(file: Option<&str>, text: &str) -> Result<(), Reason> {
    write_pieces(file, &[text.to_owned().into()])
}

fn write_pieces(file: Option<&str>, pieces: &[Output]) -> Result<(), Reason> {
    let write = |out: &mut dyn Write| {
        let mut out = BufWriter::new(out);
        pieces.iter().try_for_each(|piece| piece.write_to(&mut out)).and_then(|()| out.flush())
    };
    let written = match file {
        Some(file) => File::create(file).and_then(|mut file| write(&mut file)),
        None => write(&mut std::io::stdout().lock()),
    };
    // A reader such as `head` may stop early, which is no failure of ours.
    let failure = written.err().filter(|error| error.kind() != std::io::ErrorKind::BrokenPipe);
    failure.map_or(Ok(()), |error| Err(Reason::new(format!("cannot write {}: {error}", file.unwrap_or("the output")))))
}
