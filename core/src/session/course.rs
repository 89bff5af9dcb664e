//! What the course asks of a session: the op that a lesson points at, and whether an exercise is solved.
//! `docs/course.md` has the format of both.

use super::check::compare;
use super::{Pick, Session};
use crate::Options;
use crate::diagnostic::{Result, Severity, counted, ensure, reason, refuse};
use crate::eval::{self, Evaluation, Tensor};
use crate::inputs::{Feed, Given, Inputs};
use crate::ir::Module;
use serde::Deserialize;

/// An edited module or pipeline is run on this many sets of random arguments.
const SEEDS: u32 = 3;
/// Feedback lists a result up to this length.
const SHOWN_ELEMENTS: usize = 12;

/// A module and its pipeline.
#[derive(Clone, Debug, Deserialize)]
pub struct Scene {
    pub module: String,
    pub pipeline: String,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Exercise {
    pub kind: Task,
    /// The values of the function's first arguments. The others are seeded.
    #[serde(default)]
    pub arguments: Vec<String>,
    /// What the last stage must be like.
    #[serde(default)]
    pub needs: Vec<Need>,
    pub right: Attempt,
    pub wrong: Vec<Attempt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// Predict the elements of the function's result.
    Value,
    /// Predict its shape.
    Shape,
    /// Select an op.
    Op,
    /// Edit the module.
    Module,
    /// Edit the pipeline.
    Pipeline,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Need {
    /// An op, or a dialect with its dot.
    op: String,
    #[serde(default)]
    at_least: usize,
    at_most: Option<usize>,
    otherwise: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Attempt {
    /// Numbers, the path of an op, or a pipeline.
    pub answer: String,
    /// Pieces of the module, each with what replaces it.
    pub edits: Vec<(String, String)>,
    /// What to tell someone who predicts or selects this.
    pub feedback: Option<String>,
}

/// An exercise as it is handed in. The rest of the answer is in the session.
#[derive(Clone, Debug, Deserialize)]
pub struct Submission {
    pub exercise: Exercise,
    pub start: Scene,
    pub typed: String,
}

impl Scene {
    pub fn run(&self) -> Session {
        Session::finished(&self.module, &self.pipeline, &Options::default())
    }

    pub fn edited(&self, edits: &[(String, String)]) -> Self {
        let module = edits.iter().fold(self.module.clone(), |module, (old, new)| module.replace(old, new));
        Self { module, pipeline: self.pipeline.clone() }
    }
}

impl Session {
    /// Follows `PASS/OP` or `PASS/OP/N`: the first or Nth such op after that pass, or in the `input`.
    pub fn find_op(&self, path: &str) -> Option<Pick> {
        let mut parts = path.split('/');
        let (pass, name) = (parts.next()?, parts.next()?);
        let skipped = parts.next().map_or(Some(0), |nth| nth.parse::<usize>().ok()?.checked_sub(1))?;
        let stage = self.report().stages.iter().position(|stage| stage.name == pass)?;
        let listing = self.listing(stage)?;
        let (line, _) =
            listing.ops().filter(|&(_, op)| self.view(stage, op).is_some_and(|op| op.is(name))).nth(skipped)?;
        Some(Pick { stage, line })
    }

    /// Refuses a wrong answer, with what to tell the learner. The session must have run to its end.
    pub fn judge(&self, Submission { exercise, start, typed }: &Submission, selected: Option<Pick>) -> Result {
        match exercise.kind {
            Task::Value | Task::Shape => judge_prediction(exercise, start, typed),
            Task::Op => self.judge_selection(exercise, start, selected),
            Task::Module => {
                let right = start.edited(&exercise.right.edits).run();
                let module = self.runs.first().map(|run| run.source.text.clone()).unwrap_or_default();
                Scene { module, pipeline: start.pipeline.clone() }.run().judge_result(exercise, right.module_at(0)?)
            }
            Task::Pipeline => {
                let original = start.run();
                self.keeps_module_of(&original)?;
                self.judge_result(exercise, original.module_at(0)?)
            }
        }
    }

    fn judge_selection(&self, exercise: &Exercise, start: &Scene, selected: Option<Pick>) -> Result {
        self.keeps_module_of(&start.run())?;
        let right = self.find_op(&exercise.right.answer);
        let right = right.ok_or_else(|| reason!("The pipeline no longer makes that op. Press Start again."))?;
        let selected = selected.ok_or_else(|| reason!("No op is selected. Click one first."))?;
        if selected == right {
            return Ok(());
        }
        if let Some(feedback) = exercise.feedback(|answer| self.find_op(answer) == Some(selected)) {
            refuse!("{feedback}");
        }
        let place = if right.stage == 0 { "the editor".to_owned() } else { format!("column {}", right.stage) };
        ensure!(selected.stage == right.stage, "Select the op in {place}.");
        refuse!("It is in {place}, but it is not this one.")
    }

    /// The last stage must meet the exercise's needs, and compute what `reference` does.
    fn judge_result(&self, exercise: &Exercise, reference: &Module) -> Result {
        let report = self.report();
        if let Some(error) = report.diagnostics().find(|it| it.severity == Severity::Error) {
            refuse!("There is still an error: {}.", error.message);
        }
        let wanted = argument_types(reference)?;
        ensure!(
            argument_types(self.module_at(0)?).is_ok_and(|types| types == wanted),
            "The module needs a function that takes ({wanted})."
        );
        let last = self.module_at(report.stages.len().saturating_sub(1))?;
        // The exercise's own arguments come first, since a learner can follow those by hand.
        let given = (exercise.inputs(), exercise.arguments.join(" and "));
        let seeded = (1..=SEEDS).map(|seed| (Inputs { seed, ..Inputs::default() }, "random arguments".to_owned()));
        for (inputs, described) in (!exercise.arguments.is_empty()).then_some(given).into_iter().chain(seeded) {
            let feed = Feed::new(reference, &inputs)?;
            let expected = evaluate(&feed, reference)?;
            let actual =
                evaluate(&feed, last).map_err(|why| reason!("The last stage cannot run: {}.", why.message()))?;
            if compare::evaluations(&expected, &actual).is_some() {
                let (actual, expected) = (results_text(&actual), results_text(&expected));
                refuse!("Given {described}, it returns {actual}, but should return {expected}.");
            }
        }
        exercise.needs.iter().try_for_each(|need| need.check(last))
    }

    fn keeps_module_of(&self, original: &Session) -> Result {
        ensure!(
            self.folded_text(0) == original.folded_text(0),
            "This exercise is about the module as it was given. Undo your edits to it, or press Start again."
        );
        Ok(())
    }

    fn module_at(&self, stage: usize) -> Result<&Module> {
        let module = self.runs.first().and_then(|run| run.module(stage));
        module.map(|module| &**module).ok_or_else(|| reason!("The module has an error."))
    }
}

impl Exercise {
    fn inputs(&self) -> Inputs {
        Inputs { given: self.arguments.iter().cloned().map(Given::Typed).enumerate().collect(), ..Inputs::default() }
    }

    fn feedback(&self, was_given: impl Fn(&str) -> bool) -> Option<&str> {
        self.wrong.iter().find(|wrong| was_given(&wrong.answer))?.feedback.as_deref()
    }
}

impl Need {
    fn check(&self, module: &Module) -> Result {
        let fits = |name: &str| name == self.op || (self.op.ends_with('.') && name.starts_with(&self.op));
        let count = module.preorder(module.root).into_iter().filter(|&op| fits(module.op(op).name())).count();
        ensure!((self.at_least..=self.at_most.unwrap_or(usize::MAX)).contains(&count), "{}", self.otherwise);
        Ok(())
    }
}

fn judge_prediction(exercise: &Exercise, start: &Scene, typed: &str) -> Result {
    let session = start.run();
    let input = session.module_at(0)?;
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
    tensor.ints().iter().map(|&int| int as f64).chain(tensor.floats().iter().copied()).collect()
}

/// Reads `1, 2`, `[[1], [2]]`, `1x2` and `tensor<1x2xf32>` alike.
fn numbers(text: &str) -> Option<Vec<f64>> {
    let text = text.to_lowercase().replace('−', "-");
    let words = text.split(|c: char| c.is_whitespace() || ",;x×[]()<>".contains(c));
    let words = words.filter(|word| !["", "tensor", "f32", "i32", "i8"].contains(word));
    words.map(|word| word.parse().ok()).collect::<Option<Vec<_>>>().filter(|numbers| !numbers.is_empty())
}

fn argument_types(module: &Module) -> Result<String> {
    let body = module.op(eval::entry(module)?).entry(0).ok_or_else(|| reason!("The function has no body."))?;
    Ok(module.argument_types(body).map(ToString::to_string).collect::<Vec<_>>().join(", "))
}
