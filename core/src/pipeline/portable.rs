//! An invocation, written out again for `mlir-opt` or for a link.

use super::command::quoted;
use super::{Invocation, Schedule, Step, spell};
use crate::passes::PASSES;

/// Flags that `mlir-opt` lacks. A link has fields of its own for what they set.
const ONLY_OURS: [&str; 7] = ["--as-mlir-22", "--run", "--check", "--seed", "--inputs", "--input", "--dynamic-size"];

impl Invocation {
    /// The flags, quoted for a shell, with the passes nested as MLIR 22 needs.
    pub fn for_mlir_opt(&self, schedule: &Schedule, has_unregistered: bool) -> Vec<String> {
        let mut flags = self.common_flags();
        if has_unregistered && !self.allow_unregistered {
            flags.push("--allow-unregistered-dialect".to_owned());
        }
        let steps: Vec<_> = schedule.steps().into_iter().map(nested).collect();
        if !schedule.unreached.is_empty() && !self.pass_flags.is_empty() {
            // Only `mlir-opt` knows where a pass that we lack belongs, or whether it is a pass at all.
            flags.extend(self.passes_as_flags());
        } else if !steps.is_empty() {
            flags.push(format!("--pass-pipeline={}", quoted(&spell(&steps))));
        }
        flags
    }

    /// The text for the page's pipeline field, with the passes as they were given.
    pub fn for_link(&self) -> String {
        let mut flags = self.common_flags();
        match &self.pipeline {
            Some(pipeline) if flags.is_empty() => return pipeline.clone(),
            Some(pipeline) => flags.push(format!("--pass-pipeline={}", quoted(pipeline))),
            None => flags.extend(self.passes_as_flags()),
        }
        flags.join(" ")
    }

    fn common_flags(&self) -> Vec<String> {
        let is_common = |flag: &&String| !ONLY_OURS.contains(&flag.split('=').next().unwrap_or_default());
        self.own_flags.iter().filter(is_common).cloned().collect()
    }

    fn passes_as_flags(&self) -> impl Iterator<Item = String> {
        self.pass_flags.iter().map(|(name, options)| match options.as_str() {
            "" => quoted(&format!("--{name}")),
            _ => format!("{}={}", quoted(&format!("--{name}")), quoted(options)),
        })
    }
}

/// The schedule leaves the passes after one that we lack where they were written.
fn nested(step: Step) -> Step {
    match PASSES.iter().find(|pass| pass.name == step.name) {
        Some(pass) if step.path.is_empty() => Step { path: Step::beside(pass, &step).path, ..step },
        _ => step,
    }
}
