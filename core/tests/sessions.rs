//! Runs through the library: stages and origins.

mod common;

use common::finished;
use stepdown_core::internal::{Change, Constants, Status};
use stepdown_core::{Options, run};

const MODULE: &str = r#"func.func @f(%x: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %one = "tosa.const"() <{values = dense<1.0> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %sum = tosa.add %x, %one : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  %out = tosa.transpose %sum {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return %out : tensor<3x2xf32>
}"#;

#[test]
fn a_failing_pass_keeps_earlier_stages_and_points_at_the_source() {
    let session = finished(MODULE, "tosa-to-scf, tosa-to-arith, tosa-to-linalg, tosa-to-tensor");
    let stages = &session.report().stages;
    let statuses: Vec<_> = stages[1..].iter().map(|stage| stage.status).collect();
    assert_eq!(statuses, [Status::Unchanged, Status::Changed, Status::Failed, Status::NotRun]);
    assert_eq!(stages[3].diagnostics[0].place.map(|place| (place.line, place.column)), Some((4, 10)));
    assert_eq!(stages[3].diagnostics[0].help.as_deref(), Some("run tosa-to-linalg-named before tosa-to-linalg"));
    assert!(session.text(1, Constants::Full).is_some_and(|ir| ir.contains("tosa.const")));
    assert!(session.text(2, Constants::Full).is_some_and(|ir| ir.contains("arith.constant")));
    assert_eq!(session.text(3, Constants::Full), None);
}

#[test]
fn the_log_says_which_rule_made_each_op_and_from_what() {
    let session = finished(MODULE, "tosa-to-linalg-named, tosa-to-linalg");
    let log = session.log(2);
    let [created @ .., last] = &log[..] else { panic!("the log is empty") };
    assert!(matches!(last.change, Change::ReplacedBy(_)));
    // tensor.empty, arith.addf, linalg.yield and linalg.generic.
    assert_eq!(created.len(), 4);
    for event in created {
        assert_eq!(event.rule, "lower_elementwise");
        assert!(matches!(event.change, Change::CreatedFrom(origin) if origin == last.op));
    }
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
    let session = finished(
        &format!("module attributes {{my.a = dense<{:?}> : tensor<17xi8>}} {{}}", (0..17).collect::<Vec<_>>()),
        "",
    );
    assert!(session.text(0, Constants::Folded).is_some_and(|ir| ir.contains("dense<…17 values…>")));
    assert!(session.text(0, Constants::Full).is_some_and(|ir| ir.contains("15, 16]>")));
}

#[test]
fn ops_that_are_left_are_listed_with_the_pass_that_removes_them() {
    let left = |source: &str, pipeline| {
        let session = finished(source, pipeline);
        let entries = session.report().left_over.into_iter();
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
fn the_parts_of_a_split_input_succeed_and_fail_apart() {
    let source = format!("{MODULE}\n// -----\nfunc.func @f() {{ return }}\n// -----\nnonsense");
    let session = finished(&source, "--split-input-file --tosa-to-arith --tosa-to-linalg --cse");
    let report = session.report();
    let statuses: Vec<_> = report.stages.iter().map(|stage| stage.status).collect();
    assert_eq!(statuses, [Status::PartlyFailed, Status::Changed, Status::PartlyFailed, Status::Unchanged]);
    assert_eq!(report.diagnostics().filter_map(|found| Some(found.place?.line)).collect::<Vec<_>>(), [10, 4]);
    assert_eq!(session.text(1, Constants::Full).map(|ir| ir.matches("// -----").count()), Some(1));
}
