//! A second pipeline on the same source, whose last stage is compared with the run's.
//!
//! Only that stage is kept. It holds for as long as the source does, so trying other pipelines does not run it again.

use crate::diagnostic::{Reason, Result};
use crate::import::link::Pinned;
use crate::import::source::Source;
use crate::ir::Module;
use crate::pipeline::Pipeline;
use crate::stages::{Keep, Run, Stages};
use crate::views::cost::{self, Figures};
use crate::views::report::{self, PinnedReport, StageReport};
use std::rc::Rc;

pub struct Pin {
    pinned: Pinned,
    source: Rc<Source>,
    progress: Progress,
}

enum Progress {
    Waiting(Pipeline),
    Running(Run),
    Done(Box<Outcome>),
}

/// The last stage that has IR, and the way there.
#[derive(Default)]
struct Outcome {
    /// One for each part.
    modules: Vec<Option<Rc<Module>>>,
    last: Option<StageReport>,
    cost: Option<Figures>,
    passes: Vec<String>,
    problem: Option<String>,
}

impl Pin {
    /// Goes on from the `earlier` one if that is of the same pipeline and source.
    pub(crate) fn new(pinned: &Pinned, pipeline: Result<Pipeline>, source: Rc<Source>, earlier: Option<Self>) -> Self {
        let unread = |error: Reason| {
            let problem = Some(format!("The pinned pipeline cannot be read: {}", error.message()));
            Progress::Done(Box::new(Outcome { problem, ..Outcome::default() }))
        };
        let progress = match earlier.filter(|earlier| earlier.pinned == *pinned && earlier.source.text == source.text) {
            Some(earlier) => earlier.progress,
            None => pipeline.map_or_else(unread, Progress::Waiting),
        };
        Self { pinned: pinned.clone(), source, progress }
    }

    /// Reads the source or runs a pass, and says whether there was anything left to do.
    pub(crate) fn step(&mut self) -> bool {
        match &mut self.progress {
            Progress::Waiting(pipeline) => {
                let parts = self.source.parts(pipeline.settings.split_marker.as_deref());
                let run = Run::start(self.source.clone(), parts, Rc::new(pipeline.clone()), Keep::EveryStage);
                self.progress = Progress::Running(run);
            }
            Progress::Running(run) => {
                if !run.step() {
                    self.progress = Progress::Done(Box::new(Outcome::of(&run.stages)));
                }
            }
            Progress::Done(_) => return false,
        }
        true
    }

    /// One for each part of `current`. `None` if there is nothing to set beside it, or not yet.
    pub(crate) fn modules(&self, current: &Stages) -> Option<&[Option<Rc<Module>>]> {
        let Progress::Done(outcome) = &self.progress else { return None };
        (outcome.modules.len() == current.parts.len()).then_some(&outcome.modules)
    }

    /// `None` until its passes have run.
    pub(crate) fn report(&self, current: &Stages) -> Option<PinnedReport> {
        let Progress::Done(outcome) = &self.progress else { return None };
        let is_split_alike = self.modules(current).is_some();
        let other_split = || (!is_split_alike).then(|| "Only one of the two pipelines splits the input.".to_owned());
        let (removed, added) = differences(&outcome.passes, &passes(current));
        Some(PinnedReport {
            stage: current.beside_stage(),
            last: outcome.last.clone().filter(|_| is_split_alike),
            cost: outcome.cost,
            removed,
            added,
            problem: outcome.problem.clone().or_else(other_split),
        })
    }
}

impl Outcome {
    fn of(stages: &Stages) -> Self {
        let last = (0..stages.count()).rfind(|&stage| stages.parts.iter().any(|part| part.module(stage).is_some()));
        let problem = stages.parts.iter().find_map(|part| {
            let (number, failed) = part.failure().filter(|&(number, _)| number > 0)?;
            Some(format!("Pass {number} of the pinned pipeline, {}, failed: {}", failed.name, failed.errors().next()?.message()))
        });
        Self {
            modules: stages.parts.iter().map(|part| part.module(last?).cloned()).collect(),
            last: last.and_then(|last| report::of_read_stage(stages, last)),
            cost: last.and_then(|last| cost::total(stages, last)),
            passes: passes(stages),
            problem,
        }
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
    let [before, after] = [pinned, current].map(|passes| passes.join("\n") + "\n");
    let diff = imara_diff::Diff::compute(imara_diff::Algorithm::Myers, &imara_diff::InternedInput::new(&*before, &*after));
    let only = |passes: &[String], differs: &dyn Fn(u32) -> bool| {
        passes.iter().zip(0..).filter(|&(_, index)| differs(index)).map(|(pass, _)| pass.clone()).collect()
    };
    (only(pinned, &|index| diff.is_removed(index)), only(current, &|index| diff.is_added(index)))
}
