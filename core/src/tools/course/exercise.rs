//! An exercise as a lesson's head declares it. `docs/course.md` has the format.

use crate::diagnostic::{Result, ensure};
use crate::inputs::{Given, Inputs};
use crate::ir::Module;
use serde::Deserialize;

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
    /// Whether the last stage must free each buffer that it does not return.
    #[serde(default)]
    pub forbids_leaks: bool,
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

/// An exercise as it is handed in. The rest of the answer is in the run.
#[derive(Clone, Debug, Deserialize)]
pub struct Submission {
    pub exercise: Exercise,
    pub start: Scene,
    pub typed: String,
}

impl Submission {
    pub fn from_json(json: &str) -> Result<Self, String> {
        serde_json::from_str(json).map_err(|error| format!("The exercise cannot be read: {error}."))
    }
}

impl Scene {
    pub fn edited(&self, edits: &[(String, String)]) -> Self {
        let module = edits.iter().fold(self.module.clone(), |module, (old, new)| module.replace(old, new));
        Self { module, pipeline: self.pipeline.clone() }
    }
}

impl Exercise {
    pub(super) fn inputs(&self) -> Inputs {
        Inputs { given: self.arguments.iter().cloned().map(Given::Typed).enumerate().collect(), ..Inputs::default() }
    }

    pub(super) fn feedback(&self, was_given: impl Fn(&str) -> bool) -> Option<&str> {
        self.wrong.iter().find(|wrong| was_given(&wrong.answer))?.feedback.as_deref()
    }
}

impl Need {
    pub(super) fn check(&self, module: &Module) -> Result {
        let fits = |name: &str| name == self.op || (self.op.ends_with('.') && name.starts_with(&self.op));
        let count = module.preorder(module.root).into_iter().filter(|&op| fits(module.op(op).name())).count();
        ensure!((self.at_least..=self.at_most.unwrap_or(usize::MAX)).contains(&count), "{}", self.otherwise);
        Ok(())
    }
}
