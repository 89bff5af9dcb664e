//! An invocation, written out again for `mlir-opt` or for a link.

use super::command::PIPE;
use super::flags::Passes;
use super::schedule::ANY;
use super::shell::quoted;
use super::{Invocation, Schedule, Step, spell};
use crate::passes::PASSES;

/// Flags that `mlir-opt` lacks. A link has fields of its own for what they set.
const ONLY_OURS: [&str; 7] = ["--as-mlir-22", "--run", "--check", "--seed", "--inputs", "--input", "--dynamic-size"];

/// Flags that leave out of the output what a later call would need.
const LOSSY: [&str; 2] = ["--mlir-elide-", "--mlir-print-local-scope"];

impl Invocation {
    /// The flags of one call of `mlir-opt` 22, or of several that are piped into each other, quoted for a shell.
    ///
    /// Our passes go in `--pass-pipeline`, since 22 does not nest them all by itself. Only `mlir-opt` knows where a pass
    /// that we lack belongs, so one that was given without a nest stays a flag. No call can have both.
    pub fn for_mlir_opt(&self, schedule: &Schedule, has_unregistered: bool) -> Vec<Vec<String>> {
        let mut common = self.common_flags();
        if has_unregistered && !self.allow_unregistered {
            common.push("--allow-unregistered-dialect".to_owned());
        }
        let mut steps = Vec::new();
        for (index, step) in schedule.steps().into_iter().enumerate() {
            match schedule.unplaced.contains(&index) {
                // No pass is named so: it is a general flag that we lack.
                true if step.name.starts_with("mlir-") => common.push(as_flag(&step.name, &step.options)),
                true => steps.push((true, step)),
                false if index < schedule.passes.len() => steps.push((false, step)),
                false => steps.push((false, nested(step))),
            }
        }
        let passes_of = |group: &[(bool, Step)]| match group {
            [(true, _), ..] => group.iter().map(|(_, step)| as_flag(&step.name, &step.options)).collect(),
            _ => vec![as_flag("pass-pipeline", &spell(&Vec::from_iter(group.iter().map(|(_, step)| step.clone()))))],
        };
        let mut calls: Vec<Vec<_>> = steps.chunk_by(|a, b| a.0 == b.0).map(passes_of).collect();
        let last = [common.clone(), calls.pop().unwrap_or_default()].concat();
        common.retain(|flag| !LOSSY.iter().any(|start| flag.starts_with(start)));
        calls.into_iter().map(|passes| [common.clone(), passes].concat()).chain([last]).collect()
    }

    /// The text for the page's pipeline field, with the passes as they were given.
    pub fn for_link(&self) -> String {
        let (common, mut calls) = (self.common_flags(), self.calls().collect::<Vec<_>>());
        if let [Passes { pipeline: Some(pipeline), flags, .. }] = &calls[..]
            && common.is_empty()
            && flags.is_empty()
        {
            return pipeline.clone();
        }
        let last = [common, calls.pop().map(flags_of).unwrap_or_default()].concat();
        let calls = calls.into_iter().map(flags_of).chain([last]);
        calls.map(|flags| flags.join(" ")).collect::<Vec<_>>().join(&format!(" {PIPE} mlir-opt "))
    }

    fn common_flags(&self) -> Vec<String> {
        let is_common = |flag: &&String| !ONLY_OURS.contains(&flag.split('=').next().unwrap_or_default());
        self.own_flags.iter().filter(is_common).cloned().collect()
    }
}

fn flags_of(passes: &Passes) -> Vec<String> {
    let pipeline = passes.pipeline.iter().map(|pipeline| format!("--pass-pipeline={}", quoted(pipeline)));
    pipeline.chain(passes.flags.iter().map(|(name, options)| as_flag(name, options))).collect()
}

fn as_flag(name: &str, value: &str) -> String {
    let name = quoted(&format!("--{name}"));
    if value.is_empty() { name } else { format!("{name}={}", quoted(value)) }
}

/// The schedule leaves the passes after one that we lack where they were written.
fn nested(step: Step) -> Step {
    match PASSES.iter().find(|pass| pass.name == step.name) {
        Some(pass) if step.path.last() != Some(&ANY) => Step { path: Step::beside(pass, &step).path, ..step },
        _ => step,
    }
}
