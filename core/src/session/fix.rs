//! Fixes: a change to the pipeline or the source that a trial run has shown to remove the error.

use super::input::{parse_options, read};
use super::{Keep, Run, Source, Status};
use crate::assist::retype;
use crate::diagnostic::{Diagnostic, Lines, Place, Severity};
use crate::dialects::GRAMMAR;
use crate::ir::{Module, OpView};
use crate::passes::{self, PASSES};
use crate::pipeline::{Invocation, Schedule, Step, spell};
use crate::text::{self, ParseOptions};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    /// What it does, as a button would say it.
    pub title: String,
    pub edit: Edit,
    /// The place of the error that it removes.
    pub error: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// The whole new text of the pipeline.
    Pipeline(String),
    /// Places in the source, in order, and the text that each is to have.
    Source(Vec<Place>, String),
}

/// A fix, and what to run to try it.
struct Candidate {
    fix: Fix,
    source: Rc<Source>,
    steps: Vec<Step>,
}

impl Run {
    /// Looks for fixes to the error that ended the run, and puts them in the report. Each candidate costs a run.
    pub(super) fn find_fixes(&mut self) {
        let Some((stage, error)) = self.failure() else { return };
        let module = match stage.checked_sub(1) {
            Some(before) => self.snapshots.get(before).cloned().flatten(),
            None => {
                read(&self.source.text, self.part.clone(), &self.invocation).ok().map(|input| Rc::new(input.module))
            }
        };
        let lines = Lines::new(&self.source.text);
        let op = module.as_deref().and_then(|module| op_at(module, error.place?, &lines));
        let reorderings = (stage > 0).then(|| self.reorderings(stage - 1, error)).into_iter().flatten();
        let candidates = reorderings.chain(op.and_then(|op| self.retyping(op, error, &lines)));
        let fixes =
            candidates.filter(|candidate| self.is_cured_by(candidate, error)).map(|candidate| candidate.fix).collect();
        self.report.fixes = fixes;
    }

    pub(super) fn failure(&self) -> Option<(usize, &Diagnostic)> {
        let stage = self.report.stages.iter().position(|stage| stage.status == Status::Failed)?;
        Some((stage, self.report.stages[stage].diagnostics.iter().find(|found| found.severity == Severity::Error)?))
    }

    /// For each pass that the error's help names, the pipeline with that pass just before the one that failed.
    fn reorderings(&self, failed: usize, error: &Diagnostic) -> Vec<Candidate> {
        let steps = self.schedule.steps();
        let words: Vec<_> = error.help.iter().flat_map(|help| help.split([' ', ',', '{'])).collect();
        let named = PASSES.iter().filter(|pass| words.contains(&pass.name) && pass.name != steps[failed].name);
        let candidate = |pass: &&passes::Pass| {
            let mut steps = steps.clone();
            let later = steps
                .iter()
                .skip(failed)
                .position(|step| step.name == pass.name)
                .map(|offset| steps.remove(failed + offset));
            let title = format!(
                "{} {} before {}",
                if later.is_some() { "Move" } else { "Insert" },
                pass.name,
                steps[failed].name
            );
            steps.insert(failed, later.unwrap_or_else(|| Step::beside(pass, &steps[failed])));
            let edit = Edit::Pipeline(self.invocation.with_pipeline(&spell(&steps)));
            Candidate { fix: Fix { title, edit, error: error.place }, source: self.source.clone(), steps }
        };
        named.map(candidate).collect()
    }

    /// The source with the type that the op's operands give to its first result that says otherwise.
    fn retyping(&self, op: OpView, error: &Diagnostic, lines: &Lines) -> Option<Candidate> {
        let (result, ty) = passes::inferred_types(op).enumerate().find_map(|(index, ty)| Some((index, ty?)))?;
        let options = ParseOptions { keep_tensor_types: true, ..parse_options(&self.invocation) };
        let parsed = text::parse(&self.source.text, self.part.clone(), &GRAMMAR, options).ok()?;
        let (spans, spelled) = (retype::spellings(&parsed, op.span(), result)?, ty.to_string());

        let mut text = self.source.text.clone();
        for range in spans.iter().rev().map(|span| span.start as usize..span.end as usize) {
            text.get(range.clone()).filter(|old| !old.contains('\n'))?;
            text.replace_range(range, &spelled);
        }
        let title = format!("Write the result's type as {spelled}");
        let edit = Edit::Source(spans.into_iter().map(|span| lines.place(span)).collect(), spelled);
        let source = Rc::new(Source { name: self.source.name.clone(), text });
        Some(Candidate { fix: Fix { title, edit, error: error.place }, source, steps: self.schedule.steps() })
    }

    /// The trial must end well, or get further than the error: to a later pass, or in the same one to a later line.
    fn is_cured_by(&self, candidate: &Candidate, error: &Diagnostic) -> bool {
        let invocation =
            Invocation::from_text(&self.invocation.with_pipeline(&spell(&candidate.steps))).map(|mut invocation| {
                invocation.as_mlir_22 = self.invocation.as_mlir_22;
                invocation
            });
        let Ok((schedule, invocation)) = invocation.and_then(|invocation| Ok((Schedule::of(&invocation)?, invocation)))
        else {
            return false;
        };
        let part = self.part.start..self.part.end + candidate.source.text.len() - self.source.text.len();
        let mut trial =
            Self::start(candidate.source.clone(), part, Rc::new(invocation), Rc::new(schedule), Keep::Latest);
        while trial.step() {}
        let moved_by = usize::from(matches!(candidate.fix.edit, Edit::Pipeline(_)));
        let progress = |stage: usize, error: &Diagnostic| (stage, error.place.map_or(0, |place| place.line));
        let before = self.failure().map(|(stage, _)| progress(stage + moved_by, error));
        trial.failure().is_none_or(|(stage, error)| Some(progress(stage, error)) > before)
    }
}

/// The first TOSA op that comes from that place.
fn op_at<'m>(module: &'m Module, place: Place, lines: &Lines) -> Option<OpView<'m>> {
    let ops = module.preorder(module.root).into_iter().map(|op| module.op(op));
    ops.filter(|op| op.kind().dialect() == "tosa" && op.operands().len() > 0).find(|op| lines.place(op.span()) == place)
}
