//! Turns a piece of advice into the edit that it stands for.

use super::draft::Draft;
use super::{reprint, retype, tokens};
use crate::diagnostic::{Advice, Reason, Replacement};
use crate::pipeline::{Pipeline, Scheduled, Step};
use crate::sorting::Sorting;
use crate::stages::{Part, Run};
use std::cell::OnceCell;

pub struct Candidate {
    pub title: String,
    pub plan: Plan,
}

pub enum Plan {
    Pipeline(Pipeline),
    /// In the order of the source.
    Source(Vec<Replacement>),
}

pub fn is_about_pipeline(advice: &Advice) -> bool {
    matches!(advice, Advice::RunFirst { .. })
}

/// For the messages of one part of a run.
pub struct Proposer<'r> {
    run: &'r Run,
    part: &'r Part,
    draft: OnceCell<Option<Draft<'r>>>,
}

impl<'r> Proposer<'r> {
    pub fn new(run: &'r Run, part: &'r Part) -> Self {
        Self { run, part, draft: OnceCell::new() }
    }

    fn source(&self) -> &'r str {
        &self.run.stages.source.text
    }

    fn draft(&self) -> Option<&Draft<'r>> {
        self.draft.get_or_init(|| Draft::read(self.source(), self.part.range.clone())).as_ref()
    }

    /// `None` if no edit is known, or the text is not as the advice supposes.
    pub fn candidate(&self, message: &Reason, advice: &Advice, stage: usize) -> Option<Candidate> {
        let source = self.source().get(..self.part.range.end)?;
        let (title, mut replacements) = match advice {
            Advice::Words(_) | Advice::Setting { .. } | Advice::SkipMissing | Advice::ReadAsLog => return None,
            Advice::RunFirst { pass, .. } => return self.with_pass_before(pass, stage.checked_sub(1)?),
            Advice::Replace { words, replacement } | Advice::Guess { words, replacement } => {
                (capitalized(words), vec![replacement.clone()])
            }
            Advice::Rename { written, meant } => {
                let spans = message.spans().map(|from| tokens::name_from(source, from, written));
                let replacements = spans.map(|span| Some(Replacement { span: span?, text: meant.clone() }));
                let replacements: Vec<_> = replacements.collect::<Option<_>>()?;
                let places =
                    if replacements.len() > 1 { format!(" in {} places", replacements.len()) } else { String::new() };
                (format!("Replace {written} by {meant}{places}"), replacements)
            }
            Advice::SetAttribute { name, value } => {
                let span = tokens::attribute_value(source, message.span()?, name)?;
                (capitalized(&advice.words()?), vec![Replacement { span, text: value.clone() }])
            }
            Advice::ResultType(ty) => {
                (capitalized(&advice.words()?), retype::result(self.draft()?, message.span()?, ty)?)
            }
            Advice::UseType(_) => (capitalized(&advice.words()?), retype::uses(self.draft()?, message.span()?)?),
            Advice::FunctionResult(_) => {
                (capitalized(&advice.words()?), retype::function(self.draft()?, message.span()?)?)
            }
            Advice::Recipe(_) => {
                let (replacement, ops) = reprint::by_recipe(self.draft()?, message.span()?)?;
                (format!("Write it as {ops}"), vec![replacement])
            }
            Advice::AsUpgraded(ops) => (capitalized(&advice.words()?), reprint::as_upgraded(self.draft()?, ops)?),
        };
        replacements.order_by_key(|replacement| replacement.span);
        replacements.dedup();
        (!replacements.is_empty()).then_some(Candidate { title, plan: Plan::Source(replacements) })
    }

    /// The pipeline with that pass just before the one at `position`. If it comes later, it is moved with its options.
    fn with_pass_before(&self, spelled: &str, position: usize) -> Option<Candidate> {
        let mut steps = self.run.pipeline.steps.clone();
        let failed = steps.get(position)?.clone();
        let wanted = Pipeline::parse(spelled, false).ok()?.runnable().next()?.clone();
        let (name, has_options) = (wanted.pass.name, spelled != wanted.pass.name);
        let later = steps.iter().skip(position + 1).position(|step| step.name() == name).filter(|_| !has_options);
        let (verb, step) = match later {
            Some(offset) => ("Move", steps.remove(position + 1 + offset)),
            None => {
                let path = Scheduled::beside(wanted.pass, &failed).path;
                ("Insert", Step::Scheduled(Scheduled { path, ..wanted }))
            }
        };
        steps.insert(position, step);
        let title = format!("{verb} {spelled} before {}", failed.name());
        Some(Candidate { title, plan: Plan::Pipeline(self.run.pipeline.with_steps(steps)) })
    }
}

fn capitalized(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
