//! Fixes are offered where they remove the error, and only there.

#![cfg(test)]

use crate::common::finished;
use stepdown_core::Diagnostic;
use stepdown_core::engine::fix::{Edit, Fix, Position};
use stepdown_core::engine::report::Status;

const UNRANKED: &str = "func.func @f(%x: tensor<4x8xf32>) -> (i1, tensor<*xf32>) {
  %0 = tosa.reduce_sum %x {axis = 0 : i32} : (tensor<4x8xf32>) -> tensor<*xf32>
  %true = arith.constant true
  return %true, %0 : i1, tensor<*xf32>
}";

const TRANSPOSE: &str = "func.func @f(%x: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %0 = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}";

/// Those of the stages, with their fixes.
pub fn messages(source: &str, pipeline: &str) -> Vec<Diagnostic> {
    let mut engine = finished(source, pipeline);
    engine.find_fixes();
    engine.report().stages.into_iter().flat_map(|stage| stage.diagnostics).collect()
}

fn fixes(source: &str, pipeline: &str) -> Vec<Fix> {
    messages(source, pipeline).into_iter().flat_map(|message| message.fixes).collect()
}

/// The source after a fix of it, as the page's editor makes it.
pub fn applied(source: &str, fix: &Fix) -> String {
    let Edit::Source(changes) = &fix.edit else { panic!("{fix:?} changes the pipeline") };
    let offset = |at: Position| {
        let line: usize = source.split_inclusive('\n').take(at.line as usize - 1).map(str::len).sum();
        line + source[line..].chars().take(at.column as usize - 1).map(char::len_utf8).sum::<usize>()
    };
    let mut text = source.to_owned();
    changes.iter().rev().for_each(|change| text.replace_range(offset(change.start)..offset(change.end), &change.text));
    text
}

fn pipeline_fixes(source: &str, pipeline: &str) -> Vec<(String, Edit)> {
    fixes(source, pipeline).into_iter().map(|fix| (fix.title, fix.edit)).collect()
}

fn pipeline_fix(title: &str, pipeline: &str) -> (String, Edit) {
    (title.to_owned(), Edit::Pipeline(pipeline.to_owned()))
}

#[test]
fn a_missing_pass_is_inserted_and_the_other_flags_stay() {
    let pipeline =
        "--mlir-print-op-generic --pass-pipeline='builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg))'";
    let expected = pipeline_fix("Insert tosa-to-linalg-named before tosa-to-linalg", pipeline);
    assert_eq!(pipeline_fixes(TRANSPOSE, "--tosa-to-linalg --mlir-print-op-generic"), [expected]);
}

#[test]
fn a_pass_that_comes_too_late_is_moved_with_its_options() {
    let moved = "builtin.module(func.func(tosa-to-linalg-named{prefer-conv2d-kernel-layout-hwcf=true},tosa-to-linalg),tosa-to-arith)";
    let offered = pipeline_fixes(
        TRANSPOSE,
        "tosa-to-linalg, tosa-to-arith, tosa-to-linalg-named{prefer-conv2d-kernel-layout-hwcf}",
    );
    assert_eq!(offered, [pipeline_fix("Move tosa-to-linalg-named before tosa-to-linalg", moved)]);
}

#[test]
fn an_unranked_result_is_inferred_by_a_pass_or_written_wherever_it_is_spelled() {
    let offered = fixes(UNRANKED, "tosa-to-linalg");
    assert_eq!(offered[0].title, "Insert tosa-infer-shapes before tosa-to-linalg");
    assert_eq!(applied(UNRANKED, &offered[1]), UNRANKED.replace("*x", "1x8x"));
}

#[test]
fn a_wrong_result_type_is_corrected_although_the_input_does_not_verify() {
    let wrong = TRANSPOSE.replace("3x2", "3x3");
    let offered = fixes(&wrong, "tosa-to-linalg-named");
    assert_eq!(offered.iter().map(|fix| applied(&wrong, fix)).collect::<Vec<_>>(), [TRANSPOSE]);
}

#[test]
fn a_fix_that_would_not_help_is_not_offered() {
    // The only value that is defined has another type.
    let source = "func.func @f(%input: i32) -> f32 {\n  return %inptu : f32\n}";
    let [error] = &messages(source, "")[..] else { panic!() };
    assert_eq!((error.help.as_deref(), &error.fixes[..]), (Some("did you mean '%input'?"), &[][..]));
}

#[test]
fn one_missing_pass_is_the_fix_of_each_error_that_it_cures() {
    let source = format!("{TRANSPOSE}\n{}\n{UNRANKED}", TRANSPOSE.replace("@f", "@g")).replacen("@f", "@e", 1);
    let titles = |error: &Diagnostic| error.fixes.iter().map(|fix| fix.title.clone()).collect::<Vec<_>>();
    let named = vec!["Insert tosa-to-linalg-named before tosa-to-linalg"];
    let inferred = vec!["Insert tosa-infer-shapes before tosa-to-linalg", "Write the result's type as tensor<1x8xf32>"];
    assert_eq!(
        Vec::from_iter(messages(&source, "--tosa-to-linalg").iter().map(titles)),
        [named.clone(), named, inferred]
    );
}

#[test]
fn a_pass_is_inserted_with_the_options_that_it_needs() {
    let source = "func.func @f(%x: tensor<2xbf16>) -> tensor<2xbf16> {
      %0 = tosa.abs %x : (tensor<2xbf16>) -> tensor<2xbf16>
      return %0 : tensor<2xbf16>
    }";
    let offered = pipeline_fixes(source, "tosa-validate{strict-op-spec-alignment}");
    let [(_, Edit::Pipeline(pipeline))] = &offered[..] else { panic!("{offered:?}") };
    assert!(pipeline.contains("tosa-attach-target{extensions=bf16"), "{pipeline}");
    assert_eq!(messages(source, pipeline), []);
}

#[test]
fn a_pipeline_runs_up_to_a_pass_that_we_lack() {
    let engine = finished(TRANSPOSE, "tosa-to-linalg-named, convert-to-emitc, cse");
    let report = engine.report();
    let stages: Vec<_> = report.stages[1..].iter().map(|stage| (stage.name.as_str(), stage.status)).collect();
    assert_eq!(
        stages,
        [("tosa-to-linalg-named", Status::Changed), ("convert-to-emitc", Status::Failed), ("cse", Status::NotRun)]
    );
    assert!(engine.report().stages[2].diagnostics[0].message.contains("lacks 'convert-to-emitc'"));
}
