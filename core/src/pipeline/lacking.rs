//! What `mlir-opt` 22 has and Stepdown has not, by name, so that a refusal can say what a word is.

use crate::diagnostic::{Reason, closest, reason};

/// Every pass and named pipeline that `mlir-opt-22 --help` lists, one to a line.
const PASSES_OF_MLIR_22: &str = include_str!("passes_of_mlir_22.txt");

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
    ("verify-diagnostics", Treatment::Dropped),
    ("verify-roundtrip", Treatment::Dropped),
];

pub(super) fn general_flag(name: &str) -> Option<Treatment> {
    FLAGS.iter().find(|(start, _)| name.starts_with(start)).map(|&(_, treatment)| treatment)
}

pub(super) fn is_pass_of_mlir_22(name: &str) -> bool {
    PASSES_OF_MLIR_22.lines().any(|pass| pass == name)
}

pub(super) fn no_such_pass(name: &str) -> Reason {
    reason!("Stepdown has no pass or flag '{name}'")
}

/// The error at which a run ends. Handing the rest to `mlir-opt` helps only if that has the pass.
pub(super) fn dead_end(name: &str) -> Reason {
    if is_pass_of_mlir_22(name) {
        return no_such_pass(name).help("end the pipeline before it, and give the result to mlir-opt");
    }
    let unknown = no_such_pass(name).note("mlir-opt 22 has no pass of that name either");
    match closest(name, PASSES_OF_MLIR_22.lines()) {
        Some(meant) => unknown.help(format!("did you mean MLIR's '{meant}'?")),
        None => unknown.help("take it out of the pipeline"),
    }
}
