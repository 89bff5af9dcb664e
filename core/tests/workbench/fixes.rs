//! Fixes are offered where they remove the error, and only there.

use crate::common::finished;
use stepdown_core::engine::Engine;
use stepdown_core::engine::fix::{Edit, Fix};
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

fn with_fixes(source: &str, pipeline: &str) -> Engine {
    let mut engine = finished(source, pipeline);
    engine.find_fixes();
    engine
}

fn fixes(source: &str, pipeline: &str) -> Vec<Fix> {
    with_fixes(source, pipeline).report().fixes
}

fn pipeline_fixes(source: &str, pipeline: &str) -> Vec<(String, Edit)> {
    fixes(source, pipeline).into_iter().map(|fix| (fix.title, fix.edit)).collect()
}

fn pipeline_fix(title: &str, pipeline: &str) -> (String, Edit) {
    (title.to_owned(), Edit::Pipeline(pipeline.to_owned()))
}

/// The lines that a fix of the source changes, and what it writes there.
fn retyped(fix: &Fix) -> Option<(Vec<u32>, &str)> {
    match &fix.edit {
        Edit::Source(places, text) => Some((places.iter().map(|place| place.line).collect(), text)),
        Edit::Pipeline(_) => None,
    }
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
    assert_eq!(retyped(&offered[1]), Some((vec![1, 2, 4], "tensor<1x8xf32>")));
}

#[test]
fn a_wrong_result_type_is_corrected_although_the_input_does_not_verify() {
    let offered = fixes(&TRANSPOSE.replace("3x2", "3x3"), "tosa-to-linalg-named");
    assert_eq!(offered.iter().map(retyped).collect::<Vec<_>>(), [Some((vec![1, 2, 3], "tensor<3x2xf32>"))]);
}

#[test]
fn a_fix_that_would_not_help_is_not_offered() {
    let engine = with_fixes(&UNRANKED.replace("4x8x", "*x"), "tosa-to-linalg");
    assert!(
        engine.report().stages[1].diagnostics[0].help.as_ref().is_some_and(|help| help.contains("tosa-infer-shapes"))
    );
    assert_eq!(engine.report().fixes, []);
}

#[test]
fn a_pipeline_runs_up_to_a_pass_that_we_lack() {
    let engine = with_fixes(TRANSPOSE, "tosa-to-linalg-named, convert-to-llvm, cse");
    let report = engine.report();
    let stages: Vec<_> = report.stages[1..].iter().map(|stage| (stage.name.as_str(), stage.status)).collect();
    assert_eq!(
        stages,
        [("tosa-to-linalg-named", Status::Changed), ("convert-to-llvm", Status::Failed), ("cse", Status::NotRun)]
    );
    assert!(engine.report().stages[2].diagnostics[0].message.contains("no pass or flag 'convert-to-llvm'"));
}
