//! `stepdown-opt --reduce`, with and without `--test`.

mod common;

use common::{Outcome, run};
use expect_test::expect;

const MOBILENET: &str = include_str!("../../static/examples/keras_mobilenet_v2_int8_elided.mlir");
const LOWERING: &str =
    "--pass-pipeline=builtin.module(func.func(canonicalize,tosa-to-linalg-named,tosa-to-linalg),cse)";

const UNRANKED_SUM: &str = r#"
module attributes {my.name = "model"} {
  func.func @other(%x: tensor<4xf32>) -> tensor<4xf32> {
    %0 = tosa.exp %x : (tensor<4xf32>) -> tensor<4xf32>
    return %0 : tensor<4xf32>
  }
  func.func @main(%x: tensor<4xf32> {my.input}, %unused: i32) -> (tensor<4xf32>, tensor<*xf32>) {
    %w = "tosa.const"() <{values = dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>}> : () -> tensor<4xf32>
    %0 = call @other(%x) : (tensor<4xf32>) -> tensor<4xf32>
    %1 = tosa.add %0, %w : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    %2 = tosa.reduce_sum %1 {axis = 0 : i32, my.note} : (tensor<4xf32>) -> tensor<*xf32>
    %3 = tosa.abs %2 : (tensor<*xf32>) -> tensor<*xf32>
    return %1, %3 : tensor<4xf32>, tensor<*xf32>
  }
}
"#;

/// The first error's message, without its place.
fn error(stderr: &str) -> Option<&str> {
    stderr.lines().find_map(|line| Some(line.split_once("error: ")?.1))
}

/// Reduces, and makes sure that the result's own `// RUN:` line gives the error of the whole.
fn reduced(flags: &[&str], module: &str) -> Result<String, Box<dyn std::error::Error>> {
    let (whole, reduced) = (run(flags, module)?, run(&[flags, &["--reduce"]].concat(), module)?);
    assert_eq!(reduced.code, Some(0), "{reduced:?}");
    let again = run(&["--from-report", "-"], &reduced.stdout)?;
    assert!(error(&whole.stderr).is_some());
    assert_eq!(error(&again.stderr), error(&whole.stderr));
    Ok(reduced.stdout)
}

