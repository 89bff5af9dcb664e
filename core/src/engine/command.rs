//! A source taken through the passes for a command line: a part at a time, keeping only the latest IR unless the flags
//! need more, and telling of each step as it ends. The caller does all reading and writing.

use super::cost_tables;
use super::document::{ExpectedEntry, ResultEntry, RunEntry};
use super::dumps::Dumper;
use crate::diagnostic::{Code, Result, Severity, reason};
use crate::ir::Module;
use crate::stages::{Constants, Keep, Part, Printer, Run, Stage, Stages, Status};
use crate::tools::check::PartCheck;
use crate::tools::execute::Execution;
use crate::tools::reduce::{Reduced, Reduction};
use crate::tools::verify_diagnostics::{Judgement, judge};
use crate::tools::{fix, isolate};
use crate::views::llvm_ir;
use crate::views::report::diagnostics;
use std::ops::Range;
use std::rc::Rc;

pub use super::document::{Document, ReducedEntry};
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

/// What the flags come to. A refusal has its fixes.
pub fn pipeline_of(invocation: &Invocation) -> Result<Pipeline> {
    fix::read_pipeline(invocation).map_err(|error| error.coded(Code::Pipeline))
}

impl Job<'_> {
    /// The document gains what `--json` is to say of the run.
    pub fn run(&self, terminal: &mut dyn Terminal, document: &mut Document) -> Printed {
        let (command, lines) = (&self.invocation.command, self.source.lines(self.against.as_deref()));
        let mut job = PartJob { job: self, lines: &lines, terminal, document, part: 0, files: Vec::new(), kept: None };
        let (mut pieces, has_succeeded) = if self.pipeline.settings.from_log { job.run_log() } else { job.run_parts() };
        match job.kept {
            Some(mut stages) if command.json => job.document.add_stages(&mut stages, command.cost),
            Some(mut stages) => pieces.push(cost_tables::tables(&mut stages).into()),
            None => {}
        }
        if command.summarises() {
            job.terminal.lap("Summary");
        }
        Printed { pieces, files: job.files, has_succeeded }
    }

    /// The flags that ask for work on a part's last stage, if any are given.
    fn work_on_result(&self) -> Option<String> {
        let command = &self.invocation.command;
        let flags = [
            (command.check, "--check"),
            (command.run, "--run"),
            (!command.expected.is_empty(), "--expect"),
            (!command.saved.is_empty(), "--save"),
            (self.against.is_some(), "--against"),
        ];
        let given = Vec::from_iter(flags.into_iter().filter_map(|(is_given, flag)| is_given.then_some(flag)));
        (!given.is_empty()).then(|| given.join(" and "))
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

/// The work on the source, a part at a time.
pub(super) struct PartJob<'j> {
    pub job: &'j Job<'j>,
    pub lines: &'j Lines<'j>,
    pub terminal: &'j mut dyn Terminal,
    pub document: &'j mut Document,
    /// The number of the part at hand.
    part: usize,
    files: Vec<(String, Vec<u8>)>,
    /// The stages of all parts, if they are to be summarised.
    pub kept: Option<Stages>,
}

