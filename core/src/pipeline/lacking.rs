//! The passes, options and flags that Stepdown has not, by name, so that a refusal can say what a word is.

use super::options::each_option;
use super::removed::{self, ONE_SHOT, Successor};
use super::spelling::Written;
use super::syntax::{FUNCTION, MODULE};
use crate::diagnostic::{Reason, closest, reason};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Every pass and named pipeline that `mlir-opt-22 --help` lists, one to a line.
const PASSES_OF_MLIR_22: &str = include_str!("passes_of_mlir_22.txt");

/// Those of them that Stepdown lacks and that run on functions only, but for the passes of MLIR's own tests.
const FUNCTION_PASSES: &str = include_str!("function_passes_of_mlir_22.txt");

/// Likewise those that run on modules only. Where that is not `builtin.module`, the op follows the pass's name.
const MODULE_PASSES: &str = include_str!("module_passes_of_mlir_22.txt");

/// The options that a pass has in MLIR 22, and not here.
const OPTIONS: &[(&str, &[&str])] = &[
    ("convert-scf-to-cf", &["allow-pattern-rollback"]),
    ("inline", &["op-pipelines"]),
    (
        ONE_SHOT,
        &[
            "analysis-fuzzer-seed",
            "analysis-heuristic",
            "check-parallel-regions",
            "dialect-filter",
            "dump-alias-sets",
            "must-infer-memory-space",
            "no-analysis-func-filter",
            "print-conflicts",
            "test-analysis-only",
            "use-encoding-for-memory-space",
        ],
    ),
];

/// What becomes of a general flag of `mlir-opt` that Stepdown lacks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Treatment {
    /// It serves a test harness or a debugger, and has no bearing on the IR. It is left out, with a remark.
    Dropped,
    /// It only changes how the same IR looks. It is left out with a remark, and exports keep it.
    Ignored,
    /// Without it the result would be something else.
    Refused,
}

/// Each stands also for the flags whose names start with it.
const FLAGS: &[(&str, Treatment)] = &[
    ("color", Treatment::Dropped),
    ("debug", Treatment::Dropped),
    ("elide-resource-data-from-bytecode", Treatment::Refused),
    ("emit-bytecode", Treatment::Refused),
    ("irdl-file", Treatment::Refused),
    ("list-passes", Treatment::Refused),
    ("load-dialect-plugin", Treatment::Refused),
    ("load-pass-plugin", Treatment::Refused),
    ("log-actions-to", Treatment::Dropped),
    ("log-mlir-actions-filter", Treatment::Dropped),
    ("mlir-debug", Treatment::Dropped),
    ("mlir-diagnostic-verbosity-level", Treatment::Dropped),
    ("mlir-disable-diagnostic-notes", Treatment::Dropped),
    ("mlir-enable-debugger-hook", Treatment::Dropped),
    ("mlir-generate-reproducer", Treatment::Dropped),
    ("mlir-output-format", Treatment::Dropped),
    ("mlir-pass-pipeline", Treatment::Dropped),
    ("mlir-pass-statistics", Treatment::Dropped),
    ("mlir-pretty-debuginfo", Treatment::Ignored),
    ("mlir-print-debug-counter", Treatment::Dropped),
    ("mlir-print-ir-after-failure", Treatment::Dropped),
    ("mlir-print-ir-tree-dir", Treatment::Dropped),
    ("mlir-print-op-on-diagnostic", Treatment::Dropped),
    ("mlir-print-skip-regions", Treatment::Ignored),
    ("mlir-print-stacktrace-on-diagnostic", Treatment::Dropped),
    ("mlir-print-unique-ssa-ids", Treatment::Ignored),
    ("mlir-print-value-users", Treatment::Ignored),
    ("mlir-timing-display", Treatment::Dropped),
    ("mlir-use-nameloc-as-prefix", Treatment::Ignored),
    ("mlir-very-unsafe-disable-verifier-on-parsing", Treatment::Refused),
    ("no-implicit-module", Treatment::Refused),
    ("output-split-marker", Treatment::Refused),
    ("remark", Treatment::Dropped),
    ("run-reproducer", Treatment::Dropped),
    ("show-dialects", Treatment::Refused),
    ("verify-roundtrip", Treatment::Dropped),
];

