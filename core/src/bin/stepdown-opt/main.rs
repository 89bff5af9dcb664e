//! `stepdown-opt`: the engine on the command line, with `mlir-opt`'s flags.

mod check;
mod help;
mod input;
mod link;
mod reduce;
mod terminal;
mod timing;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::process::ExitCode;
use std::rc::Rc;
use stepdown_core::Severity;
use stepdown_core::internal::{Invocation, Keep, Lines, Output, Reason, Run, Schedule, Scheduled, Selection, Source};
use timing::Timing;

/// A run makes millions of small allocations, which this serves faster than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match run_all() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(reason) => {
            terminal::tell_reason(Severity::Error, reason);
            ExitCode::FAILURE
        }
    }
}

/// Says whether every part of the input went through.
fn run_all() -> Result<bool, Reason> {
    let words: Vec<_> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let mut invocation = Invocation::from_words(words.clone())?;
    if invocation.help || invocation.version {
        return write_output(None, &if invocation.help { help::help() } else { help::version() }).map(|()| true);
    }
    if invocation.test.is_some() && !invocation.reduce {
        return Err(Reason::new("--test only says what --reduce is to keep").help("add --reduce"));
    }
    if invocation.link.is_some() && invocation.reduce {
        return Err(Reason::new("--link runs nothing, so it cannot reduce")
            .help("pipe the output of --reduce into 'stepdown-opt --from-report - --link BASE'"));
    }
    let mut reported = None;
    if let Some(url) = invocation.from_link.take() {
        if invocation.from_report.is_some() || !invocation.inputs.is_empty() {
            return Err(Reason::new("there is one input, but both a link and a file are given"));
        }
        let (source, linked) = link::open(&url)?;
        invocation = linked.followed_by(words)?;
        reported = Some(source);
    } else if let Some(file) = invocation.from_report.take() {
        let (source, flags) = input::read_report(&[&[file], &invocation.inputs[..]].concat())?;
        invocation = Invocation::from_words(flags)?.followed_by(words)?;
        reported = Some(source);
    }
    input::read_arguments(&mut invocation.run_on)?;
    let (schedule, invocation) = (Rc::new(Schedule::of(&invocation)?), Rc::new(invocation));
    schedule.remarks.iter().for_each(|remark| terminal::tell_reason(Severity::Remark, remark.clone()));
    if invocation.dump_pipeline {
        terminal::write(&format!("{}\n", schedule.listing()));
    }

    let mut timing = Timing::start();
    let source = Rc::new(reported.map_or_else(|| input::read(&invocation.inputs), Ok)?);
    let file = invocation.output.as_deref().filter(|file| *file != "-");
    if let Some(base) = &invocation.link {
        return write_output(file, &link::link(base, &source, &invocation)?).map(|()| true);
    }
    if invocation.reduce {
        return match reduce::reduce(&source, invocation.clone(), schedule) {
            Ok(text) => write_output(file, &text).map(|()| true),
            Err(reason) => {
                terminal::tell(&reason.report(Severity::Error, &Lines::new(&source.text)), Some(&source));
                Ok(false)
            }
        };
    }
    let (mut pieces, mut succeeded) = (Vec::new(), true);
    for (index, part) in source.parts(&invocation).into_iter().enumerate() {
        pieces.extend((index > 0).then(|| "// -----\n".to_owned().into()));
        match run_part(&source, part, &invocation, &schedule, &mut timing) {
            Some(printed) => pieces.extend(printed),
            None => succeeded = false,
        }
    }
    if succeeded || file.is_none() {
        write_pieces(file, &pieces)?;
    }
    if invocation.timing {
        terminal::write(&timing.report());
    }
    Ok(succeeded)
}

fn run_part(
    source: &Rc<Source>,
    part: Range<usize>,
    invocation: &Rc<Invocation>,
    schedule: &Rc<Schedule>,
    timing: &mut Timing,
) -> Option<Vec<Output>> {
    let keep = if invocation.run || invocation.check { Keep::EveryStage } else { Keep::Latest };
    let mut run = Run::start(source.clone(), part, invocation.clone(), schedule.clone(), keep);
    run.reserve_for_lowering();
    timing.lap("Parser");
    let tell = |run: &Run, stage: usize| {
        run.report().stages[stage].diagnostics.iter().for_each(|diagnostic| terminal::tell(diagnostic, Some(source)));
    };
    tell(&run, 0);
    for (index, scheduled) in schedule.passes.iter().enumerate() {
        dump(&run, scheduled, &invocation.print_before, "Before");
        if !run.step() {
            return None;
        }
        timing.lap(scheduled.pass.name);
        tell(&run, index + 1);
        dump(&run, scheduled, &invocation.print_after, "After");
    }
    // Any stage beyond those is that of a pass which we lack.
    if run.step() {
        tell(&run, schedule.passes.len() + 1);
        return None;
    }
    if invocation.check {
        run.report().diagnostics().all(|diagnostic| diagnostic.severity != Severity::Error).then_some(())?;
        check::check(&run, &invocation.run_on, source).then_some(())?;
        timing.lap("Check");
    }
    if invocation.run {
        let printed = run.execute(&invocation.run_on, &mut |message| terminal::tell(&message, Some(source)));
        timing.lap("Run");
        return Some(vec![printed?.into()]);
    }
    let output = run.output()?;
    timing.lap("Output");
    // The process is about to end, which frees a module faster than dropping it does.
    if invocation.split_marker.is_none() {
        std::mem::forget(run);
    }
    Some(vec![output, if invocation.local_scope { "" } else { "\n" }.to_owned().into()])
}

fn dump(run: &Run, scheduled: &Scheduled, selection: &Selection, moment: &str) {
    let pass = scheduled.pass;
    for text in selection.has(pass.name).then(|| run.dumps(scheduled)).into_iter().flatten() {
        terminal::write(&format!("// -----// IR Dump {moment} {} ({}) //----- //\n{text}\n", pass.title, pass.name));
    }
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