impl PartJob<'_> {
    /// What to print, and whether every part went through.
    fn run_parts(&mut self) -> (Vec<Output>, bool) {
        let Job { invocation: Invocation { command, settings, .. }, source, .. } = self.job;
        let parts = source.parts(self.job.pipeline.settings.split_marker.as_deref());
        // Isolating leaves one module of all the parts.
        let runs = if command.isolate.is_some() { vec![parts] } else { parts.into_iter().map(|it| vec![it]).collect() };
        let (mut pieces, mut has_succeeded, mut kept) = (Vec::new(), true, None::<Run>);
        let (work, count, mut stopped) = (self.job.work_on_result(), runs.len(), 0);
        for (index, parts) in runs.into_iter().enumerate() {
            self.part = index;
            let Some(run) = self.start(parts).map(|run| self.through_the_passes(run)) else {
                return (pieces, false);
            };
            let judgement = run.stages.parts.first().and_then(|part| judge(&run, part));
            judgement.iter().for_each(|judgement| self.tell_of_test(&run, judgement));
            if let Some(work) = work.as_ref().filter(|_| judgement.as_ref().is_some_and(|it| it.has_errors)) {
                self.tell_of_undone(work, &run);
                stopped += 1;
            }
            let result = self.finish(&run.stages);
            has_succeeded &= match judgement {
                Some(Judgement { failures, has_errors, .. }) => failures.is_empty() && (has_errors || result.is_some()),
                None => result.is_some(),
            };
            if index > 0 && (!command.summarises() || result.as_ref().is_some_and(|own| !own.is_empty())) {
                pieces.push("// -----\n".to_owned().into());
            }
            pieces.extend(result.into_iter().flatten());
            match &mut kept {
                Some(kept) => kept.stages.parts.extend(run.stages.parts),
                None if command.summarises() => kept = Some(run),
                // The process is about to end, which frees a module faster than dropping it does.
                None if settings.split_marker.is_none() => std::mem::forget(run),
                None => {}
            }
        }
        if let Some(work) = work.filter(|_| stopped > 0 && stopped == count) {
            self.tell(Severity::Error, reason!(Expectation, "{work} ran on no part of the input"));
            has_succeeded = false;
        }
        // No stretch of the source spells an isolated module, so no edit could be tried on it.
        if let Some(run) = kept.as_mut().filter(|_| command.json && command.isolate.is_none())
            && fix::find_fixes(run)
        {
            self.document.add_fixes(&run.stages, self.lines);
        }
        self.kept = kept.map(|run| run.stages);
        (pieces, has_succeeded)
    }

    /// A test may pass on an error, and that must not be taken for a pass of the work that needs its result.
    fn tell_of_undone(&mut self, work: &str, run: &Run) {
        let errors = run.stages.parts.iter().flat_map(|part| &part.stages).flat_map(Stage::errors);
        let warning = reason!(Expectation, "{work} did not run on this part, which stops at an error");
        self.tell(Severity::Warning, errors.take(1).filter_map(Reason::span).fold(warning, Reason::at));
    }

    /// Tells the messages that were held back, of which the errors matter only if the test fails, and then why it does.
    fn tell_of_test(&mut self, run: &Run, judgement: &Judgement) {
        let stages = run.stages.parts.iter().flat_map(|part| part.stages.iter().enumerate());
        for (index, stage) in stages {
            let are_errors_wanted = judgement.failures.is_empty() && index <= run.pipeline.steps.len();
            for (position, found) in diagnostics(stage, self.lines).into_iter().enumerate() {
                if found.severity != Severity::Error || !are_errors_wanted {
                    self.terminal.tell(&found);
                }
                self.document.add_of_stage(found, [self.part, index, position]);
            }
        }
        judgement.warnings.iter().for_each(|warning| self.tell(Severity::Warning, warning.clone()));
        judgement.failures.iter().for_each(|failure| self.tell(Severity::Error, failure.clone()));
        judgement.expectations.iter().for_each(|(it, is_met)| self.document.add_expectation(it, *is_met, self.lines));
    }

    /// Does what the flags ask with the stages of one part, and gives what to print. `None` after an error.
    fn finish(&mut self, stages: &Stages) -> Option<Vec<Output>> {
        let Invocation { command, settings, .. } = self.job.invocation;
        let part = stages.parts.first()?;
        let result = part.stages.last()?.module()?;
        if command.check {
            self.check(stages, part).then_some(())?;
            self.terminal.lap("Check");
        }
        if command.executes() {
            let printed = self.execute(part);
            self.terminal.lap("Run");
            if let Some(text) = printed? {
                return Some(vec![text.into()]);
            }
        }
        let pieces = match settings.printing.llvm_ir {
            true => vec![self.translate(result)?.into()],
            false if command.summarises() => Vec::new(),
            false => {
                let end = if settings.printing.local_scope { "" } else { "\n" };
                vec![Printer::new(stages, Constants::Full).output(result), end.to_owned().into()]
            }
        };
        self.terminal.lap("Output");
        Some(pieces)
    }

    pub fn translate(&mut self, module: &Module) -> Option<String> {
        let translated = llvm_ir::translate(module, Constants::Full);
        let ir = translated.map_err(|errors| errors.into_iter().for_each(|it| self.tell(Severity::Error, it))).ok()?;
        ir.warning.into_iter().for_each(|warning| self.tell(Severity::Warning, warning));
        Some(ir.text)
    }

    /// Reads the input, and tells what there is to say of it. `None` if the ops to isolate cannot be had.
    fn start(&mut self, parts: Vec<Range<usize>>) -> Option<Run> {
        let Job { invocation: Invocation { command, .. }, pipeline, source, .. } = self.job;
        let keeps_all = command.executes() || command.check || command.summarises();
        let keep = if keeps_all { Keep::EveryStage } else { Keep::Latest };
        let run = Run::start(source.clone(), parts, pipeline.clone(), keep);
        self.terminal.lap("Parser");
        self.tell_of_stage(&run, 0);
        let Some([first, last]) = command.isolate else { return Some(run) };
        run.stages.parts.iter().all(|part| part.failure().is_none()).then_some(())?;
        let module = self.or_tell(isolate::written(&run.stages, first, last))?;
        Some(Run::of_module(source.clone(), module, pipeline.clone(), keep))
    }

    fn through_the_passes(&mut self, mut run: Run) -> Run {
        let Job { invocation: Invocation { command, .. }, pipeline, against, .. } = self.job;
        let is_brought = command.from_link.is_some() || command.from_report.is_some();
        run.file = (!is_brought).then(|| command.inputs.first().map_or("-", String::as_str).to_owned());
        run.reserve_for_lowering();
        for step in &pipeline.steps {
            let dumper =
                step.scheduled().map(|scheduled| Dumper::before(&run, scheduled, &command.dumps, self.terminal));
            if !run.step() {
                break;
            }
            step.scheduled().inspect(|scheduled| self.terminal.lap(scheduled.pass.name));
            self.tell_of_stage(&run, run.latest());
            dumper.into_iter().for_each(|dumper| dumper.after(&run, self.terminal));
        }
        if let Some(file) = against.clone().filter(|_| run.stages.parts.iter().all(|part| part.failure().is_none())) {
            run.stages.add_against(file, &pipeline.settings);
            self.terminal.lap("Parser");
            self.tell_of_stage(&run, pipeline.steps.len() + 1);
        }
        run
    }

    /// The messages of a test wait until it is known whether they were expected.
    fn tell_of_stage(&mut self, run: &Run, index: usize) {
        if run.pipeline.settings.expecting.is_none() {
            run.stages.parts.iter().for_each(|part| self.tell_messages(part, index));
        }
    }

    pub fn tell_messages(&mut self, part: &Part, index: usize) {
        let all = part.stages.get(index).into_iter().flat_map(|stage| diagnostics(stage, self.lines));
        for (position, found) in all.enumerate() {
            self.terminal.tell(&found);
            self.document.add_of_stage(found, [self.part, index, position]);
        }
    }

    /// Tells a line for each stage, and says whether every stage ran and was seen to keep its values.
    fn check(&mut self, stages: &Stages, part: &Part) -> bool {
        let (mut check, mut has_passed) = (PartCheck::start(part, &self.job.invocation.run_on), true);
        let mut told = self.tell_remarks(&check, 0);
        for (index, stage) in part.stages.iter().enumerate() {
            let work = format!("check: stage {index}, {}", stage.name);
            let Some(verdict) = check.step(part, &mut |steps| self.terminal.progress(&work, steps)) else { break };
            let summary = if stage.status == Status::Skipped { "skipped".to_owned() } else { verdict.summary() };
            self.terminal.write(&format!("{work}: {summary}\n"));
            verdict.message().into_iter().for_each(|error| self.tell_at(Some(index), Severity::Error, error.clone()));
            has_passed &= verdict.message().is_none();
            told = self.tell_remarks(&check, told);
        }
        if has_passed {
            self.tell_agreement(&check);
        }
        self.document.add_check(self.part, &check, has_passed, stages, self.lines);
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

    /// Runs the last stage, and gives the text that `--run` asks for, if it does. `None` after an error.
    pub fn execute(&mut self, part: &Part) -> Option<Option<String>> {
        let (Invocation { command, run_on, .. }, mut remarks) = (self.job.invocation, Vec::new());
        let execution =
            Execution::of(part, run_on, &mut |it| remarks.push(it), &mut |steps| self.terminal.progress("run", steps));
        remarks.into_iter().for_each(|remark| self.tell(Severity::Remark, remark));
        let execution = self.or_tell(execution)?;
        // A result is saved even if it is not the expected one.
        for file in &command.saved {
            let bytes = self.or_tell(execution.saved(file.result))?;
            self.files.push((file.name.clone(), bytes));
        }
        let mut expected = Vec::new();
        for file in &command.expected {
            let agrees = self.or_tell(execution.expect(file.result, &file.name, &file.bytes)).is_some();
            if agrees {
                self.terminal.write(&format!("expect: result {} agrees with {}\n", file.result, file.name));
            }
            expected.push(ExpectedEntry { result: file.result, file: file.name.clone(), agrees });
        }
        let text = self.or_tell(command.run.then(|| execution.text()).transpose());
        let (is_printed, all_agree) = (matches!(text, Some(Some(_))), expected.iter().all(|it| it.agrees));
        let evaluation = execution.evaluation();
        self.document.runs.push(RunEntry {
            part: self.part,
            function: execution.function().to_owned(),
            printed: evaluation.printed.clone(),
            results: evaluation.results.iter().map(|it| ResultEntry::of(it, is_printed && command.json)).collect(),
            expected,
        });
        text.filter(|_| all_agree)
    }

    pub fn or_tell<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.tell(Severity::Error, error)).ok()
    }

    pub fn tell(&mut self, severity: Severity, reason: Reason) {
        self.tell_at(None, severity, reason);
    }

    pub fn tell_at(&mut self, stage: Option<usize>, severity: Severity, reason: Reason) {
        let diagnostic = reason.report(severity, self.lines);
        self.terminal.tell(&diagnostic);
        self.document.add_diagnostic(diagnostic, stage);
    }
}
