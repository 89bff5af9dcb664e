//! A source taken through the passes for a command line: a part at a time, keeping only the latest IR unless the flags
//! need more, and telling of each step as it ends. The caller does all reading and writing.

use super::dumps::Dumper;
use crate::diagnostic::{Result, Severity};
use crate::ir::Module;
use crate::stages::{Constants, Keep, Part, Printer, Run, Stages, Status};
use crate::tools::check::PartCheck;
use crate::tools::execute::Execution;
use crate::tools::reduce::{Reduced, Reduction};
use crate::views::llvm_ir;
use crate::views::report::diagnostics;
use std::ops::Range;
use std::rc::Rc;

pub use super::terminal::Terminal;
pub use crate::diagnostic::{Lines, Reason};
pub use crate::import::source::Source;
pub use crate::pipeline::{Command, Invocation, Pipeline};
pub use crate::text::Output;

pub struct Job<'i> {
    pub invocation: &'i Invocation,
    pub pipeline: Rc<Pipeline>,
    pub source: Rc<Source>,
    /// The file of `--against`.
    pub against: Option<Rc<Source>>,
}

/// What goes to standard output or to the file.
pub struct Printed {
    pub pieces: Vec<Output>,
    /// What `--save` asks for: each file's name and bytes.
    pub files: Vec<(String, Vec<u8>)>,
    /// Whether every part went through.
    pub has_succeeded: bool,
}

impl Job<'_> {
    pub fn run(&self, terminal: &mut dyn Terminal) -> Printed {
        let (mut printed, lines) = (
            Printed { pieces: Vec::new(), files: Vec::new(), has_succeeded: true },
            self.source.lines(self.against.as_deref()),
        );
        if self.pipeline.settings.from_log {
            let (pieces, has_succeeded) =
                PartJob { job: self, lines: &lines, terminal, files: &mut printed.files }.run_log();
            return Printed { pieces, has_succeeded, ..printed };
        }
        for (index, range) in self.source.parts(self.pipeline.settings.split_marker.as_deref()).into_iter().enumerate()
        {
            printed.pieces.extend((index > 0).then(|| "// -----\n".to_owned().into()));
            match (PartJob { job: self, lines: &lines, terminal, files: &mut printed.files }).run(range) {
                Some(pieces) => printed.pieces.extend(pieces),
                None => printed.has_succeeded = false,
            }
        }
        printed
    }

    /// Shrinks the source and the pipeline while they fail in the same way.
    pub fn reduce(&self) -> Result<Reduced> {
        let check = self.invocation.command.check.then_some(&self.invocation.run_on);
        Reduction::of_failure(&self.source, self.pipeline.clone(), check).map(to_its_end)
    }

    /// Shrinks the source while `crashes` holds of its text.
    pub fn reduce_crash(&self, crashes: impl FnMut(&str) -> Result<bool> + 'static) -> Result<Reduced> {
        Reduction::of_crash(&self.source, self.pipeline.clone(), crashes).map(to_its_end)
    }
}

fn to_its_end(mut reduction: Reduction) -> Reduced {
    while reduction.step() {}
    reduction.result()
}

/// The work on one part of the source.
pub(super) struct PartJob<'j> {
    pub job: &'j Job<'j>,
    pub lines: &'j Lines<'j>,
    pub terminal: &'j mut dyn Terminal,
    files: &'j mut Vec<(String, Vec<u8>)>,
}

