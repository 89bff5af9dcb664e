//! What to do at a pass that Stepdown lacks: the command with which `mlir-opt` goes on from there.

use super::lacking::{self, is_pass_of_mlir_22};
use super::portable::{OF_MLIR_TRANSLATE, for_mlir_opt};
use super::shell::quoted;
use super::steps::{Pipeline, Step};
use crate::diagnostic::{Advice, Reason};
use crate::limits::MESSAGE_BYTES;

const SPLIT: &str = "--split-input-file";

impl Pipeline {
    /// The error at which a run ends, with the ways to go on. `file` is the input's name on a command line; with it,
    /// the command starts from that file and not from the last stage that ran.
    pub fn dead_end_with_advice(&self, file: Option<&str>, has_unregistered: bool) -> Option<Reason> {
        let (error, (done, rest)) = (self.dead_end()?, self.steps.split_at(self.reach()));
        if !is_pass_of_mlir_22(rest.first()?.name()) {
            return Some(error.or_advise(Advice::SkipMissing));
        }
        let (rest, foreign): (Vec<_>, Vec<_>) = rest.iter().cloned().partition(|step| is_pass_of_mlir_22(step.name()));
        let calls = self.calls_for(rest, has_unregistered);
        let note = match file {
            Some(file) => format!("this runs the whole pipeline: {} | {calls}", self.call_for(done, file)),
            None => format!("given the IR of stage {}, this does the rest: {calls}", done.len()),
        };
        // A longer note would be abridged, and no longer be a command.
        if note.len() > MESSAGE_BYTES {
            let error = error.help("end the pipeline before it, and give the result to mlir-opt");
            return Some(error.or_advise(Advice::SkipMissing));
        }
        let mut error = error.note(note);
        if !foreign.is_empty() {
            let names = lacking::listed(foreign.iter().map(Step::name));
            error = error.note(format!("that leaves out what mlir-opt 22 lacks too: {names}"));
        }
        Some(error.help("run that command").or_advise(Advice::SkipMissing))
    }

    /// The call of `stepdown-opt` that prints the IR after these steps, with nothing left out.
    fn call_for(&self, done: &[Step], file: &str) -> String {
        let settings = &self.settings;
        let switches = [
            (settings.as_mlir_22, "--as-mlir-22"),
            (settings.allow_unregistered, "--allow-unregistered-dialect"),
            (settings.printing.locations, "--mlir-print-debuginfo"),
        ];
        let mut first = self.with_steps(done.to_vec());
        first.own_flags.retain(|flag| flag.starts_with(SPLIT));
        first.own_flags.extend(switches.into_iter().filter(|&(is_on, _)| is_on).map(|(_, flag)| flag.to_owned()));
        let file = if file.starts_with('-') && file != "-" { format!("./{file}") } else { file.to_owned() };
        format!("stepdown-opt {} {}", quoted(&file), first.shell_flags())
    }

    /// The pipe that runs these steps on its standard input.
    fn calls_for(&self, steps: Vec<Step>, has_unregistered: bool) -> String {
        let mut rest = self.with_steps(steps).without_expectations();
        // Printed parts have the usual marker between them, whichever the source had.
        rest.own_flags.iter_mut().filter(|flag| flag.starts_with(SPLIT)).for_each(|flag| flag.truncate(SPLIT.len()));
        let calls =
            for_mlir_opt(&rest, has_unregistered).into_iter().map(|flags| format!("mlir-opt {}", flags.join(" ")));
        let translation = self.settings.printing.llvm_ir.then(|| format!("mlir-translate {OF_MLIR_TRANSLATE}"));
        calls.chain(translation).collect::<Vec<_>>().join(" | ")
    }
}
