//! The check of one part: runs its entry functions in each stage, and holds each stage against the one before.
//!
//! This is the one place that decides whether a pass changed a result. The page, `--check` and Reduce all ask it.

use super::function::{FunctionCheck, SharedHeirs, nothing_compared};
use super::heirs::op_at;
use super::recording::{Program, Recording};
use super::verdict::{Evidence, Verdict};
use crate::diagnostic::{Code, Reason, Result, Span, reason};
use crate::dialects::{bufferization, llvm, memref};
use crate::eval::{Site, Tensor};
use crate::inputs::{Feed, Inputs};
use crate::ir::{Module, OpView};
use crate::limits::TRACED_BYTES;
use crate::stages::{Part, Stage, Status};
use rustc_hash::FxHashSet;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// It goes a stage at a time, through a part that has kept every stage.
pub struct PartCheck {
    inputs: Inputs,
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
        // A log's feeds wait for the first dump that runs.
        let input = part.module(0).filter(|_| !part.is_log);
        let feeds = input.map_or_else(|| Err(reason!("the input has errors")), |it| Feed::for_each(it, inputs));
        let remarks = feeds.iter().flatten().take(1).filter_map(Feed::remark).collect();
        let functions = feeds.map(|feeds| feeds.into_iter().map(FunctionCheck::new).collect());
        let (verdicts, evidence, leaks, partly_compared, inspected) = Default::default();
        Self { inputs: inputs.clone(), functions, verdicts, evidence, remarks, leaks, partly_compared, inspected }
    }

    /// The module on which the arguments are settled. Of a log, the first dump that ran, or else its first.
    pub fn input<'p>(&self, part: &'p Part) -> Option<&'p Rc<Module>> {
        part.module(self.first_reference().unwrap_or(0))
    }

    fn first_reference(&self) -> Option<usize> {
        self.verdicts.iter().position(|verdict| matches!(verdict, Verdict::Reference))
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
        let judge = if part.is_log { Self::judge_dump } else { Self::judge };
        let verdict =
            judge(self, part, stage, &|steps| progress.borrow_mut()(steps)).unwrap_or_else(Verdict::CannotRun);
        if let Some(module) = part.module(stage).filter(|_| matches!(verdict, Verdict::Reference | Verdict::Same)) {
            self.remark_on_leaks(module, stage);
            self.remark_on_partial_recordings(stage);
            self.take_remarks();
        }
        self.verdicts.push(verdict);
        self.verdicts.last()
    }

    /// A log's check starts at the first dump that runs, and goes past those that do not.
    fn judge_dump(&mut self, part: &Part, stage: usize, progress: &dyn Fn(u64)) -> Result<Verdict<Reason>> {
        let Stage { status, name, .. } = &part.stages[stage];
        if *status == Status::Failed || (part.repeats(stage) && !self.verdicts.last().is_some_and(has_run)) {
            return Ok(Verdict::NotRun);
        }
        let Some(module) = part.module(stage) else {
            let refusal = part.stages[stage].dump().and_then(|dump| dump.refusal());
            return refusal.map_or(Ok(Verdict::NotRun), |(_, refusal)| Err(refusal.clone()));
        };
        if self.first_reference().is_none() {
            let mut functions: Vec<_> =
                Feed::for_each(module, &self.inputs)?.into_iter().map(FunctionCheck::new).collect();
            start_all(&mut functions, module, progress)?;
            self.remarks = functions.iter().take(1).filter_map(|function| function.feed.remark()).collect();
            self.functions = Ok(functions);
            return Ok(Verdict::Reference);
        }
        // A second file is there to be compared, so nothing starts again from it.
        let may_restart = part.stages[stage].dump().is_some() && !part.repeats(stage);
        if may_restart && let Some(functions) = self.restarted_on_new_weights(module, progress)? {
            let remark =
                reason!(ElidedWeights, "stage {stage}, {name}, has elided constants that no earlier stage has");
            self.remarks
                .push(remark.note("it cannot be compared with those, so the later stages are compared with it"));
            self.functions = Ok(functions);
            return Ok(Verdict::Reference);
        }
        self.judge(part, stage, progress)
    }

    /// A pass may have computed such weights from others, and nothing shows how.
    fn restarted_on_new_weights(
        &self,
        module: &Rc<Module>,
        progress: &dyn Fn(u64),
    ) -> Result<Option<Vec<FunctionCheck>>> {
        let mut restarted = Vec::new();
        for mut feed in self.functions.iter().flatten().map(|function| function.feed.clone()) {
            if !feed.adopt_weights(module) {
                return Ok(None);
            }
            feed.follow(module);
            restarted.push(FunctionCheck::new(feed));
        }
        start_all(&mut restarted, module, progress)?;
        Ok(Some(restarted))
    }

    fn judge(&mut self, part: &Part, stage: usize, progress: &dyn Fn(u64)) -> Result<Verdict<Reason>> {
        let has_reference = stage == 0 || self.first_reference().is_some();
        let Some(module) = part.module(stage).filter(|_| has_reference) else { return Ok(Verdict::NotRun) };
        let first_wrong = self.verdicts.iter().position(|verdict| matches!(verdict, Verdict::Differs { .. }));
        let functions = self.functions.as_mut().map_err(|error| error.clone())?;
        if stage == 0 {
            start_all(functions, module, progress)?;
            return Ok(Verdict::Reference);
        }
        let unchanged = first_wrong.map_or(Verdict::Same, Verdict::DiffersSince);
        if part.repeats(stage) {
            return Ok(if self.verdicts.last().is_some_and(has_run) { unchanged } else { Verdict::NotRun });
        }
        let (mut gravest, mut evidence, mut heirs) = (unchanged, Evidence::default(), SharedHeirs::default());
        let mut kept_bytes = 0;
        for function in functions {
            let failed = |error| (Verdict::CannotRun(excused_at_a_limit(error)), Evidence::default());
            let (verdict, found) = function.judge(part, stage, &mut heirs, progress).unwrap_or_else(failed);
            function.keep_within(&mut kept_bytes);
            evidence = evidence + found;
            if verdict.gravity() > gravest.gravity() {
                gravest = verdict;
            }
        }
        self.evidence = self.evidence + evidence;
        Ok(match gravest {
            Verdict::NothingCompared(why) if why.code() == Some(Code::ElidedWeights) => Verdict::NothingCompared(why),
            Verdict::Same | Verdict::NothingCompared(_) if evidence == Evidence::default() => {
                Verdict::NothingCompared(nothing_compared(&part.stages[stage].name, None))
            }
            Verdict::Differs { op, message } => Verdict::Differs { op, message: self.with_suspects(message, part) },
            verdict => verdict,
        })
    }

    /// Names the passes since the last stage that ran, in an accusation of the next one.
    fn with_suspects(&self, accusation: Reason, part: &Part) -> Reason {
        let unseen = self.verdicts.iter().rposition(has_run).map_or(0, |latest| latest + 1)..self.verdicts.len();
        let unseen: Vec<_> = unseen.filter(|&it| !part.repeats(it)).map(|it| part.stages[it].name.as_str()).collect();
        if unseen.is_empty() {
            return accusation;
        }
        let output = if part.is_log { "dump" } else { "stage" };
        accusation
            .note(format!("the fault may also be that of a pass whose {output} did not run: {}", unseen.join(", ")))
    }

    /// Until a pass frees buffers, all of them leak, which is no news.
    fn remark_on_leaks(&mut self, module: &Module, stage: usize) {
        let mut leaks = self.functions.iter().flatten().flat_map(FunctionCheck::leaks).peekable();
        let frees = |op: OpView| {
            matches!(op.opcode(), memref::DEALLOC | bufferization::DEALLOC)
                || op.callee().map(llvm::c_name) == Some("free")
        };
        if leaks.peek().is_some() && module.preorder(module.root).into_iter().any(|op| frees(module.op(op))) {
            for op in leaks.map(|&op| module.op(op)).filter(|op| self.leaks.insert(op.span())) {
                let remark = reason!(Leak, "in stage {stage}, a buffer of this '{}' is never freed", op.name());
                self.remarks.push(remark.at(op.span()));
            }
        }
    }

    /// One that an earlier stage has made is not made again.
    fn take_remarks(&mut self) {
        for remark in self.functions.iter_mut().flatten().flat_map(|function| function.remarks.drain(..)) {
            if self.remarks.iter().all(|made| made.message() != remark.message()) {
                self.remarks.push(remark);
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

    /// What the run computed at a site, each time that it passed it.
    pub fn tensors(&mut self, part: &Part, stage: usize, site: Site, progress: &mut dyn FnMut(u64)) -> &[Tensor] {
        let lacks = |recording: &Recording| recording.tensors(site).is_empty();
        self.recording(part, stage, &[site], &lacks, progress).map_or(&[], |recording| recording.tensors(site))
    }

    /// The first tensor at the first of the sites, and those that the others held at that moment.
    pub fn tensors_together(
        &mut self,
        part: &Part,
        stage: usize,
        sites: &[Site],
        progress: &mut dyn FnMut(u64),
    ) -> Option<Vec<Tensor>> {
        let (&site, others) = sites.split_first()?;
        let lacks = |recording: &Recording| recording.at_first_visit(site, others).is_none();
        self.recording(part, stage, sites, &lacks, progress)?.at_first_visit(site, others)
    }

    /// One recording serves a whole stage, unless the stage is too large for that: then it has the sites, and all that
    /// follows the first of them.
    fn recording(
        &mut self,
        part: &Part,
        stage: usize,
        sites: &[Site],
        lacks: &dyn Fn(&Recording) -> bool,
        progress: &mut dyn FnMut(u64),
    ) -> Option<&Recording> {
        let (module, functions, &site) = (part.module(stage)?, self.functions.as_ref().ok()?, sites.first()?);
        let (index, progress) = (function_at(module, site, functions), RefCell::new(progress));
        let FunctionCheck { feed, .. } = functions.get(index)?;
        let program = Program { module, feed, progress: &|steps| progress.borrow_mut()(steps) };
        let record = |wanted: &dyn Fn(Site) -> bool| ([stage, index], Recording::of(program, wanted, &|_, _| None));
        self.inspected.take_if(|(recorded, _)| *recorded != [stage, index]);
        let (_, recording) = self.inspected.get_or_insert_with(|| record(&|_| true));
        if lacks(recording) && sites.iter().all(|&site| recording.count(site) > 0) {
            let started = Cell::new(false);
            let from_site = |computed| {
                started.set(started.get() || computed == site);
                started.get() || sites.contains(&computed)
            };
            // Frees the old tensors before the new ones are made.
            self.inspected = None;
            self.inspected = Some(record(&from_site));
        }
        self.inspected.as_ref().map(|(_, recording)| recording)
    }
}

fn start_all(functions: &mut [FunctionCheck], module: &Rc<Module>, progress: &dyn Fn(u64)) -> Result {
    let mut kept_bytes = 0;
    for function in functions {
        function.start(module, progress)?;
        function.keep_within(&mut kept_bytes);
    }
    Ok(())
}

fn has_run(verdict: &Verdict<Reason>) -> bool {
    !matches!(verdict, Verdict::CannotRun(_) | Verdict::NotRun)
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
