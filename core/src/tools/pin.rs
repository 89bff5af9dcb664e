//! A second pipeline on the same source, whose last stage is compared with the run's.
//!
//! Its stages hold for as long as the source does, so trying other pipelines does not run it again. The two runs share their
//! input, and an op of the one is followed to the other through that.

use crate::diagnostic::{Reason, Result};
use crate::import::link::Pinned;
use crate::import::source::Source;
use crate::ir::Module;
use crate::pipeline::Pipeline;
use crate::stages::{Keep, Run, Stages};
use crate::views::cost;
use crate::views::listing::{Listings, PartOp, Pick, Viewer};
use crate::views::report::{self, PinnedReport};
use crate::views::trace::{self, Target, Trace};
use imara_diff::{Algorithm, Diff, InternedInput};
use std::rc::Rc;

pub struct Pin {
    pinned: Pinned,
    source: Rc<Source>,
    progress: Progress,
    /// Set once the passes have run. It is made again for each run that this one is compared with.
    report: Option<PinnedReport>,
    listings: Listings,
}

enum Progress {
    Unreadable(Reason),
    Waiting(Rc<Pipeline>),
    Started(Run),
}

impl Pin {
    /// Goes on from the `earlier` one if that is of the same pipeline and source.
    pub(crate) fn new(pinned: &Pinned, pipeline: Result<Pipeline>, current: &Stages, earlier: Option<Self>) -> Self {
        let source = current.source.clone();
        let mut progress = match earlier.filter(|it| it.pinned == *pinned && it.source.text == source.text) {
            Some(earlier) => earlier.progress,
            None => pipeline.map(Rc::new).map_or_else(Progress::Unreadable, Progress::Waiting),
        };
        if let Progress::Started(run) = &mut progress {
            (run.stages.source, run.stages.printing) = (source.clone(), current.printing);
        }
        Self { pinned: pinned.clone(), source, progress, report: None, listings: Listings::default() }
    }

    /// Takes the next step, and says whether there was one. The `current` stages must all be there.
    pub(crate) fn step(&mut self, current: &Stages) -> bool {
        if self.report.is_some() {
            return false;
        }
        match &mut self.progress {
            Progress::Unreadable(error) => {
                let problem = Some(format!("The pinned pipeline cannot be read: {}", error.message()));
                self.report = Some(PinnedReport { stage: current.beside_stage(), problem, ..PinnedReport::default() });
            }
            Progress::Waiting(pipeline) => {
                let parts = self.source.parts(pipeline.settings.split_marker.as_deref());
                let mut run = Run::start(self.source.clone(), parts, pipeline.clone(), Keep::EveryStage);
                // Both sides of a comparison are printed alike.
                run.stages.printing = current.printing;
                self.progress = Progress::Started(run);
            }
            Progress::Started(run) => self.report = (!run.step()).then(|| compared(&run.stages, current)),
        }
        true
    }

    pub(crate) fn report(&self) -> Option<&PinnedReport> {
        self.report.as_ref()
    }

    /// Those of its last stage, one for each part, if `stage` is the number that its report gives that.
    pub(crate) fn modules(&self, stage: usize) -> Option<Vec<Option<Rc<Module>>>> {
        let (pinned, last, _) = self.end().filter(|&(.., number)| number == stage)?;
        Some(pinned.stages.parts.iter().map(|part| part.module(last).cloned()).collect())
    }

    /// A trace of the current run that also has the op's relatives in this one. A line of this one stands for its op of the input.
    pub(crate) fn trace(&self, current: Viewer, target: &Target) -> Option<Trace> {
        let Some((pinned, last, number)) = self.end() else { return trace::trace(current, target) };
        let input = current.listing(0)?;
        let mut found = match *target {
            Target::Line(Pick { stage, line }) | Target::Along(Pick { stage, line }, _) if stage == number => {
                let PartOp { part, op } = pinned.listing(last)?.op_at(line)?;
                let source = PartOp { part, op: pinned.stages.parts.get(part)?.source_of(op, last, 0) };
                trace::trace(current, &Target::Line(Pick { stage: 0, line: input.line_of(source)? }))?
            }
            _ => trace::trace(current, target)?,
        };
        let followed = found.followed().and_then(|line| input.op_at(line));
        found.pinned = Some((number, followed.and_then(|op| trace::descendants(pinned, op, last)).unwrap_or_default()));
        Some(found)
    }

    /// Its stages, the last of them that has IR, and the number of that among the current run's.
    fn end(&self) -> Option<(Viewer<'_>, usize, usize)> {
        let Progress::Started(run) = &self.progress else { return None };
        let report = self.report.as_ref().filter(|report| report.last.is_some())?;
        Some((Viewer::new(&run.stages, &self.listings), last_with_ir(&run.stages)?, report.stage))
    }
}

fn last_with_ir(stages: &Stages) -> Option<usize> {
    (0..stages.count()).rfind(|&stage| stages.parts.iter().any(|part| part.module(stage).is_some()))
}

fn compared(pinned: &Stages, current: &Stages) -> PinnedReport {
    let is_split_alike = pinned.parts.iter().map(|part| &part.range).eq(current.parts.iter().map(|part| &part.range));
    let last = last_with_ir(pinned).filter(|_| is_split_alike);
    let failure = pinned.parts.iter().find_map(|part| {
        let (number, failed) = part.failure()?;
        let error = failed.errors().next()?.message();
        Some(match number {
            0 => format!("The pinned run cannot read the input: {error}"),
            _ => format!("Pass {number} of the pinned run, {}, failed: {error}", failed.name),
        })
    });
    let (removed, added) = differences(&passes(pinned), &passes(current));
    PinnedReport {
        stage: current.beside_stage(),
        last: last.and_then(|last| report::of_read_stage(pinned, last)),
        cost: last.and_then(|last| cost::of_stage(pinned, last, false, &|_, _| None)).map(|cost| cost.total),
        removed,
        added,
        problem: if is_split_alike { failure } else { Some("The two pipelines split the input differently.".into()) },
    }
}

/// Each with the options that are not at their default.
fn passes(stages: &Stages) -> Vec<String> {
    let end = stages.against_stage().unwrap_or(stages.count());
    let passes = stages.parts.first().and_then(|part| part.stages.get(1..end)).into_iter().flatten();
    passes.map(|pass| format!("{} {}", pass.name, pass.options).trim_end().to_owned()).collect()
}

/// The passes that only the first list has, and those that only the second has. One that has moved is in both.
fn differences(pinned: &[String], current: &[String]) -> (Vec<String>, Vec<String>) {
    let mut input = InternedInput::default();
    input.update_before(pinned.iter().map(String::as_str));
    input.update_after(current.iter().map(String::as_str));
    let diff = Diff::compute(Algorithm::Myers, &input);
    let only = |passes: &[String], differs: &dyn Fn(u32) -> bool| {
        passes.iter().zip(0..).filter(|&(_, index)| differs(index)).map(|(pass, _)| pass.clone()).collect()
    };
    (only(pinned, &|index| diff.is_removed(index)), only(current, &|index| diff.is_added(index)))
}
