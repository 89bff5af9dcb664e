//! Makes stages by taking a source through a pipeline, a pass at a time.
//!
//! The parts of a split source go in step, so a stage is either pending or done for all of them. After a part has
//! failed, its later stages are not run.

use super::list::{Part, Stages};
use super::stage::{Content, INPUT, Stage, Status};
use crate::diagnostic::{Advice, Code, Reason, Result, Severity, reason};
use crate::dialects;
use crate::import::dumps::{first_heading, is_log};
use crate::import::module::read_valid;
use crate::import::source::Source;
use crate::ir::Module;
use crate::limits::KEPT_OPS;
use crate::passes::is_to_infer_shapes;
use crate::pipeline::{self, Pipeline, Scheduled, Step, Verify};
use crate::rewrite::LogDetail;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    /// The module and the log of every stage.
    EveryStage,
    /// Only the latest module, which each pass then changes in place.
    Latest,
}

pub struct Run {
    pub pipeline: Rc<Pipeline>,
    pub stages: Stages,
    /// The input's name on a command line, for advice that starts from it.
    pub file: Option<String>,
    keep: Keep,
    /// The last stage that is done.
    latest: usize,
    /// The ops and events that the passes have added to the stages.
    kept: usize,
}

impl Run {
    /// Reads and verifies these parts of a source.
    pub fn start(source: Rc<Source>, parts: Vec<Range<usize>>, pipeline: Rc<Pipeline>, keep: Keep) -> Self {
        let read = |range: Range<usize>| {
            let (mut module, mut remarks) = read_valid(&source.text, range.clone(), &pipeline.settings);
            match (&mut module, taken_for_module(&source.text, range.clone())) {
                (Ok(_), Some((warning, true))) => remarks.messages.push((Severity::Warning, warning)),
                (Err(errors), Some((error, is_sure))) if is_sure || errors.iter().any(is_repeat) => {
                    *errors = vec![error]
                }
                _ => {}
            }
            Part {
                range,
                was_upgraded: remarks.was_upgraded,
                is_log: false,
                stages: first_stages(&pipeline, module, remarks.messages),
            }
        };
        let parts = parts.into_iter().map(read).collect();
        Self::of_parts(source, parts, pipeline, keep)
    }

    /// Starts from a module whose spans point into the source, but which no stretch of it spells. If it is invalid,
    /// only its first error is told.
    pub fn of_module(source: Rc<Source>, module: Module, pipeline: Rc<Pipeline>, keep: Keep) -> Self {
        let stages = first_stages(
            &pipeline,
            dialects::verify(&module).map(|()| module).map_err(|first| vec![first]),
            Vec::new(),
        );
        Self::of_parts(source, vec![Part { range: 0..0, was_upgraded: false, is_log: false, stages }], pipeline, keep)
    }

    /// Takes a whole text through all the passes, and keeps every stage.
    pub fn finished(text: &str, pipeline: Pipeline) -> Self {
        let source = Source::unnamed(text);
        let parts = source.parts(pipeline.settings.split_marker.as_deref());
        Self::start(Rc::new(source), parts, Rc::new(pipeline), Keep::EveryStage).finish()
    }

    fn of_parts(source: Rc<Source>, parts: Vec<Part>, pipeline: Rc<Pipeline>, keep: Keep) -> Self {
        let stages = Stages { source, against: None, printing: pipeline.settings.printing, parts };
        Self { pipeline, stages, file: None, keep, latest: 0, kept: 0 }
    }

    /// Spares the tables from being copied as they grow. Only for a process, in which untouched memory costs nothing.
    pub fn reserve_for_lowering(&mut self) {
        const GROWTH_PER_PASS: usize = 4;
        const MOST_OPS: usize = 1 << 20;
        let growth = GROWTH_PER_PASS * self.pipeline.steps.len();
        for stage in self.stages.parts.iter_mut().filter_map(|part| part.stages.first_mut()) {
            if let Content::Module(module) = &mut stage.content
                && let Some(module) = Rc::get_mut(module)
            {
                module.reserve(growth.saturating_mul(module.ops_created()).min(MOST_OPS));
            }
        }
    }

    /// The last stage that is done.
    pub fn latest(&self) -> usize {
        self.latest
    }

    pub fn finish(mut self) -> Self {
        while self.step() {}
        self
    }

    /// Runs the next pass, and says whether there was one, and a part left to run it on.
    pub fn step(&mut self) -> bool {
        let Self { pipeline, stages, file, keep, latest, kept } = self;
        let Some(step) = pipeline.steps.get(*latest) else { return false };
        let is_last = pipeline.steps.iter().take(pipeline.reach()).skip(*latest + 1).all(|it| it.scheduled().is_none());
        let (as_mlir_22, verify) = (pipeline.settings.as_mlir_22, Verify::of(&pipeline.settings, is_last));
        let is_dead_end = *latest == pipeline.reach();
        let has_unregistered = is_dead_end && stages.source.names_unregistered_dialect();
        let dead_end = is_dead_end.then(|| pipeline.dead_end_with_advice(file.as_deref(), has_unregistered)).flatten();
        let mut has_run = false;
        for part in &mut stages.parts {
            let [before, stage, later @ ..] = &mut part.stages[*latest..] else { continue };
            let Content::Module(module) = &before.content else { continue };
            let module = Rc::clone(module);
            has_run = true;
            if *keep == Keep::Latest && !is_dead_end {
                before.content = Content::Nothing;
            }
            let outcome = match (step.scheduled(), &dead_end) {
                (Some(scheduled), _) => Pass { scheduled, as_mlir_22, verify, keep: *keep }.run(module, stage, kept),
                (None, Some(error)) => Err(vec![error.clone().coded(Code::Pipeline)]),
                (None, None) => {
                    skip(step, module, stage);
                    Ok(())
                }
            };
            if let Err(errors) = outcome {
                let earlier = &pipeline.steps[..*latest];
                fail(stage, later, errors.into_iter().map(|error| without_spent_advice(error, earlier)).collect());
            }
        }
        *latest += usize::from(has_run);
        has_run
    }
}

