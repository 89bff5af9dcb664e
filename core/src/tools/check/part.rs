//! The check of one part: runs its entry functions in each stage, and holds each stage against the one before.
//!
//! This is the one place that decides whether a pass changed a result. The page, `--check` and Reduce all ask it.

use super::function::{FunctionCheck, SharedHeirs, nothing_compared};
use super::heirs::op_at;
use super::recording::{Program, Recording};
use super::verdict::{Evidence, Verdict};
use crate::diagnostic::{Code, Reason, Result, Span, reason};
use crate::dialects::{bufferization, memref};
use crate::eval::{Site, Tensor};
use crate::inputs::{Feed, Inputs};
use crate::ir::{Module, OpView};
use crate::limits::TRACED_BYTES;
use crate::stages::Part;
use rustc_hash::FxHashSet;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// It goes a stage at a time, through a part that has kept every stage.
pub struct PartCheck {
    functions: Result<Vec<FunctionCheck>>,
    verdicts: Vec<Verdict<Reason>>,
    evidence: Evidence,
    remarks: Vec<Reason>,
    /// The places of the allocations that a remark has named.
    leaks: FxHashSet<Span>,
    /// The functions of which a remark has said that some values are not compared.
    partly_compared: FxHashSet<String>,
    /// The stage and the function whose values were last looked at, and those values.
    inspected: Option<([usize; 2], Recording)>,
}

impl PartCheck {
    pub fn start(part: &Part, inputs: &Inputs) -> Self {
        let feeds =
            part.module(0).map_or_else(|| Err(reason!("the input has errors")), |it| Feed::for_each(it, inputs));
        let remarks = feeds.iter().flatten().take(1).filter_map(Feed::remark).collect();
        let functions = feeds.map(|feeds| feeds.into_iter().map(FunctionCheck::new).collect());
        let (verdicts, evidence, leaks, partly_compared, inspected) = Default::default();
        Self { functions, verdicts, evidence, remarks, leaks, partly_compared, inspected }
    }

    /// Refuses an evaluation after so many steps, in place of the usual limit.
    pub fn limit_steps(&mut self, steps: u64) {
        self.functions.iter_mut().flatten().for_each(|function| function.feed.step_limit = steps);
    }

    /// One for each stage that has been checked, from the input on.
    pub fn verdicts(&self) -> &[Verdict<Reason>] {
        &self.verdicts
    }

    /// Of all the stages so far.
    pub fn evidence(&self) -> Evidence {
        self.evidence
    }

    /// The names of the functions that are run.
    pub fn functions(&self) -> impl Iterator<Item = &str> {
        self.functions.iter().flatten().map(|function| function.feed.function())
    }

    /// On elided weights, leaks and values that are not compared. Later stages only add to them.
    pub fn remarks(&self) -> &[Reason] {
        &self.remarks
    }

    /// Checks the next stage, if there is one. `progress` gets the steps of the evaluation that is under way.
    pub fn step(&mut self, part: &Part, progress: &mut dyn FnMut(u64)) -> Option<&Verdict<Reason>> {
        let (stage, progress) = (self.verdicts.len(), RefCell::new(progress));
        part.stages.get(stage)?;
        let verdict = self.judge(part, stage, &|steps| progress.borrow_mut()(steps)).unwrap_or_else(Verdict::CannotRun);
        if let Some(module) = part.module(stage).filter(|_| matches!(verdict, Verdict::Reference | Verdict::Same)) {
            self.remark_on_leaks(module, stage);
            self.remark_on_partial_recordings(stage);
        }
        self.verdicts.push(verdict);
        self.verdicts.last()
    }

