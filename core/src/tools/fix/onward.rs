//! The fix for what a pipeline has left: the next pass on the way to the LLVM dialect, put where it can work.
//!
//! It needs no trial run. If the pass then fails, its error has a fix of its own.

use crate::diagnostic::Fix;
use crate::passes::{lowers_later, place_on_road, remover};
use crate::pipeline::{Pipeline, Scheduled, Step};
use crate::stages::Run;
use crate::views::left_over::ops_above_llvm;

/// `None` until the last pass has run, and if no pass removes any of what is left.
pub(crate) fn next_pass(run: &Run) -> Option<Fix> {
    let steps = &run.pipeline.steps;
    let part = run.stages.parts.first()?;
    let left: Vec<_> = ops_above_llvm(part.module(steps.len())?).filter_map(|op| Some((op.id, remover(op)?))).collect();
    // Of two spellings of a pass, the one with options removes more.
    let spelled = left.iter().map(|&(_, pass)| pass).min_by_key(|pass| (place_on_road(pass), !pass.contains('{')))?;
    let wanted = Pipeline::parse(spelled, false).ok()?.runnable().next()?.clone();

    let newest = left.iter().filter(|&&(_, pass)| pass == spelled).map(|&(op, _)| op).max()?;
    let has_them = |&stage: &usize| part.module(stage).is_some_and(|module| module.has_created(newest));
    let earliest = (0..steps.len()).find(has_them).unwrap_or(steps.len());
    let is_later = |step: &Step| lowers_later(step.name(), spelled);
    // Where the pass has already met these ops and left them, it can only do better at the end.
    let has_run = steps[earliest..].iter().any(|step| step.name() == wanted.pass.name);
    let before = (earliest..steps.len()).find(|&position| !has_run && is_later(&steps[position]));

    let (name, position) = (wanted.pass.name, before.unwrap_or(steps.len()));
    let title = match before {
        Some(position) => format!("Insert {name} before {}", steps[position].name()),
        None => format!("Add {name}"),
    };
    let neighbour = steps.get(position).or(steps.last())?;
    let path = Scheduled::beside(wanted.pass, neighbour).path;
    let mut steps = steps.clone();
    steps.insert(position, Step::Scheduled(Scheduled { path, ..wanted }));
    Some(run.pipeline.with_steps(steps).as_fix(title))
}
