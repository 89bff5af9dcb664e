//! One session, and the answers to the page's questions about it.

use std::collections::VecDeque;

use stepdown_core::internal::outline;
use stepdown_core::internal::vocabulary;
use stepdown_core::internal::{Constants, Inputs, Reduction, Session, Target, keep_recent};
use stepdown_web::changes::{Comparison, Diff};
use stepdown_web::lines::IndexedText;
use stepdown_web::protocol::{Answer, Job, Query, Reducing, Reply, RunId};

/// How often a long evaluation tells the page of its progress.
const HEARTBEAT_MS: f64 = 150.0;

pub struct Run {
    id: RunId,
    session: Session,
    /// Whether there are stages left to check.
    pub checking: bool,
    checked_on: Option<Inputs>,
    /// In milliseconds, for each pass that has run.
    times: Vec<u32>,
    reduction: Option<Reduction>,
    /// The latest first.
    printed: VecDeque<(usize, IndexedText)>,
    diffs: VecDeque<Diff>,
}

impl Run {
    pub fn open(id: RunId, job: &Job, source: &str) -> Self {
        let mut session = Session::open(source, &job.pipeline, &job.options);
        job.check.iter().for_each(|inputs| session.start_check(inputs));
        Self {
            id,
            session,
            checking: job.check.is_some(),
            checked_on: job.check.clone(),
            times: Vec::new(),
            reduction: None,
            printed: VecDeque::new(),
            diffs: VecDeque::new(),
        }
    }

    /// Checks the next stage.
    pub fn step_check(&mut self) {
        self.checking = self.session.step_check(&mut heartbeat(self.id));
    }

    pub fn checked(&self) -> Reply {
        Reply::Checked { run: self.id, report: self.session.check_report() }
    }

    /// Runs the next pass; false when there was none left.
    pub fn step(&mut self) -> bool {
        let start = js_sys::Date::now();
        let stepped = self.session.step();
        self.times.extend(stepped.then(|| (js_sys::Date::now() - start) as u32));
        stepped
    }

    /// Looks for fixes to the run's error, and says whether there are any.
    pub fn find_fixes(&mut self) -> bool {
        self.session.find_fixes();
        !self.session.report().fixes.is_empty()
    }

    pub fn progress(&mut self, finished: bool, likely: Vec<Query>) -> Reply {
        let foreseen = likely.into_iter().filter_map(|query| Some((query.clone(), self.answer(query)?))).collect();
        Reply::Progress { run: self.id, report: self.session.report(), finished, foreseen }
    }

    pub fn answer(&mut self, query: Query) -> Option<Answer> {
        match query {
            Query::Lines { stage, window } => Some(Answer::Lines(self.folded_text(stage)?.excerpt(&window))),
            Query::Text { stage } => self.session.text(stage, Constants::Full).map(Answer::Text),
            Query::Times { passes } => Some(Answer::Times(self.times.iter().take(passes).copied().collect())),
            Query::Vocabulary => serde_json::to_string(&vocabulary()).ok().map(Answer::Text),
            _ => self.answer_for_tool(query),
        }
    }

    /// Not inlined, so that site/split.ts can keep it out of the first download.
    #[inline(never)]
    fn answer_for_tool(&mut self, query: Query) -> Option<Answer> {
        match query {
            Query::Lines { .. } | Query::Text { .. } | Query::Times { .. } | Query::Vocabulary => self.answer(query),
            Query::Diff { comparison, opened, window } => {
                Some(Answer::Lines(self.diff(comparison)?.excerpt(opened, window)))
            }
            Query::Rules { stage } => self.session.rules(stage).map(Answer::Rules),
            Query::Export(export) => {
                Some(Answer::Exported(self.session.export(&export).map_err(|reason| reason.message().to_owned())))
            }
            Query::Passes => Some(Answer::Passes(outline::catalog())),
            Query::Outline { field, entries, as_mlir_22 } => {
                let outline = match entries {
                    Some(entries) => outline::write(&field, entries, as_mlir_22),
                    None => outline::read(field, as_mlir_22),
                };
                Some(Answer::Outline(outline.map_err(|reason| reason.message().to_owned())))
            }
            Query::Format => self.session.formatted().map(Answer::Reprint),
            Query::ContinueFrom { stage } => self.session.continued_from(stage).map(Answer::Reprint),
            Query::Tensor(probe) => self.session.inspect(&probe, &mut heartbeat(self.id)).map(Answer::Tensor),
            Query::Trace(target) => self.session.trace(&target).map(Box::new).map(Answer::Trace),
            Query::WrittenValue { line, name } => self.session.written_value(line, &name).map(Answer::Value),
            Query::Indexing { of, point } => self.session.indexing(of, &point).map(Answer::Indexing),
            Query::OpReference(examples) => Some(Answer::OpReference(stepdown_core::internal::op_reference(&examples))),
            Query::Value { on, name } => self.session.value(on.stage, on.line, &name).map(Answer::Value),
            Query::FindOp(path) => self.answer(Query::Trace(Target::Line(self.session.find_op(&path)?))),
            Query::Judge { submission, selected } => {
                let fault = self.session.judge(&serde_json::from_str(&submission).ok()?, selected).err();
                Some(Answer::Text(fault.map(|reason| reason.message().to_owned()).unwrap_or_default()))
            }
            Query::Graph(request) => Some(Answer::Graph(crate::graph::drawing(&self.session, &request))),
            Query::Reduce { afresh } => self.reduce(afresh).map(Answer::Reducing),
        }
    }

    fn reduce(&mut self, afresh: bool) -> Option<Reducing> {
        if afresh {
            match self.session.reduce(self.checked_on.as_ref()) {
                Ok(reduction) => self.reduction = Some(reduction),
                Err(reason) => return Some(Reducing::Refused(reason.message().to_owned())),
            }
        }
        let (reduction, deadline) = (self.reduction.as_mut()?, js_sys::Date::now() + crate::SLICE_MS);
        while reduction.step() {
            if js_sys::Date::now() >= deadline {
                return Some(Reducing::UnderWay(reduction.progress()));
            }
        }
        Some(Reducing::Finished(self.reduction.take()?.result()))
    }

    fn diff(&mut self, comparison: Comparison) -> Option<&mut Diff> {
        if !self.diffs.iter().any(|diff| diff.comparison == comparison) {
            let Comparison { before, after, .. } = comparison;
            let texts = [self.session.folded_text(before)?, self.session.folded_text(after)?];
            let diff = Diff::new(comparison, self.session.diff(before, after)?, texts);
            keep_recent(&mut self.diffs, diff, Diff::bytes);
        }
        self.diffs.iter_mut().find(|diff| diff.comparison == comparison)
    }

    fn folded_text(&mut self, stage: usize) -> Option<&mut IndexedText> {
        if !self.printed.iter().any(|(printed, _)| *printed == stage) {
            let text = IndexedText::new(self.session.folded_text(stage)?);
            keep_recent(&mut self.printed, (stage, text), |(_, text)| text.bytes());
        }
        self.printed.iter_mut().find(|(printed, _)| *printed == stage).map(|(_, text)| text)
    }
}

fn heartbeat(run: RunId) -> impl FnMut(u64) {
    let mut last = js_sys::Date::now();
    move |steps| {
        if js_sys::Date::now() - last >= HEARTBEAT_MS {
            last = js_sys::Date::now();
            crate::post(&Reply::Evaluating { run, steps });
        }
    }
}