impl PartJob<'_> {
    /// `None` after an error.
    fn run(&mut self, range: Range<usize>) -> Option<Vec<Output>> {
        let Invocation { command, settings, .. } = self.job.invocation;
        let stages = self.through_the_passes(range);
        let part = stages.parts.first()?;
        let result = part.stages.last()?.module()?;
        if command.check {
            self.check(part).then_some(())?;
            self.terminal.lap("Check");
        }
        if command.executes() {
            let printed = self.execute(part);
            self.terminal.lap("Run");
            let printed = printed.map_err(|error| self.tell(Severity::Error, error)).ok()?;
            if let Some(text) = printed {
                return Some(vec![text.into()]);
            }
        }
        let pieces = match settings.printing.llvm_ir {
            true => vec![self.translate(result)?.into()],
            false => {
                let end = if settings.printing.local_scope { "" } else { "\n" };
                vec![Printer::new(&stages, Constants::Full).output(result), end.to_owned().into()]
            }
        };
        self.terminal.lap("Output");
        // The process is about to end, which frees a module faster than dropping it does.
        if settings.split_marker.is_none() {
            std::mem::forget(stages);
        }
        Some(pieces)
    }

    pub fn translate(&mut self, module: &Module) -> Option<String> {
        let translated = llvm_ir::translate(module, Constants::Full);
        let ir = translated.map_err(|errors| errors.into_iter().for_each(|it| self.tell(Severity::Error, it))).ok()?;
        ir.warning.into_iter().for_each(|warning| self.tell(Severity::Warning, warning));
        Some(ir.text)
    }

    fn through_the_passes(&mut self, range: Range<usize>) -> Stages {
        let Job { invocation: Invocation { command, .. }, pipeline, source, against } = self.job;
        let keep = if command.executes() || command.check { Keep::EveryStage } else { Keep::Latest };
        let mut run = Run::start(source.clone(), vec![range], pipeline.clone(), keep);
        let is_brought = command.from_link.is_some() || command.from_report.is_some();
        run.file = (!is_brought).then(|| command.inputs.first().map_or("-", String::as_str).to_owned());
        run.reserve_for_lowering();
        self.terminal.lap("Parser");
        self.tell_latest(&run);
        for step in &pipeline.steps {
            let dumper =
                step.scheduled().map(|scheduled| Dumper::before(&run, scheduled, &command.dumps, self.terminal));
            if !run.step() {
                break;
            }
            step.scheduled().inspect(|scheduled| self.terminal.lap(scheduled.pass.name));
            self.tell_latest(&run);
            dumper.into_iter().for_each(|dumper| dumper.after(&run, self.terminal));
        }
        if let Some(file) = against.clone().filter(|_| run.stages.parts.iter().all(|part| part.failure().is_none())) {
            run.stages.add_against(file, &pipeline.settings);
            self.terminal.lap("Parser");
            let added = run.stages.parts.iter().filter_map(|part| part.stages.last());
            added.flat_map(|stage| diagnostics(stage, self.lines)).for_each(|found| self.terminal.tell(&found));
        }
        run.stages
    }

    fn tell_latest(&mut self, run: &Run) {
        let latest = run.stages.parts.iter().filter_map(|part| part.stages.get(run.latest()));
        latest.flat_map(|stage| diagnostics(stage, self.lines)).for_each(|found| self.terminal.tell(&found));
    }

    /// Tells a line for each stage, and says whether every stage ran and was seen to keep its values.
    fn check(&mut self, part: &Part) -> bool {
        let (mut check, mut has_passed) = (PartCheck::start(part, &self.job.invocation.run_on), true);
        let mut told = self.tell_remarks(&check, 0);
        for (index, stage) in part.stages.iter().enumerate() {
            let work = format!("check: stage {index}, {}", stage.name);
            let Some(verdict) = check.step(part, &mut |steps| self.terminal.progress(&work, steps)) else { break };
            let summary = if stage.status == Status::Skipped { "skipped".to_owned() } else { verdict.summary() };
            self.terminal.write(&format!("{work}: {summary}\n"));
            verdict.message().into_iter().for_each(|error| self.tell(Severity::Error, error.clone()));
            has_passed &= verdict.message().is_none();
            told = self.tell_remarks(&check, told);
        }
        if has_passed {
            self.tell_agreement(&check);
        }
        has_passed
    }

    pub fn tell_agreement(&mut self, check: &PartCheck) {
        self.terminal.write(&format!("check: compared {}\n", check.evidence().summary(check.functions())));
        self.terminal.write("check: no difference on these inputs; that is a test, not a proof\n");
    }

    /// Tells those after the first `told`, and says how many there are.
    pub fn tell_remarks(&mut self, check: &PartCheck, told: usize) -> usize {
        check.remarks().iter().skip(told).for_each(|remark| self.tell(Severity::Remark, remark.clone()));
        check.remarks().len()
    }

    /// Runs the last stage, and gives the text that `--run` asks for. A result is saved even if it is not the expected one.
    pub fn execute(&mut self, part: &Part) -> Result<Option<String>> {
        let (Invocation { command, run_on, .. }, mut remarks) = (self.job.invocation, Vec::new());
        let execution =
            Execution::of(part, run_on, &mut |it| remarks.push(it), &mut |steps| self.terminal.progress("run", steps));
        remarks.into_iter().for_each(|remark| self.tell(Severity::Remark, remark));
        let execution = execution?;
        for file in &command.saved {
            self.files.push((file.name.clone(), execution.saved(file.result)?));
        }
        for file in &command.expected {
            execution.expect(file.result, &file.name, &file.bytes)?;
            self.terminal.write(&format!("expect: result {} agrees with {}\n", file.result, file.name));
        }
        command.run.then(|| execution.text()).transpose()
    }

    pub fn tell(&mut self, severity: Severity, reason: Reason) {
        self.terminal.tell(&reason.report(severity, self.lines));
    }
}