    fn judge(&mut self, part: &Part, stage: usize, progress: &dyn Fn(u64)) -> Result<Verdict<Reason>> {
        let has_reference = stage == 0 || matches!(self.verdicts.first(), Some(Verdict::Reference));
        let Some(module) = part.module(stage).filter(|_| has_reference) else { return Ok(Verdict::NotRun) };
        let first_wrong = self.verdicts.iter().position(|verdict| matches!(verdict, Verdict::Differs { .. }));
        let functions = self.functions.as_mut().map_err(|error| error.clone())?;
        if stage == 0 {
            functions.iter_mut().try_for_each(|function| function.start(module, progress))?;
            return Ok(Verdict::Reference);
        }
        let unchanged = first_wrong.map_or(Verdict::Same, Verdict::DiffersSince);
        if part.module(stage - 1).is_some_and(|before| Rc::ptr_eq(before, module)) {
            let has_run = !matches!(self.verdicts.last(), Some(Verdict::CannotRun(_) | Verdict::NotRun));
            return Ok(if has_run { unchanged } else { Verdict::NotRun });
        }
        let (mut gravest, mut evidence, mut heirs) = (unchanged, Evidence::default(), SharedHeirs::default());
        for function in functions {
            let failed = |error| (Verdict::CannotRun(excused_at_a_limit(error)), Evidence::default());
            let (verdict, found) = function.judge(part, stage, &mut heirs, progress).unwrap_or_else(failed);
            evidence = evidence + found;
            if verdict.gravity() > gravest.gravity() {
                gravest = verdict;
            }
        }
        self.evidence = self.evidence + evidence;
        Ok(match gravest {
            Verdict::Same | Verdict::NothingCompared(_) if evidence == Evidence::default() => {
                Verdict::NothingCompared(nothing_compared(&part.stages[stage].name, None))
            }
            verdict => verdict,
        })
    }

    /// Until a pass frees buffers, all of them leak, which is no news.
    fn remark_on_leaks(&mut self, module: &Module, stage: usize) {
        let mut leaks = self.functions.iter().flatten().flat_map(FunctionCheck::leaks).peekable();
        let frees =
            |op: OpView| matches!(op.opcode(), memref::DEALLOC | bufferization::DEALLOC) || op.callee() == Some("free");
        if leaks.peek().is_some() && module.preorder(module.root).into_iter().any(|op| frees(module.op(op))) {
            for op in leaks.map(|&op| module.op(op)).filter(|op| self.leaks.insert(op.span())) {
                let remark = reason!(Leak, "in stage {stage}, a buffer of this '{}' is never freed", op.name());
                self.remarks.push(remark.at(op.span()));
            }
        }
    }

    fn remark_on_partial_recordings(&mut self, stage: usize) {
        let partial = self.functions.iter().flatten().filter(|function| function.was_partial);
        for name in partial.map(|it| it.feed.function()).filter(|&name| self.partly_compared.insert(name.to_owned())) {
            let (name, megabytes) = (name.escape_debug(), TRACED_BYTES >> 20);
            let remark =
                reason!(Limit, "in stage {stage}, only the first {megabytes} MB of @{name}'s values are compared");
            self.remarks.push(
                remark
                    .note("a later error shows only if it reaches a result; so too in later stages that are as large"),
            );
        }
    }

    /// One recording serves a whole stage, unless the stage is too large for that: then it starts at the site.
    pub fn tensors(&mut self, part: &Part, stage: usize, site: Site, progress: &mut dyn FnMut(u64)) -> &[Tensor] {
        let (Some(module), Ok(functions)) = (part.module(stage), &self.functions) else { return &[] };
        let (index, progress) = (function_at(module, site, functions), RefCell::new(progress));
        let Some(FunctionCheck { feed, .. }) = functions.get(index) else { return &[] };
        let program = Program { module, feed, progress: &|steps| progress.borrow_mut()(steps) };
        let record = |wanted: &dyn Fn(Site) -> bool| ([stage, index], Recording::of(program, wanted, &|_, _| None));
        self.inspected.take_if(|(recorded, _)| *recorded != [stage, index]);
        let (_, recording) = self.inspected.get_or_insert_with(|| record(&|_| true));
        if recording.tensors(site).is_empty() && recording.count(site) > 0 {
            let started = Cell::new(false);
            let from_site = |computed| {
                started.set(started.get() || computed == site);
                started.get()
            };
            // Frees the old tensors before the new ones are made.
            self.inspected = None;
            self.inspected = Some(record(&from_site));
        }
        self.inspected.as_ref().map_or(&[], |(_, recording)| recording.tensors(site))
    }
}

fn excused_at_a_limit(error: Reason) -> Reason {
    match error.code() {
        Some(Code::Limit) => error.note("the stage is too costly to run, so nothing shows whether its pass is right"),
        _ => error,
    }
}

/// Which of the functions holds the site. One in a function that is only called is looked for from the first.
fn function_at(module: &Module, site: Site, functions: &[FunctionCheck]) -> usize {
    let owner = || Some(module.op(module.block_owner(module.value(site.value()).block()?)?));
    let around: Vec<_> =
        op_at(module, site).or_else(owner).into_iter().flat_map(|op| op.ancestors().chain([op])).collect();
    let holds =
        |function: &FunctionCheck| function.feed.entry(module).is_ok_and(|it| around.iter().any(|op| op.id == it));
    functions.iter().position(holds).unwrap_or(0)
}
