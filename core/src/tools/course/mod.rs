//! What the course asks of the engine: the op that a lesson points at, and whether an exercise is solved.
//!
//! A wrong answer is refused with a sentence for the learner. What is right is found by running, never by comparing text.

mod exercise;

pub use exercise::{Attempt, Exercise, Need, Scene, Submission, Task};

use super::check::{argument_types, unexpected};
use crate::diagnostic::{Reason, Result, counted, ensure, reason, refuse};
use crate::eval::{Evaluation, Tensor};
use crate::import::source::Source;
use crate::inputs::{Feed, Inputs};
use crate::ir::Module;
use crate::pipeline::Pipeline;
use crate::stages::{Constants, Printer, Run, Stage, Stages};
use crate::views::listing::{Pick, Viewer};
use std::rc::Rc;

/// An edited module or pipeline is run on this many sets of random arguments.
const SEEDS: u32 = 3;
/// Feedback lists a result up to this length.
const SHOWN_ELEMENTS: usize = 12;

/// Follows `PASS/OP` or `PASS/OP/N`: the first or Nth such op after that pass, or in the `input`.
///
/// `PASS.N` is the Nth pass of that name.
pub(crate) fn find_op(viewer: Viewer, path: &str) -> Option<Pick> {
    let mut parts = path.split('/');
    let (pass, name) = (parts.next()?, parts.next()?);
    let before = |nth: &str| nth.parse::<usize>().ok()?.checked_sub(1);
    let skipped = parts.next().map_or(Some(0), before)?;
    let (pass, earlier) = pass.rsplit_once('.').and_then(|(pass, nth)| Some((pass, before(nth)?))).unwrap_or((pass, 0));
    let stage = (0..viewer.stages.count()).filter(|&stage| viewer.stages.name(stage) == Some(pass)).nth(earlier)?;
    let listing = viewer.listing(stage)?;
    let (line, _) =
        listing.ops().filter(|&(_, op)| viewer.op(stage, op).is_some_and(|op| op.name() == name)).nth(skipped)?;
    Some(Pick { stage, line })
}

/// Refuses a wrong answer, with what to tell the learner. The passes must have run.
pub(crate) fn judge(
    viewer: Viewer,
    broken_pipeline: Option<&Reason>,
    submission: &Submission,
    selected: Option<Pick>,
) -> Result {
    let (Submission { exercise, start, typed }, stages) = (submission, viewer.stages);
    match exercise.kind {
        Task::Value | Task::Shape => judge_prediction(exercise, start, typed),
        Task::Op => judge_selection(viewer, exercise, start, selected),
        Task::Module => {
            let right = stages_of(&start.edited(&exercise.right.edits))?;
            let edited = stages_of(&Scene { module: stages.source.text.clone(), pipeline: start.pipeline.clone() })?;
            judge_result(&edited, exercise, input_of(&right)?)
        }
        Task::Pipeline => {
            let original = stages_of(start)?;
            ensure_same_module(stages, &original)?;
            broken_pipeline.map_or(Ok(()), |error| Err(still_wrong(error)))?;
            judge_result(stages, exercise, input_of(&original)?)
        }
    }
}

fn stages_of(scene: &Scene) -> Result<Stages> {
    let pipeline = Pipeline::parse(&scene.pipeline, false)?;
    if pipeline.settings.from_log {
        return Stages::of_log(Rc::new(Source::unnamed(&scene.module).undecorated()), &pipeline.settings);
    }
    Ok(Run::finished(&scene.module, pipeline).stages)
}

fn judge_selection(viewer: Viewer, exercise: &Exercise, start: &Scene, selected: Option<Pick>) -> Result {
    let original = stages_of(start)?;
    ensure_same_module(viewer.stages, &original)?;
    let Some(right) = find_op(viewer, &exercise.right.answer) else {
        let is_as_given = last_text(viewer.stages) == last_text(&original) && viewer.stages.count() == original.count();
        ensure!(is_as_given, "The pipeline no longer makes that op. Press Start again.");
        refuse!("The lesson has a mistake: exercise.right.answer is {}, which this run lacks.", exercise.right.answer);
    };
    let selected = selected.ok_or_else(|| reason!("No op is selected. Click one first."))?;
    if selected == right {
        return Ok(());
    }
    if let Some(feedback) = exercise.feedback(|answer| find_op(viewer, answer) == Some(selected)) {
        refuse!("{feedback}");
    }
    // The first dump of a log has a column.
    let is_in_editor = right.stage == 0 && !is_log(&original);
    let place = if is_in_editor { "the editor".to_owned() } else { format!("column {}", right.stage) };
    ensure!(selected.stage == right.stage, "Select the op in {place}.");
    refuse!("It is in {place}, but it is not this one.")
}

