//! `--run`, `--expect` and `--save`: the last stage of a part, executed.

use super::check::unexpected;
use crate::diagnostic::{Reason, Result, counted, reason};
use crate::eval::{Evaluation, Tensor};
use crate::inputs::{Feed, Inputs, file_of, tensor_like};
use crate::ir::Module;
use crate::stages::Part;

/// A run that has ended well.
pub struct Execution<'p> {
    input: &'p Module,
    feed: Feed,
    evaluation: Evaluation,
}

impl<'p> Execution<'p> {
    /// The part must have kept its input, on which the arguments are settled.
    pub fn of(
        part: &'p Part,
        inputs: &Inputs,
        remark: &mut dyn FnMut(Reason),
        progress: &mut dyn FnMut(u64),
    ) -> Result<Self> {
        let modules = part.input().zip(part.stages.last().and_then(|stage| stage.module()));
        let (input, last) = modules.ok_or_else(|| reason!("there is no IR to run"))?;
        let mut feed = Feed::new(input, inputs)?;
        part.stages.iter().filter_map(|stage| stage.module()).for_each(|module| feed.follow(module));
        if part.is_log {
            feed.adopt_weights(last);
        }
        feed.remark().into_iter().for_each(remark);
        Ok(Self { input, evaluation: feed.run(last, None, progress)?, feed })
    }

    /// What the entry function prints, and then a line for each of its results.
    pub fn text(&self) -> Result<String> {
        self.evaluation.text()
    }

    /// The name of the entry function.
    pub fn function(&self) -> &str {
        self.feed.function()
    }

    pub fn evaluation(&self) -> &Evaluation {
        &self.evaluation
    }

    /// A result as a `.npy` file.
    pub fn saved(&self, index: usize) -> Result<Vec<u8>> {
        self.result(index).map(file_of)
    }

    /// Refuses a result that differs from a `.npy` file by more than the input's ops may be off.
    pub fn expect(&self, index: usize, name: &str, bytes: &[u8]) -> Result {
        let found = self.result(index)?;
        match unexpected(self.input, &self.feed, index, [&tensor_like(name, bytes, found)?, found]) {
            Some(how) => Err(reason!(WrongResult, "result {index} differs from {name}: its value {how}")),
            None => Ok(()),
        }
    }

    fn result(&self, index: usize) -> Result<&Tensor> {
        let (results, function) = (&self.evaluation.results, self.feed.function());
        results.get(index).ok_or_else(|| {
            reason!("there is no result {index}: @{function} has {}", counted(results.len(), "result"))
                .note("results count from 0")
        })
    }
}
