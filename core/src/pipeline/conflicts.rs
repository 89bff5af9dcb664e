//! The flags that do not go together.

use super::invocation::Invocation;
use crate::diagnostic::{Result, reason};

impl Invocation {
    /// For the flags as they are given, before a link or a report is opened.
    pub fn ensure_one_job(&self) -> Result {
        let command = &self.command;
        if command.test.is_some() && !command.reduce {
            return Err(reason!("--test only says what --reduce is to keep").help("add --reduce"));
        }
        if command.link.is_some() && command.reduce {
            return Err(reason!("--link runs nothing, so it cannot reduce")
                .help("pipe the output of --reduce into 'stepdown-opt --from-report - --link BASE'"));
        }
        if command.link.is_some() && command.stage.is_some() {
            return Err(reason!("a link holds the whole log, so --stage does not go with --link")
                .help("for a link to one stage, pipe it into 'stepdown-opt --link BASE'"));
        }
        if command.names_result_files() && (command.link.is_some() || command.reduce) {
            return Err(reason!("--expect and --save need a run, so they do not go with --link or --reduce"));
        }
        if command.against.is_some() && command.reduce {
            return Err(reason!(
                "--reduce runs the passes again on a smaller module, so it does not go with --against"
            ));
        }
        if (command.cost || command.isolate.is_some()) && (command.link.is_some() || command.reduce) {
            return Err(reason!("--cost and --isolate do not go with --link or --reduce")
                .help("call stepdown-opt once for each"));
        }
        if command.isolate.is_some() && command.against.is_some() {
            return Err(reason!("--isolate changes the function's arguments, so it does not go with --against"));
        }
        let reads_stdin = |file: Option<&String>| file.is_none_or(|file| file == "-");
        let input = command.from_link.as_ref().or(command.from_report.as_ref()).or(command.inputs.first());
        if command.against.as_deref() == Some("-") && reads_stdin(input) {
            return Err(reason!("standard input cannot be both the input and the file of --against"));
        }
        if command.from_link.is_some() && (command.from_report.is_some() || !command.inputs.is_empty()) {
            return Err(reason!("there is one input, but both a link and a file are given"));
        }
        Ok(())
    }
}

/// Whether the flags suit a log or a split input, which a link or a report may have asked for.
pub(super) fn ensure_fit_for_input(Invocation { settings, command, .. }: &Invocation, has_passes: bool) -> Result {
    match settings.from_log {
        true if has_passes => Err(reason!("a log has its own stages, so no pass can go with --from-log").or_set(
            "continue from one of its stages, or pipe what --stage=N prints into a second call",
            "continue from one of its stages",
        )),
        true if settings.split_marker.is_some() => {
            Err(reason!("a log is not split, so --split-input-file cannot go with --from-log"))
        }
        true if command.reduce => Err(reason!("--reduce runs passes again, so it cannot go with --from-log")),
        true if command.isolate.is_some() => {
            Err(reason!("--isolate takes the lines of one module, and a log has many")
                .help("write a stage to a file with --stage=N, and isolate lines of that"))
        }
        false if command.list_stages || command.stage.is_some() => {
            Err(reason!("--list-stages and --stage are for the stages of a log").help("add --from-log"))
        }
        false if settings.split_marker.is_some() && !command.saved.is_empty() => {
            Err(reason!("--save writes one result, but a split input has one for each part"))
        }
        _ => Ok(()),
    }
}

/// The flag under which passes do not run on the source as it is written, if there is one.
pub(super) fn losing_comments(Invocation { settings, command, .. }: &Invocation) -> Option<&'static str> {
    let flags =
        [(settings.from_log, "--from-log"), (command.isolate.is_some(), "--isolate"), (command.reduce, "--reduce")];
    flags.into_iter().find(|&(is_on, _)| is_on).map(|(_, flag)| flag)
}