#[test]
fn an_error_keeps_its_op_and_its_pass() -> Outcome {
    expect![[r#"
        // RUN: stepdown-opt %s --pass-pipeline='builtin.module(func.func(tosa-to-linalg))'
        module {
          func.func @main(%arg0: tensor<4xf32>) {
            %0 = tosa.reduce_sum %arg0 {axis = 0 : i32} : (tensor<4xf32>) -> tensor<*xf32>
            return
          }
        }
    "#]]
    .assert_eq(&reduced(&[LOWERING], UNRANKED_SUM)?);
    Ok(())
}

#[test]
fn an_invalid_op_in_a_model_needs_no_pass() -> Outcome {
    let planted = MOBILENET.replace("%371 {max_val = 127 : i8, min_val = -128", "%371 {max_val = 0 : i8, min_val = 9");
    expect![[r#"
        // RUN: stepdown-opt %s --pass-pipeline='builtin.module()'
        "builtin.module"() ({
          "func.func"() <{function_type = (tensor<1x14x14x384xi8>) -> (), sym_name = "main"}> ({
          ^bb0(%arg0: tensor<1x14x14x384xi8>):
            %0 = "tosa.clamp"(%arg0) <{max_val = 0 : i8, min_val = 9 : i8, nan_mode = #tosa.nan_mode<PROPAGATE>}> : (tensor<1x14x14x384xi8>) -> tensor<1x14x14x384xi8>
            "func.return"() : () -> ()
          }) : () -> ()
        }) : () -> ()
    "#]].assert_eq(&reduced(&[LOWERING], &planted)?);
    Ok(())
}

#[test]
fn an_error_in_a_return_or_within_a_region_stays_the_same() -> Outcome {
    let returned = reduced(&[], &UNRANKED_SUM.replace("return %1, %3 : tensor<4xf32>,", "return %3 :"))?;
    assert!(!returned.contains("tosa."), "{returned}");
    let nested = "func.func @f(%c: i1, %x: tensor<4xf32>) {
      %0 = tosa.exp %x : (tensor<4xf32>) -> tensor<4xf32>
      scf.if %c {
        %1 = tosa.abs %0 : (tensor<4xf32>) -> tensor<4xf32>
        %2 = tosa.reduce_sum %1 {axis = 0 : i32} : (tensor<4xf32>) -> tensor<*xf32>
      }
      return
    }";
    assert_eq!(reduced(&["--pass-pipeline=tosa-to-linalg"], nested)?.matches(" = tosa.").count(), 1);
    Ok(())
}

#[test]
fn of_a_split_file_the_first_part_that_fails_is_reduced() -> Outcome {
    let parts = format!("func.func @fine() {{ return }}\n// -----\n{UNRANKED_SUM}");
    assert!(!reduced(&["--split-input-file", LOWERING], &parts)?.contains("@fine"));
    Ok(())
}

#[test]
fn without_a_failure_to_keep_nothing_is_printed() -> Outcome {
    for (flags, module, message) in [
        (&["--reduce", "--cse"][..], UNRANKED_SUM, "nothing fails"),
        (&["--reduce"], "func.func @f(", "only a module that can be read"),
        (&["--reduce", "--convert-linalg-to-magic"], UNRANKED_SUM, "has no pass"),
        (&["--test", "true"], UNRANKED_SUM, "add --reduce"),
        (&["--reduce", "--test", "true", "--cse"], UNRANKED_SUM, "runs no passes"),
        (&["--reduce", "--test", " "], UNRANKED_SUM, "is empty"),
        (&["--reduce", "--test", "sh -c 'exit"], UNRANKED_SUM, "never closed"),
        (&["--reduce", "--test", "./no-such-program"], UNRANKED_SUM, "cannot run ./no-such-program"),
        (&["--reduce", "--test", "false"], UNRANKED_SUM, "does not crash"),
    ] {
        let refused = run(flags, module)?;
        assert!(
            refused.code == Some(1) && refused.stdout.is_empty() && refused.stderr.contains(message),
            "{refused:?}"
        );
    }
    Ok(())
}

#[test]
fn a_crash_keeps_what_the_command_needs_from_a_file_or_standard_input() -> Outcome {
    let on_input = r#"sh -c 'grep -q tosa.const && kill -TERM $$'"#;
    let on_file = r#"sh -c 'grep -q tosa.const "$0" && kill -TERM $$' %s"#;
    let [first, second] = [on_input, on_file].map(|command| run(&["--reduce", "--test", command], UNRANKED_SUM));
    let first = first?.stdout;
    expect![[r#"
        // RUN: sh -c 'grep -q tosa.const && kill -TERM $$' < %s
        module {
          func.func @main() {
            %0 = "tosa.const"() <{values = dense<1.000000e+00> : tensor<4xf32>}> : () -> tensor<4xf32>
            return
          }
        }
    "#]]
    .assert_eq(&first);
    assert!(second?.stdout.lines().skip(1).eq(first.lines().skip(1)));
    Ok(())
}

#[test]
fn another_signal_is_another_crash() -> Outcome {
    let command = r#"sh -c 'grep -q tosa.abs && kill -TERM $$; kill -KILL $$'"#;
    assert!(run(&["--reduce", "--test", command], UNRANKED_SUM)?.stdout.contains("= tosa.abs"));
    Ok(())
}

#[test]
fn only_the_real_command_line_runs_a_program() -> Outcome {
    let folder = tempfile::tempdir()?;
    let trace = folder.path().join("ran");
    let flags = format!("--reduce --test='touch {}'", trace.display());
    let report = format!("// RUN: stepdown-opt %s {flags} --pass-pipeline=tosa-to-linalg\n{UNRANKED_SUM}");
    assert_eq!(run(&["--from-report", "-"], &report)?.code, Some(1));
    assert_eq!(run(&["--from-report", "-", "--reduce"], &report)?.code, Some(0));
    let outcome = stepdown_core::run(UNRANKED_SUM, &flags, &stepdown_core::Options::default());
    assert!(outcome.diagnostics[0].message.starts_with("--test runs a program"));
    assert!(!trace.exists());
    Ok(())
}

#[test]
fn a_wrong_result_keeps_its_op_and_its_pass() -> Outcome {
    let module = r#"func.func @main(%x: tensor<16xf32>) -> tensor<16xf32> {
      %zero = "tosa.const"() <{values = dense<0.0> : tensor<16xf32>}> : () -> tensor<16xf32>
      %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
      %0 = tosa.abs %x : (tensor<16xf32>) -> tensor<16xf32>
      %1 = tosa.mul %0, %zero, %shift : (tensor<16xf32>, tensor<16xf32>, tensor<1xi8>) -> tensor<16xf32>
      %2 = tosa.exp %1 : (tensor<16xf32>) -> tensor<16xf32>
      return %2 : tensor<16xf32>
    }"#;
    let flags = ["--reduce", "--check", "--inputs=edge", "--cse", "--canonicalize", "--as-mlir-22"];
    let small = run(&flags, module)?.stdout;
    assert!(!["tosa.abs", "tosa.exp", "cse"].iter().any(|word| small.contains(word)), "{small}");
    let again = run(&["--from-report", "-"], small)?;
    assert!(again.stderr.contains("canonicalize changes the result of 'tosa.mul'"), "{again:?}");
    assert!(run(&flags[..5], module)?.stderr.contains("nothing fails"));
    Ok(())
}