/// The last stage must meet the exercise's needs, and compute what `reference` does.
fn judge_result(stages: &Stages, exercise: &Exercise, reference: &Module) -> Result {
    if let Some(error) = stages.parts.iter().flat_map(|part| &part.stages).flat_map(Stage::errors).next() {
        return Err(still_wrong(error));
    }
    let wanted = argument_types(reference).ok_or_else(|| reason!("The function has no body."))?;
    let has_them = argument_types(input_of(stages)?).as_ref() == Some(&wanted);
    ensure!(has_them, "The module needs a function that takes ({}).", wanted.join(", "));
    let last = module_at(stages, stages.count().saturating_sub(1))?;
    // The exercise's own arguments come first, since a learner can follow those by hand.
    let given = (exercise.inputs(), exercise.arguments.join(" and "));
    let seeded = (1..=SEEDS).map(|seed| (Inputs { seed, ..Inputs::default() }, "random arguments".to_owned()));
    let mut leak = None;
    for (inputs, described) in (!exercise.arguments.is_empty()).then_some(given).into_iter().chain(seeded) {
        let feed = Feed::new(reference, &inputs)?;
        let expected = evaluate(&feed, reference)?;
        let actual = evaluate(&feed, last).map_err(|why| reason!("The last stage cannot run: {}.", why.message()))?;
        let mut pairs = expected.results.iter().zip(&actual.results).enumerate();
        let differs =
            pairs.any(|(index, (right, found))| unexpected(reference, &feed, index, [right, found]).is_some());
        if differs || expected.results.len() != actual.results.len() || expected.printed != actual.printed {
            let (actual, expected) = (results_text(&actual), results_text(&expected));
            refuse!("Given {described}, it returns {actual}, but should return {expected}.");
        }
        leak = leak.or(actual.leaks.first().copied());
    }
    exercise.needs.iter().try_for_each(|need| need.check(last))?;
    match leak.filter(|_| exercise.forbids_leaks) {
        Some(op) => refuse!("The buffer from line {} is never freed.", stages.lines().place(last.op(op).span()).line),
        None => Ok(()),
    }
}

fn still_wrong(error: &Reason) -> Reason {
    reason!("There is still an error: {}.", error.message())
}

fn ensure_same_module(stages: &Stages, original: &Stages) -> Result {
    let input = |stages| Printer::new(stages, Constants::Folded).stage(0);
    // Each dump of a log is a part of what was given.
    let is_same =
        if is_log(original) { stages.source.text == original.source.text } else { input(stages) == input(original) };
    ensure!(is_same, "This exercise is about the module as it was given. Undo your edits to it, or press Start again.");
    Ok(())
}

fn is_log(stages: &Stages) -> bool {
    stages.parts.iter().any(|part| part.is_log)
}

fn last_text(stages: &Stages) -> Option<String> {
    Printer::new(stages, Constants::Folded).stage(stages.count().checked_sub(1)?)
}

fn input_of(stages: &Stages) -> Result<&Module> {
    module_at(stages, 0)
}

fn module_at(stages: &Stages, stage: usize) -> Result<&Module> {
    let module = stages.parts.first().and_then(|part| part.module(stage));
    module.map(|module| &**module).ok_or_else(|| reason!("The module has an error."))
}

fn judge_prediction(exercise: &Exercise, start: &Scene, typed: &str) -> Result {
    let stages = stages_of(start)?;
    let input = input_of(&stages)?;
    let evaluation = evaluate(&Feed::new(input, &exercise.inputs())?, input)?;
    let result = evaluation.results.first().ok_or_else(|| reason!("The function returns nothing."))?;
    let (actual, one, example) = match exercise.kind {
        Task::Shape => (result.shape.iter().map(|&size| size as f64).collect(), "size", "2x3x4"),
        _ => (elements(result), "value", "1, -2, 3"),
    };
    let predicted = numbers(typed).ok_or_else(|| reason!("Write only numbers, such as {example}."))?;
    if predicted == actual {
        return Ok(());
    }
    if let Some(feedback) = exercise.feedback(|answer| numbers(answer).as_ref() == Some(&predicted)) {
        refuse!("{feedback}");
    }
    let (wanted, given) = (counted(actual.len(), one), predicted.len());
    ensure!(given == actual.len(), "The answer has {wanted}, and you gave {given}.");
    let first = predicted.iter().zip(&actual).take_while(|(predicted, actual)| predicted == actual).count();
    refuse!("The first {one} that differs is number {} from the left.", first + 1)
}

fn evaluate(feed: &Feed, module: &Module) -> Result<Evaluation> {
    feed.run(module, None, &mut |_| {})
}

fn results_text(evaluation: &Evaluation) -> String {
    let text = |tensor: &Tensor| {
        let mut shown: Vec<_> =
            elements(tensor).iter().take(SHOWN_ELEMENTS).map(|&it| (it as f32).to_string()).collect();
        shown.extend((tensor.len() > SHOWN_ELEMENTS).then(|| "…".to_owned()));
        format!("{} ({})", shown.join(", "), tensor.ty())
    };
    let texts = evaluation.results.iter().map(text);
    texts.reduce(|texts, next| format!("{texts} and {next}")).unwrap_or_else(|| "nothing".to_owned())
}

fn elements(tensor: &Tensor) -> Vec<f64> {
    let number = |index| if tensor.is_float() { tensor.float_at(index) } else { tensor.int_at(index) as f64 };
    (0..tensor.len()).map(number).collect()
}

/// Reads `1, 2`, `[[1], [2]]`, `1x2` and `tensor<1x2xf32>` alike.
fn numbers(text: &str) -> Option<Vec<f64>> {
    let text = text.to_lowercase().replace('−', "-");
    let words = text.split(|c: char| c.is_whitespace() || ",;x×[]()<>".contains(c));
    let words = words.filter(|word| !["", "tensor", "f32", "i32", "i8"].contains(word));
    words.map(|word| word.parse().ok()).collect::<Option<Vec<_>>>().filter(|numbers| !numbers.is_empty())
}
