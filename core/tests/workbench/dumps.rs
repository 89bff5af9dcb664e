//! Stages that another program made: they have no log, and one of them may not even be a module.

#![cfg(test)]

use crate::common::finished;
use stepdown_core::engine::Engine;
use stepdown_core::engine::check::{Inputs, Verdict};
use stepdown_core::engine::diff::Difference;
use stepdown_core::engine::export::Export;
use stepdown_core::engine::graph::GraphRequest;
use stepdown_core::engine::trace::Target;

const MODULE: &str = "func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tosa.exp %x : (tensor<4xf32>) -> tensor<4xf32>
  %1 = tosa.abs %0 : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
";

/// The module; lowered; in a syntax that we lack; and lowered wrongly.
fn dumps() -> Engine {
    let lowered = finished(MODULE, "tosa-to-linalg").text(1).unwrap();
    let texts = [MODULE, &lowered, &lowered.replace("math.exp", "acme.exp"), &lowered.replace("math.exp", "math.sin")];
    log_of(["input", "lower", "to-acme", "from-acme"].into_iter().zip(texts))
}

/// A log with a dump after each of these passes. A text that is no whole module is put in one.
pub fn log_of<'t>(dumps: impl Iterator<Item = (&'t str, &'t str)>) -> Engine {
    let dump = |(pass, text): (&str, &str)| {
        let heading = format!("// -----// IR Dump After Pass ({pass}) //----- //");
        if text.lines().any(|line| line.starts_with("module ")) {
            return format!("{heading}\n{text}\n");
        }
        let indented: String = text.lines().map(|line| format!("  {line}\n")).collect();
        format!("{heading}\nmodule {{\n{indented}}}\n\n")
    };
    finished(&dumps.map(dump).collect::<String>(), "--from-log")
}

#[test]
fn a_dump_that_is_no_module_is_still_shown_and_compared() {
    let engine = dumps();
    assert!(engine.folded_text(2).unwrap().contains("acme.exp"));
    assert!(engine.report().stages[2].diagnostics[0].message.contains("acme.exp"));
    assert!(engine.graph(&GraphRequest { stage: 2, ..GraphRequest::default() }).is_none());
    for (before, after) in [(1, 2), (2, 3), (1, 3)] {
        let rows = engine.diff(before, after).unwrap().into_iter().map(|row| row.difference);
        let changes: Vec<_> = rows.filter(|&difference| difference != Difference::Same).collect();
        assert_eq!(changes, [Difference::Removed, Difference::Added], "{before} against {after}");
    }
}

#[test]
fn without_a_log_an_op_has_inferred_relatives_and_no_history() {
    let engine = dumps();
    let trace = engine.trace(&Target::First(1)).unwrap();
    assert_eq!((trace.name.name.as_str(), trace.is_in_input), ("tensor.empty", false));
    assert!(trace.is_inferred() && trace.history.is_empty() && trace.origins[0].op == "tosa.exp");
    assert!(trace.relatives[2].lines.is_empty() && trace.relatives[3].anchor.is_some());
    assert!(engine.rules(1).unwrap().fired.is_empty());
    assert!(engine.export(&Export::Command).is_err_and(|why| why.contains("no pipeline")));
}

#[test]
fn check_steps_over_text_and_names_the_dump_that_differs() {
    let mut engine = dumps();
    engine.start_check(&Inputs::default());
    while engine.step_check() {}
    let verdicts = engine.check_report().unwrap().verdicts;
    assert_eq!(verdicts[..2], [Verdict::Reference, Verdict::Same]);
    assert!(matches!(&verdicts[2], Verdict::CannotRun(why) if why.message.contains("stays text")));
    assert!(verdicts[3].message().unwrap().message.starts_with("from-acme changes the result"));
}
