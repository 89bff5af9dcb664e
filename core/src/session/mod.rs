//! One source taken through one pipeline, a pass at a time.

mod check;
pub mod course;
mod diff;
mod execute;
mod fix;
mod graph;
mod indexing;
mod input;
mod left_over;
mod listing;
mod op_reference;
mod origins;
mod recent;
mod reduce;
mod report;
mod reprint;
mod rules;
mod run;
mod share;
mod trace;

pub use check::{Check, CheckReport, Inspection, Plane, Probe, VIEW_SIDE, Verdict};
pub use diff::{DiffRow, Fate};
pub use fix::{Edit, Fix};
pub use graph::{Graph, GraphOutline, GraphRequest};
pub use indexing::{Access, Cell, Indexing, Loop};
pub use input::Source;
pub use left_over::LeftOver;
pub use op_reference::{OpReference, op_reference};
pub use recent::keep_recent;
pub use reduce::{Progress as ReductionProgress, Reduced, Reduction};
pub use report::{Constants, Report, StageReport, Status};
pub use reprint::Reprint;
pub use rules::{RuleReport, RuleUse};
pub use run::{Keep, Run};
pub use share::Export;
pub use trace::{Deed, Mention, Origin, Pick, Relatives, Tally, Target, Trace, ValueFacts};

use crate::Options;
use crate::diagnostic::{Diagnostic, Lines, Result, Severity, ensure, reason};
use crate::inputs::Inputs;
use crate::limits::STAGES;
use crate::pipeline::{Invocation, Schedule};
use crate::rewrite::Event;
use listing::{BETWEEN_PARTS, Listing};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

/// Trial runs are made for this many failing parts.
const PARTS_WITH_FIXES: usize = 8;

/// A run for each part of the source, in step. Without `--split-input-file` there is one part.
pub struct Session {
    runs: Vec<Run>,
    about_pipeline: Vec<Diagnostic>,
    /// One for each run, once a check has been started.
    checks: Vec<Check>,
    /// By stage, the latest first.
    listings: RefCell<VecDeque<(usize, Rc<Listing>)>>,
}

impl Session {
    /// Reads the pipeline and the source, as the page gives them. A broken pipeline still lets the source be read.
    pub fn open(source: &str, pipeline: &str, options: &Options) -> Self {
        let source = Rc::new(Source { name: "input.mlir".to_owned(), text: source.to_owned() });
        let planned = Invocation::from_text(pipeline).and_then(|mut invocation| {
            invocation.as_mlir_22 |= options.as_mlir_22;
            let schedule = Schedule::of(&invocation)?;
            let parts = source.parts(&invocation).len();
            ensure!(
                parts.saturating_mul(schedule.passes.len() + 1) <= STAGES,
                "the input's {parts} parts would have more than the limit of {STAGES} stages in all"
            );
            Ok((schedule, invocation))
        });
        let messages = match &planned {
            Ok((schedule, _)) => schedule.remarks.iter().map(|remark| (Severity::Remark, remark.clone())).collect(),
            Err(error) => vec![(Severity::Error, error.clone())],
        };
        let about_pipeline =
            messages.into_iter().map(|(severity, reason)| reason.report(severity, &Lines::new(""))).collect();
        let (schedule, mut invocation) = planned.unwrap_or_default();
        invocation.as_mlir_22 |= options.as_mlir_22;
        let (invocation, schedule) = (Rc::new(invocation), Rc::new(schedule));
        let kept = Rc::default();
        let start = |part| {
            let mut run = Run::start(source.clone(), part, invocation.clone(), schedule.clone(), Keep::EveryStage);
            run.kept = Rc::clone(&kept);
            run
        };
        let runs = source.parts(&invocation).into_iter().map(start).collect();
        Self { runs, about_pipeline, checks: Vec::new(), listings: RefCell::default() }
    }

    /// Opens a session and runs all of its passes.
    pub fn finished(source: &str, pipeline: &str, options: &Options) -> Self {
        let mut session = Self::open(source, pipeline, options);
        while session.step() {}
        session
    }

    /// Runs the next pass, and says whether there was one.
    pub fn step(&mut self) -> bool {
        self.runs.iter_mut().map(Run::step).filter(|&stepped| stepped).count() > 0
    }

    /// Looks for fixes to the errors, for the report. Each candidate costs a run.
    pub fn find_fixes(&mut self) {
        self.runs.iter_mut().filter(|run| run.failure().is_some()).take(PARTS_WITH_FIXES).for_each(Run::find_fixes);
    }

    /// Starts to shrink the source and the pipeline. With inputs to `check` on, a wrong result counts as a failure.
    pub fn reduce(&self, check: Option<&Inputs>) -> Result<Reduction> {
        let run = self.runs.first().ok_or_else(|| reason!("there is no module to reduce"))?;
        Reduction::of_failure(&run.source, run.invocation.clone(), run.schedule.clone(), check)
    }

    pub fn report(&self) -> Report {
        let merged = self.runs.iter().map(|run| run.report().clone()).reduce(Report::merge).unwrap_or_default();
        Report { pipeline: self.about_pipeline.clone(), ..merged }
    }

    /// What the pass of that stage did to which op.
    pub fn log(&self, stage: usize) -> Vec<&Event> {
        self.runs.iter().flat_map(|run| run.log(stage)).collect()
    }

    /// The IR of a stage, where 0 is the input as read; `None` if no part got there.
    pub fn text(&self, stage: usize, constants: Constants) -> Option<String> {
        self.runs.iter().filter_map(|run| run.text(stage, constants)).reduce(|text, next| text + BETWEEN_PARTS + &next)
    }
}