pub(super) fn general_flag(name: &str) -> Option<Treatment> {
    FLAGS.iter().find(|(start, _)| name.starts_with(start)).map(|&(_, treatment)| treatment)
}

pub(super) fn is_pass_of_mlir_22(name: &str) -> bool {
    PASSES_OF_MLIR_22.lines().any(|pass| pass == name)
}

/// The one kind of op that a pass runs on, if it has one.
pub(super) fn anchor_of(name: &str) -> Option<&'static str> {
    let of_functions = FUNCTION_PASSES.lines().map(|pass| (pass, FUNCTION));
    let of_modules = MODULE_PASSES.lines().map(|line| line.split_once(' ').unwrap_or((line, MODULE)));
    of_functions.chain(of_modules).find(|&(pass, _)| pass == name).map(|(_, anchor)| anchor)
}

/// The names of the options in `text` that only MLIR 22's pass has, and the text of the others.
pub(super) fn split_options<'t>(pass: &str, text: &'t str) -> (Vec<&'t str>, String) {
    let is_lacking = |name: &str| OPTIONS.iter().any(|&(of, names)| of == pass && names.contains(&name));
    let (lacking, others): (Vec<_>, Vec<_>) = each_option(text).partition(|option| is_lacking(option.name));
    let others = Vec::from_iter(others.iter().map(|option| option.typed)).join(" ");
    (lacking.iter().map(|option| option.name).collect(), others)
}

pub(super) fn no_such_option(pass: &str, option: &str) -> Reason {
    reason!("Stepdown's {pass} lacks the option '{option}', which MLIR 22's has")
}

/// Each different name once, with commas between.
pub(super) fn listed<'n>(names: impl Iterator<Item = &'n str>) -> String {
    Vec::from_iter(names.collect::<IndexSet<_, FxBuildHasher>>()).join(", ")
}

/// The name of a pass that MLIR has or had, of which this may be a typo.
fn nearest_pass(name: &str) -> Option<&'static str> {
    closest(name, PASSES_OF_MLIR_22.lines().chain(removed::names()))
}

/// Which kind of pass it is, in words that follow its name.
fn kind(name: &str) -> &'static str {
    match removed::successor(name) {
        Some(_) => "which MLIR has removed",
        None if is_pass_of_mlir_22(name) => "which is one of MLIR 22's passes",
        None => "which is not one of MLIR's",
    }
}

pub(super) fn no_such_pass(name: &str) -> Reason {
    // Only a word that MLIR never had for a pass may have been meant as a flag.
    let is_pass = is_pass_of_mlir_22(name) || removed::successor(name).is_some();
    reason!("Stepdown {} '{name}', {}", if is_pass { "lacks" } else { "has no pass or flag" }, kind(name))
}

/// The error at which a run ends.
pub(super) fn dead_end(Written { name, options, .. }: &Written) -> Reason {
    match split_options(name, options).0.first() {
        Some(option) => no_such_option(name, option),
        None => with_other_name(no_such_pass(name), name),
    }
}

/// The warning with which a run goes on.
pub(super) fn skipped(name: &str) -> Reason {
    let warning = reason!("skipped '{name}', {}: Stepdown has no such pass", kind(name));
    with_other_name(warning.note("the IR is that of the stage before"), name)
}

/// Advises the pass that has replaced this one, or that may have been meant.
fn with_other_name(reason: Reason, name: &str) -> Reason {
    // A pass that has a successor is missing only where the upgrade is off.
    let replaced = |reason: Reason, successors: &str| {
        reason
            .help(format!("write {successors} in its place"))
            .or_set("leave out --as-mlir-22 to have it upgraded", "switch off “As MLIR 22” to have it upgraded")
    };
    match removed::successor(name) {
        Some(Successor::OneShot(_)) => replaced(reason, ONE_SHOT),
        Some(Successor::Passes(passes)) => replaced(reason, &passes.join(", ")),
        Some(Successor::None) => reason.note("no one pass of MLIR 22 has taken its place"),
        None if is_pass_of_mlir_22(name) => reason,
        None => match nearest_pass(name) {
            Some(meant) => reason.help(format!("did you mean MLIR's '{meant}'?")),
            None => reason
                .note("it may be a pass of the project that the pipeline comes from")
                .help("take it out of the pipeline"),
        },
    }
}
