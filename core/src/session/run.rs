//! One part of a source on its way through the pipeline.

use super::input::{Source, point_to_upgrade, read};
use super::origins::Origins;
use super::{Constants, Report, StageReport, Status, left_over};
use crate::diagnostic::{Diagnostic, Lines, Reason, Result, Severity, counted, reason};
use crate::dialects::{self, GRAMMAR};
use crate::ir::{Module, Op};
use crate::limits::KEPT_OPS;
use crate::pipeline::{self, Invocation, Schedule, Scheduled};
use crate::rewrite::{Event, LogDetail};
use crate::text::{self, Output, PrintOptions};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    /// A snapshot, a count of ops and the log of origins for every stage.
    EveryStage,
    /// Only the latest IR, which each pass then changes in place.
    Latest,
}

pub struct Run {
    pub(super) source: Rc<Source>,
    pub(super) part: Range<usize>,
    pub(super) invocation: Rc<Invocation>,
    pub(super) schedule: Rc<Schedule>,
    keep: Keep,
    pub(super) report: Report,
    /// The IR of each stage that has run. A pass that changes nothing shares the one before.
    pub(super) snapshots: Vec<Option<Rc<Module>>>,
    /// With what each says about origins, once that has been asked.
    logs: Vec<(Vec<Event>, OnceCell<Origins>)>,
    /// The ops and events that the passes have added to those two. The runs of a session share the count.
    pub(super) kept: Rc<Cell<usize>>,
}

impl Run {
    /// Reads and verifies one part of a source.
    pub fn start(
        source: Rc<Source>,
        part: Range<usize>,
        invocation: Rc<Invocation>,
        schedule: Rc<Schedule>,
        keep: Keep,
    ) -> Self {
        let passes = schedule.steps().into_iter().map(|step| StageReport::pending(&step.name, step.options));
        let stages = std::iter::once(StageReport::pending("input", String::new())).chain(passes).collect();
        let (mut messages, mut upgraded) = (Vec::new(), false);
        let module = read(&source.text, part.clone(), &invocation).and_then(|input| {
            (messages, upgraded) = (input.messages, input.upgraded);
            dialects::verify(&input.module).map(|()| Rc::new(input.module))
        });
        let module = module.map_err(|error| point_to_upgrade(error, &source.text, part.clone(), &invocation));
        let report = Report { stages, upgraded, ..Report::default() };
        let (snapshots, logs, kept) = Default::default();
        let mut run = Self { source, part, invocation, schedule, keep, report, snapshots, logs, kept };
        run.finish_stage(module, Status::Unchanged, messages, Vec::new());
        run
    }

    /// Spares the tables from being copied as they grow. Only for a process, in which untouched memory costs nothing.
    pub fn reserve_for_lowering(&mut self) {
        const GROWTH: usize = 10;
        const MOST_OPS: usize = 1 << 20;
        for module in self.snapshots.iter_mut().flatten().filter_map(Rc::get_mut) {
            module.reserve((GROWTH * module.ops_created()).min(MOST_OPS));
        }
    }

    /// Runs the next pass, and says whether there was one.
    pub fn step(&mut self) -> bool {
        let (schedule, index) = (self.schedule.clone(), self.snapshots.len() - 1);
        let Some(scheduled) = schedule.passes.get(index) else {
            let dead_end = schedule.dead_end().filter(|_| self.snapshots[index].is_some());
            return dead_end
                .map(|error| self.finish_stage(Err(error), Status::Failed, Vec::new(), Vec::new()))
                .is_some();
        };
        let before =
            if self.keep == Keep::Latest { self.snapshots[index].take() } else { self.snapshots[index].clone() };
        let Some(before) = before else { return false };

        let verify = pipeline::Verify::of(&self.invocation, index + 1 == schedule.passes.len());
        let (finished, outcome) = pipeline::run_pass(
            Rc::unwrap_or_clone(before),
            scheduled,
            self.invocation.as_mlir_22,
            verify,
            if self.keep == Keep::EveryStage { LogDetail::Everything } else { LogDetail::Least },
        );
        let changed = finished.has_changed();
        let same = self.snapshots[index].clone().filter(|_| !changed);
        let added = finished.log.len() + if changed { finished.module.ops_created() } else { 0 };
        let outcome = outcome.and_then(|()| self.make_room(added, &finished.module));
        let after = outcome.map(|()| same.unwrap_or_else(|| Rc::new(finished.module)));
        self.finish_stage(
            after,
            if changed { Status::Changed } else { Status::Unchanged },
            finished.messages,
            finished.log,
        );
        true
    }

    fn make_room(&self, added: usize, module: &Module) -> Result {
        if self.keep == Keep::EveryStage {
            self.kept.set(self.kept.get() + added);
        }
        if self.kept.get() <= KEPT_OPS {
            return Ok(());
        }
        Err(reason!("the stages so far hold more than the limit of {KEPT_OPS} ops and changes")
            .at(module.op(module.root).span())
            .help("continue from an earlier stage, or use stepdown-opt, which keeps them only for --run and --check"))
    }