/// What to say of a log that is read as a module, and whether it surely is one. A single dump may be just a module.
fn taken_for_module(source: &str, range: Range<usize>) -> Option<(Reason, bool)> {
    let text = source.get(range.clone())?;
    let heading = first_heading(text)?;
    let reason = reason!(Syntax, "this is a compiler's log, with a module for each pass, and not one module");
    let place = range.start + heading.start..range.start + heading.end;
    Some((reason.at(place.into()).advise(Advice::ReadAsLog), is_log(text)))
}

fn is_repeat(error: &Reason) -> bool {
    error.code() == Some(Code::Redefinition)
}

/// The input, and a pending stage for each step.
fn first_stages(
    pipeline: &Pipeline,
    module: Result<Module, Vec<Reason>>,
    messages: Vec<(Severity, Reason)>,
) -> Vec<Stage> {
    let pending = pipeline.steps.iter().map(|step| step.written()).map(|it| Stage::pending(it.name, it.options));
    let (mut input, mut later) = (Stage::pending(INPUT.to_owned(), String::new()), Vec::from_iter(pending));
    (input.status, input.messages) = (Status::Unchanged, messages);
    match module {
        Ok(module) => input.content = Content::Module(Rc::new(module)),
        Err(errors) => fail(&mut input, &mut later, errors),
    }
    std::iter::once(input).chain(later).collect()
}

/// Shape inference finds all that it can the first time. Another pass may have more to do after those that followed it.
fn without_spent_advice(error: Reason, earlier: &[Step]) -> Reason {
    error.without_advice(|advice| {
        let candidates = if is_to_infer_shapes(advice) { earlier } else { &earlier[earlier.len().saturating_sub(1)..] };
        matches!(advice, Advice::RunFirst { pass, .. } if candidates.iter().any(|step| step.name() == pass))
    })
}

/// With an empty log, each op is its own heir, so Check and following an op go straight through.
fn skip(step: &Step, before: Rc<Module>, stage: &mut Stage) {
    stage.messages.extend(step.skipped().map(|warning| (Severity::Warning, warning.coded(Code::Pipeline))));
    (stage.status, stage.content, stage.log) = (Status::Skipped, Content::Module(before), Some(Vec::new()));
}

fn fail(stage: &mut Stage, later: &mut [Stage], errors: Vec<Reason>) {
    stage.messages.extend(errors.into_iter().map(|error| (Severity::Error, error)));
    stage.status = Status::Failed;
    later.iter_mut().for_each(|stage| stage.status = Status::NotRun);
}

/// One pass, and how to run it.
struct Pass<'p> {
    scheduled: &'p Scheduled,
    as_mlir_22: bool,
    verify: Verify,
    keep: Keep,
}

impl Pass<'_> {
    /// Fills in `stage`. A pass that fails still leaves its log and its messages there.
    fn run(&self, before: Rc<Module>, stage: &mut Stage, kept: &mut usize) -> Result<(), Vec<Reason>> {
        let keeps_all = self.keep == Keep::EveryStage;
        let unchanged = keeps_all.then(|| Rc::clone(&before));
        let detail = if keeps_all { LogDetail::Everything } else { LogDetail::Least };
        let (finished, outcome) =
            pipeline::run_pass(Rc::unwrap_or_clone(before), self.scheduled, self.as_mlir_22, self.verify, detail);
        let has_changed = finished.has_changed();
        stage.messages = finished.messages;
        if keeps_all {
            *kept += finished.log.len() + if has_changed { finished.module.ops_created() } else { 0 };
            stage.log = Some(finished.log);
        }
        outcome?;
        ensure_room(*kept, &finished.module).map_err(|error| vec![error])?;
        stage.status = if has_changed { Status::Changed } else { Status::Unchanged };
        stage.content = Content::Module(unchanged.filter(|_| !has_changed).unwrap_or_else(|| Rc::new(finished.module)));
        Ok(())
    }
}

fn ensure_room(kept: usize, module: &Module) -> Result {
    if kept <= KEPT_OPS {
        return Ok(());
    }
    Err(reason!(Limit, "the stages so far hold more than the limit of {KEPT_OPS} ops and changes")
        .at(module.op(module.root).span())
        .or_set(
            "continue from an earlier stage, or use stepdown-opt, which keeps them only for --run, --check, --cost and --json",
            "continue from an earlier stage, or use the command stepdown-opt, which need not keep them",
        ))
}
