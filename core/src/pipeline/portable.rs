//! A pipeline written out for `mlir-opt`, or for a fix, and an invocation for a link.

use super::command::PIPE;
use super::invocation::{Invocation, Passes};
use super::shell::{quoted, quoted_flag};
use super::steps::{Pipeline, SKIP_MISSING, Step, VERIFY_DIAGNOSTICS};
use super::syntax::{FUNCTION, MODULE};
use super::{lacking, spelling};
use crate::diagnostic::{Edit, Fix};

/// Flags that `mlir-opt` lacks. A link has fields of its own for what they set.
const ONLY_OURS: [&str; 7] = ["--as-mlir-22", "--run", "--check", "--seed", "--inputs", "--input", "--dynamic-size"];

/// A flag that a link keeps, and that `mlir-opt` lacks too.
pub(super) const OF_MLIR_TRANSLATE: &str = "--mlir-to-llvmir";

/// Flags that leave out of the output what a later call would need.
const LOSSY: [&str; 2] = ["--mlir-elide-", "--mlir-print-local-scope"];

/// The flags of one call of `mlir-opt` 22, or of several that are piped into each other, quoted for a shell.
///
/// Our passes go in `--pass-pipeline`, since 22 does not nest them all by itself. Only `mlir-opt` knows where a pass
/// that we lack belongs, so one that was given without a nest stays a flag. No call can have both.
/// A pass that was skipped is left out, so that the result is the same.
pub fn for_mlir_opt(pipeline: &Pipeline, has_unregistered: bool) -> Vec<Vec<String>> {
    let mut common = common_flags(&pipeline.own_flags);
    common.retain(|flag| !flag.starts_with(OF_MLIR_TRANSLATE) && !flag.starts_with(SKIP_MISSING));
    if has_unregistered && !pipeline.settings.allow_unregistered {
        common.push("--allow-unregistered-dialect".to_owned());
    }
    let stays_a_flag = |step: &Step| matches!(step, Step::Missing { is_placed: false, .. });
    let flag_of = |step: &Step| as_flag(step.name(), &step.written().options);
    let passes_of = |group: &[Step]| match group.iter().all(stays_a_flag) {
        true => group.iter().map(flag_of).collect(),
        false => {
            vec![as_flag("pass-pipeline", &spelling::nested(&Vec::from_iter(group.iter().map(Step::written))))]
        }
    };
    let is_kept = |step: &&Step| step.scheduled().is_some() || !pipeline.settings.skip_missing;
    let steps: Vec<_> = pipeline.steps.iter().filter(is_kept).cloned().map(nested).collect();
    let mut calls: Vec<Vec<_>> = steps.chunk_by(|a, b| stays_a_flag(a) == stays_a_flag(b)).map(passes_of).collect();
    // Only the first call gets the comments, and any call may give the messages.
    common.retain(|flag| calls.len() <= 1 || !flag.starts_with(VERIFY_DIAGNOSTICS));
    let last = [common.clone(), calls.pop().unwrap_or_default()].concat();
    common.retain(|flag| !LOSSY.iter().any(|start| flag.starts_with(start)));
    calls.into_iter().map(|passes| [common.clone(), passes].concat()).chain([last]).collect()
}

/// Here any pass may stand at module level or within `func.func(...)`, but `mlir-opt` takes it only where it runs.
fn nested(mut step: Step) -> Step {
    if let Step::Missing { written, is_placed } = &mut step
        && let Some(anchor) = lacking::anchor_of(&written.name)
    {
        written.path.pop_if(|nest| nest == FUNCTION && anchor != FUNCTION);
        if anchor != MODULE && written.path.last().is_none_or(|nest| nest == MODULE) {
            written.path.push(anchor.to_owned());
            *is_placed = true;
        }
    }
    step
}

impl Invocation {
    /// The text for the page's pipeline field, with the passes as they were given.
    pub fn for_link(&self) -> String {
        let (common, mut calls) = (common_flags(&self.typed.own_flags), self.calls().collect::<Vec<_>>());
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
}

impl Pipeline {
    /// The fix that puts this pipeline in the place of another. Its arguments leave the mode and the inputs as they are.
    pub(crate) fn as_fix(&self, title: String) -> Fix {
        let flags = self.own_flags.iter().filter(|flag| !is_only_ours(flag)).cloned();
        Fix { title, edit: Edit::Pipeline(self.field_text()), arguments: flags.chain([self.passes_flag()]).collect() }
    }
}

fn is_only_ours(flag: &str) -> bool {
    ONLY_OURS.contains(&flag.split_once('=').map_or(flag, |(name, _)| name))
}

/// Quoted for a shell.
fn common_flags(own_flags: &[String]) -> Vec<String> {
    own_flags.iter().filter(|flag| !is_only_ours(flag)).map(|flag| quoted_flag(flag)).collect()
}

fn flags_of(passes: &Passes) -> Vec<String> {
    let pipeline = passes.pipeline.iter().map(|pipeline| format!("--pass-pipeline={}", quoted(pipeline)));
    pipeline.chain(passes.flags.iter().map(|(name, options)| as_flag(name, options))).collect()
}

fn as_flag(name: &str, value: &str) -> String {
    let name = quoted(&format!("--{name}"));
    if value.is_empty() { name } else { format!("{name}={}", quoted(value)) }
}