    fn finish_stage(
        &mut self,
        module: Result<Rc<Module>>,
        status: Status,
        mut messages: Vec<(Severity, Reason)>,
        log: Vec<Event>,
    ) {
        let Some((stage, later)) = self.report.stages[self.snapshots.len()..].split_first_mut() else { return };
        stage.status = status;
        match &module {
            Ok(module) if self.keep == Keep::EveryStage => stage.ops_by_dialect = ops_by_dialect(module),
            Ok(_) => {}
            Err(error) => {
                messages.push((Severity::Error, error.clone()));
                stage.status = Status::Failed;
                later.iter_mut().for_each(|stage| stage.status = Status::NotRun);
            }
        }
        let lines = Lines::new(&self.source.text);
        stage.diagnostics = reported(messages, &lines);
        if let (Ok(module), Keep::EveryStage, [], 1..) = (&module, self.keep, later, self.snapshots.len()) {
            self.report.left_over = left_over::left_over(module, &lines);
        }
        self.snapshots.push(module.ok());
        self.logs.push((if self.keep == Keep::EveryStage { log } else { Vec::new() }, OnceCell::new()));
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    pub(super) fn module(&self, stage: usize) -> Option<&Rc<Module>> {
        self.snapshots.get(stage)?.as_ref()
    }

    /// What the pass of that stage did to which op.
    pub fn log(&self, stage: usize) -> &[Event] {
        self.logs.get(stage).map_or(&[], |(log, _)| log)
    }

    /// `None` for a stage without IR.
    pub(super) fn origins(&self, stage: usize) -> Option<&Origins> {
        let ((log, origins), after) = self.logs.get(stage).zip(self.module(stage))?;
        Some(origins.get_or_init(|| Origins::of(log, after)))
    }

    /// The IR of a stage, where 0 is the input as read; `None` if the stage has none.
    pub fn text(&self, stage: usize, constants: Constants) -> Option<String> {
        let module = self.module(stage)?;
        Some(self.print(module, module.root, constants, self.invocation.local_scope))
    }

    /// Each op that a pass runs on, as it is now, for `--mlir-print-ir-after` and its like.
    pub fn dumps(&self, scheduled: &Scheduled) -> Vec<String> {
        let Some(Some(module)) = self.snapshots.last() else { return Vec::new() };
        let dump = |op| match self.invocation.local_scope || op != module.root {
            true => self.print(module, op, Constants::Full, true),
            false => self.print(module, op, Constants::Full, false) + "\n",
        };
        pipeline::anchors(module, scheduled).into_iter().map(dump).collect()
    }

    fn print(&self, module: &Module, op: Op, constants: Constants, local_scope: bool) -> String {
        self.print_mapped(module, op, constants, local_scope).0
    }

    /// A stage with its constants folded, and the op that each line is part of.
    pub(super) fn folded(&self, stage: usize) -> Option<(String, Vec<Option<Op>>)> {
        let module = self.module(stage)?;
        Some(self.print_mapped(module, module.root, Constants::Folded, self.invocation.local_scope))
    }

    /// The last stage, for writing to a file.
    pub fn output(&self) -> Option<Output> {
        let (module, lines) = (self.snapshots.last()?.as_ref()?, Lines::new(&self.source.text));
        let options = self.print_options(&lines, Constants::Full, self.invocation.local_scope);
        Some(text::output(module, module.root, &GRAMMAR, options))
    }

    fn print_mapped(
        &self,
        module: &Module,
        op: Op,
        constants: Constants,
        local_scope: bool,
    ) -> (String, Vec<Option<Op>>) {
        let lines = Lines::new(&self.source.text);
        text::print_mapped(module, op, &GRAMMAR, self.print_options(&lines, constants, local_scope))
    }

    fn print_options<'a>(&'a self, lines: &'a Lines<'a>, constants: Constants, local_scope: bool) -> PrintOptions<'a> {
        let invocation = &self.invocation;
        PrintOptions {
            generic: invocation.generic,
            local_scope,
            locations: invocation.locations.then_some((&self.source.name, lines)),
            elide_elements_over: invocation.elide_elements_over,
            elide_resources_over: invocation.elide_resources_over,
            fold_constants: constants == Constants::Folded,
            defer_weights: false,
        }
    }
}

/// A model repeats its ops by the hundred, so a remark is made once, with a count of the other places.
fn reported(messages: Vec<(Severity, Reason)>, lines: &Lines) -> Vec<Diagnostic> {
    let mut diagnostics: Vec<_> =
        messages.into_iter().map(|(severity, reason)| reason.report(severity, lines)).collect();
    diagnostics.dedup();
    let mut repeats = IndexMap::<_, (Diagnostic, usize), FxBuildHasher>::default();
    for (index, diagnostic) in diagnostics.into_iter().enumerate() {
        let key = (diagnostic.message.clone(), (diagnostic.severity != Severity::Remark).then_some(index));
        repeats.entry(key).and_modify(|(_, others)| *others += 1).or_insert((diagnostic, 0));
    }
    let with_count = |(mut first, others): (Diagnostic, usize)| {
        first.notes.extend((others > 0).then(|| format!("the same goes for {}", counted(others, "other op"))));
        first
    };
    repeats.into_values().map(with_count).collect()
}

fn ops_by_dialect(module: &Module) -> Vec<(String, u32)> {
    let mut counts = BTreeMap::<&str, u32>::new();
    for op in module.preorder(module.root).into_iter().skip(1) {
        *counts.entry(module.op(op).kind().dialect()).or_default() += 1;
    }
    counts.into_iter().map(|(dialect, count)| (dialect.to_owned(), count)).collect()
}
