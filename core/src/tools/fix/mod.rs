//! Fixes: a change to the pipeline or the source that a trial run has shown to remove the error.

mod retype;

use crate::diagnostic::{Lines, Reason, Span};
use crate::dialects::{GRAMMAR, tosa};
use crate::import::module::{parse_options, read};
use crate::import::source::Source;
use crate::ir::{Module, OpView};
use crate::passes::{self, PASSES, Pass};
use crate::pipeline::{Pipeline, Scheduled, Step};
use crate::stages::{Keep, Part, Run};
use crate::text::{self, ParseOptions};
use std::rc::Rc;

pub use crate::diagnostic::{Edit, Fix};

/// Trial runs are made for this many failing parts.
const PARTS_WITH_FIXES: usize = 8;

/// Each candidate costs a run.
pub(crate) fn fixes(run: &Run) -> Vec<Fix> {
    let lines = run.stages.lines();
    let failures = run.stages.parts.iter().filter_map(|part| {
        let (stage, failed) = part.failure()?;
        Some(Failure { run, lines: &lines, part, stage, error: failed.errors().next()? })
    });
    failures.take(PARTS_WITH_FIXES).flat_map(|failure| failure.fixes()).collect()
}

/// The error that ended one part's run.
struct Failure<'r> {
    run: &'r Run,
    lines: &'r Lines<'r>,
    part: &'r Part,
    stage: usize,
    error: &'r Reason,
}

/// A fix, and what to run to try it.
struct Candidate {
    fix: Fix,
    source: Rc<Source>,
    pipeline: Rc<Pipeline>,
}

impl Failure<'_> {
    fn fixes(&self) -> Vec<Fix> {
        let (source, settings) = (&self.run.stages.source.text, &self.run.pipeline.settings);
        let module = match self.stage.checked_sub(1) {
            Some(before) => self.part.module(before).cloned(),
            None => read(source, self.part.range.clone(), settings).ok().map(|input| Rc::new(input.module)),
        };
        let op = module.as_deref().and_then(|module| op_at(module, self.error.span()?));
        let candidates = self.reorderings().into_iter().chain(op.and_then(|op| self.retyping(op)));
        candidates.filter(|candidate| self.is_cured_by(candidate)).map(|candidate| candidate.fix).collect()
    }

    fn fix(&self, title: String, edit: Edit) -> Fix {
        Fix { title, edit, error: self.error.span().map(|span| self.lines.place(span)) }
    }

    /// For each pass that the error's help names, the pipeline with that pass just before the one that failed.
    fn reorderings(&self) -> Vec<Candidate> {
        let Some(position) = self.stage.checked_sub(1) else { return Vec::new() };
        let failed = &self.run.pipeline.steps[position];
        let help = self.error.clone().report(crate::diagnostic::Severity::Error, self.lines).help;
        let words: Vec<_> = help.iter().flat_map(|help| help.split([' ', ',', '{'])).collect();
        let candidate = |&pass: &&'static Pass| {
            let mut steps = self.run.pipeline.steps.clone();
            let later = steps.iter().skip(position).position(|step| step.name() == pass.name);
            let (verb, step) = match later {
                Some(offset) => ("Move", steps.remove(position + offset)),
                None => ("Insert", Step::Scheduled(Scheduled::beside(pass, failed))),
            };
            steps.insert(position, step);
            let pipeline = Rc::new(self.run.pipeline.with_steps(steps));
            let fix = self
                .fix(format!("{verb} {} before {}", pass.name, failed.name()), Edit::Pipeline(pipeline.field_text()));
            Candidate { fix, source: self.run.stages.source.clone(), pipeline }
        };
        PASSES.iter().filter(|pass| words.contains(&pass.name) && pass.name != failed.name()).map(candidate).collect()
    }

    /// The source with the type that the op's operands give to its first result that says otherwise.
    fn retyping(&self, op: OpView) -> Option<Candidate> {
        let source = &self.run.stages.source;
        let (result, ty) = passes::inferred_types(op).enumerate().find_map(|(index, ty)| Some((index, ty?)))?;
        let options = ParseOptions { keep_tensor_types: true, ..parse_options(&self.run.pipeline.settings) };
        let parsed = text::parse(&source.text, self.part.range.clone(), &GRAMMAR, options).ok()?;
        let (spans, spelled) = (retype::spellings(&parsed, op.span(), result)?, ty.to_string());

        let mut text = source.text.clone();
        for range in spans.iter().rev().map(|span| span.start as usize..span.end as usize) {
            text.get(range.clone()).filter(|old| !old.contains('\n'))?;
            text.replace_range(range, &spelled);
        }
        let title = format!("Write the result's type as {spelled}");
        let fix =
            self.fix(title, Edit::Source(spans.into_iter().map(|span| self.lines.place(span)).collect(), spelled));
        Some(Candidate {
            fix,
            source: Rc::new(Source { name: source.name.clone(), text }),
            pipeline: self.run.pipeline.clone(),
        })
    }

    /// The trial must end well, or get further than the error: to a later pass, or in the same one to a later line.
    fn is_cured_by(&self, Candidate { fix, source, pipeline }: &Candidate) -> bool {
        let range = self.part.range.start..self.part.range.end + source.text.len() - self.run.stages.source.text.len();
        let trial = Run::start(source.clone(), vec![range], pipeline.clone(), Keep::Latest).finish().stages;
        let Some((stage, failed)) = trial.parts.iter().find_map(Part::failure) else { return true };
        let line = |error: Option<&Reason>, lines: &Lines| Some(lines.place(error?.span()?).line);
        let moved_by = usize::from(matches!(fix.edit, Edit::Pipeline(_)));
        (stage, line(failed.errors().next(), &trial.lines()))
            > (self.stage + moved_by, line(Some(self.error), self.lines))
    }
}

/// The first TOSA op that comes from that place.
fn op_at(module: &Module, span: Span) -> Option<OpView<'_>> {
    let ops = module.preorder(module.root).into_iter().map(|op| module.op(op));
    ops.filter(|&op| tosa::DIALECT.has(op) && op.operands().len() > 0).find(|op| op.span() == span)
}
