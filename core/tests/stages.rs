//! Runs through the library: stages and origins.

mod common;

use common::finished;
use stepdown_core::engine::report::Status;
use stepdown_core::engine::trace::{Pick, Target};
use stepdown_core::{Options, run};

const MODULE: &str = r#"func.func @f(%x: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %one = "tosa.const"() <{values = dense<1.0> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %sum = tosa.add %x, %one : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  %out = tosa.transpose %sum {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return %out : tensor<3x2xf32>
}"#;

#[test]
fn a_failing_pass_keeps_earlier_stages_and_points_at_the_source() {
    let engine = finished(MODULE, "tosa-to-scf, tosa-to-arith, tosa-to-linalg, tosa-to-tensor");
    let stages = &engine.report().stages;
    let statuses: Vec<_> = stages[1..].iter().map(|stage| stage.status).collect();
    assert_eq!(statuses, [Status::Unchanged, Status::Changed, Status::Failed, Status::NotRun]);
    assert_eq!(stages[3].diagnostics[0].place.map(|place| (place.line, place.column)), Some((4, 10)));
    assert_eq!(stages[3].diagnostics[0].help.as_deref(), Some("run tosa-to-linalg-named before tosa-to-linalg"));
    assert!(engine.text(1).is_some_and(|ir| ir.contains("tosa.const")));
    assert!(engine.text(2).is_some_and(|ir| ir.contains("arith.constant")));
    assert_eq!(engine.text(3), None);
}

#[test]
fn the_log_says_which_rule_made_each_op_and_from_what() {
    let engine = finished(MODULE, "tosa-to-linalg-named, tosa-to-linalg");
    let text = engine.folded_text(2).unwrap();
    let made = ["tensor.empty", "linalg.generic", "arith.addf", "linalg.yield"].map(|name| {
        let line = text.lines().position(|line| line.contains(name)).unwrap();
        let first = engine.trace(&Target::Line(Pick { stage: 2, line })).unwrap().history.remove(0);
        (first.stage, first.what, first.rule)
    });
    assert_eq!(made, [(); 4].map(|()| (2, "Made from tosa.add".to_owned(), "lower_elementwise".to_owned())));
}

#[test]
fn the_field_takes_flags_as_a_shell_would() {
    let output = |pipeline| run(MODULE, pipeline, &Options::default()).output().map(str::to_owned);
    let expected = output("builtin.module(func.func(tosa-to-linalg-named, tosa-to-linalg))");
    assert!(expected.as_ref().is_some_and(|ir| ir.contains("linalg.transpose")));
    assert_eq!(output("--tosa-to-linalg-named \\\n -tosa-to-linalg"), expected);
    assert_eq!(
        output("--pass-pipeline='builtin.module(\u{a0}func.func(tosa-to-linalg-named,tosa-to-linalg))'"),
        expected
    );
    assert_eq!(output("--pass-pipeline='oops"), None);
}

#[test]
fn long_constants_fold_only_when_asked() {
    let engine = finished(
        &format!("module attributes {{my.a = dense<{:?}> : tensor<17xi8>}} {{}}", (0..17).collect::<Vec<_>>()),
        "",
    );
    assert!(engine.folded_text(0).is_some_and(|ir| ir.contains("dense<…17 values…>")));
    assert!(engine.text(0).is_some_and(|ir| ir.contains("15, 16]>")));
}

#[test]
fn ops_that_are_left_are_listed_with_the_pass_that_removes_them() {
    let left = |source: &str, pipeline| {
        let engine = finished(source, pipeline);
        let entries = engine.report().left_over.into_iter().filter(|left| left.op.starts_with("tosa."));
        entries.map(|left| (left.op.clone(), left.first.line, left.removed_by.clone())).collect::<Vec<_>>()
    };
    let entry = |op: &str, line, pass: &str| (op.to_owned(), line, Some(pass.to_owned()));
    assert_eq!(
        left(MODULE, "tosa-to-linalg-named"),
        [entry("tosa.add", 3, "tosa-to-linalg"), entry("tosa.const", 2, "tosa-to-arith")]
    );
    assert_eq!(left(MODULE, "tosa-to-linalg-named, tosa-to-linalg, tosa-to-arith"), []);
    let custom = r#"func.func @f() { tosa.custom {operator_name = "a", domain_name = "b", implementation_attrs = ""} : () -> () return }"#;
    assert_eq!(left(custom, "tosa-to-arith"), [("tosa.custom".to_owned(), 1, None)]);
}

#[test]
fn the_next_pass_goes_where_it_can_work() {
    let next = |pipeline| finished(MODULE, pipeline).report().next_pass.map(|fix| fix.title);
    assert_eq!(next("cse").as_deref(), Some("Add tosa-to-linalg-named"));
    assert_eq!(next("tosa-to-arith, cse").as_deref(), Some("Insert tosa-to-linalg-named before tosa-to-arith"));
    assert_eq!(next("tosa-to-linalg-named, tosa-to-linalg, tosa-to-arith").as_deref(), Some("Add one-shot-bufferize"));
    assert_eq!(next(""), None);
}

#[test]
fn the_parts_of_a_split_input_succeed_and_fail_apart() {
    let source = format!("{MODULE}\n// -----\nfunc.func @f() {{ return }}\n// -----\nnonsense");
    let engine = finished(&source, "--split-input-file --tosa-to-arith --tosa-to-linalg --cse");
    let report = engine.report();
    let statuses: Vec<_> = report.stages.iter().map(|stage| stage.status).collect();
    assert_eq!(statuses, [Status::PartlyFailed, Status::Changed, Status::PartlyFailed, Status::Unchanged]);
    assert_eq!(report.diagnostics().filter_map(|found| Some(found.place?.line)).collect::<Vec<_>>(), [10, 4]);
    assert_eq!(engine.text(1).map(|ir| ir.matches("// -----").count()), Some(1));
}
