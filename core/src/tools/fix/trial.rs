//! Runs a candidate, and says which messages it cures.
//!
//! A message is cured if it is gone, and no new error has come in its stage on a line that it or the edit touches. Other
//! errors may stay, since each has its own fix.

use super::candidates::Plan;
use crate::diagnostic::{Lines, Reason, Replacement, Span};
use crate::import::source::Source;
use crate::stages::{Keep, Part, Run};
use rustc_hash::FxHashSet;
use std::rc::Rc;

pub struct Trial {
    source: Rc<Source>,
    replacements: Vec<Replacement>,
    /// The messages of the stage in question. `None` if the trial has broken something.
    left: Option<Vec<Reason>>,
    /// The lines that have a new error.
    troubled: FxHashSet<u32>,
}

impl Trial {
    /// Goes no further than `stage`. `None` if the replacements overlap.
    pub fn run(run: &Run, part: &Part, stage: usize, plan: Plan) -> Option<Self> {
        let original = &run.stages.source;
        let (source, replacements, steps) = match plan {
            Plan::Pipeline(pipeline) => (original.clone(), Vec::new(), pipeline.steps.get(..=stage)?.to_vec()),
            Plan::Source(replacements) => {
                let source = Source::new(original.name.clone(), edited(&original.text, &replacements)?);
                (Rc::new(source), replacements, run.pipeline.steps.get(..stage)?.to_vec())
            }
        };
        let range = part.range.start..part.range.end + source.text.len() - original.text.len();
        let pipeline = Rc::new(run.pipeline.with_steps(steps));
        let mut tried = Run::start(source.clone(), vec![range], pipeline, Keep::Latest).finish().stages.parts.pop()?;
        let has_failed_earlier = tried.failure().is_some_and(|(failed, _)| failed + 1 < tried.stages.len());
        let last = tried.stages.pop()?;

        let lines = Lines::new(&source.text);
        let line_of = |offset| lines.position(offset).line;
        let known: FxHashSet<_> = part.stages.get(stage)?.errors().map(Reason::message).collect();
        let new_errors = last.errors().filter(|error| !known.contains(error.message()));
        let troubled: FxHashSet<_> = new_errors.filter_map(|error| Some(line_of(error.span()?.start))).collect();
        let is_troubled = |span: Span| (line_of(span.start)..=line_of(span.end)).any(|line| troubled.contains(&line));
        let has_broken = has_failed_earlier || (!troubled.is_empty() && written(&replacements).any(is_troubled));
        let left = (!has_broken).then(|| last.messages.into_iter().map(|(_, message)| message).collect());
        Some(Self { source, replacements, left, troubled })
    }

    pub fn cures(&self, message: &Reason) -> bool {
        let (Some(left), Some(span)) = (&self.left, message.span()) else { return false };
        let lines = Lines::new(&self.source.text);
        let line_of = |offset| lines.position(offset).line;
        let stretch = self.moved(span.start);
        let stretch = line_of(stretch.start)..=line_of(stretch.end);
        let is_here = |other: &Reason| other.span().is_some_and(|span| stretch.contains(&line_of(span.start)));
        !left.iter().any(|other| other.message() == message.message() && is_here(other))
            && !stretch.clone().any(|line| self.troubled.contains(&line))
    }

    /// Where an offset of the original text is now. One within a replacement may be anywhere in its new text.
    fn moved(&self, offset: u32) -> Span {
        let mut pairs = self.replacements.iter().zip(written(&self.replacements));
        match pairs.by_ref().take_while(|(old, _)| old.span.start <= offset).last() {
            Some((old, new)) if offset < old.span.end => new,
            Some((old, new)) => Span::point((new.end + offset - old.span.end) as usize),
            None => Span::point(offset as usize),
        }
    }
}

/// Where the text of each replacement stands once all are made.
fn written(replacements: &[Replacement]) -> impl Iterator<Item = Span> {
    replacements.iter().scan((0, 0), |(added, removed), replacement| {
        let start = replacement.span.start as usize + *added - *removed;
        *added += replacement.text.len();
        *removed += replacement.span.range().len();
        Some((start..start + replacement.text.len()).into())
    })
}

fn edited(text: &str, replacements: &[Replacement]) -> Option<String> {
    let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
    for replacement in replacements {
        edited.push_str(text.get(copied..replacement.span.start as usize)?);
        edited.push_str(&replacement.text);
        copied = replacement.span.end as usize;
    }
    Some(edited + text.get(copied..)?)
}
