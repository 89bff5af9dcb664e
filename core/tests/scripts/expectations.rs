//! `--verify-diagnostics`.

use crate::common::exports::{EXP, export};
use crate::common::{Outcome, finished, run, run_tool};
use stepdown_core::engine::export::Export;
use stepdown_core::{Code, Severity};

pub const REFERENCE: &str = "mlir-opt-22";
const VERIFY: &str = "--verify-diagnostics";
const LOWER: &str = "--pass-pipeline=builtin.module(func.func(tosa-to-linalg))";

/// Each word in capitals stands for an op, and `NEXT` starts another function.
fn module(body: &str) -> String {
    let ops = [
        ("GOOD", "tosa.abs %x : (tensor<2xf32>) -> tensor<2xf32>"),
        ("BAD", "tosa.abs %x : (tensor<2xf32>) -> tensor<2xi32>"),
        ("UNDEFINED", "tosa.abs %y : (tensor<2xf32>) -> tensor<2xf32> oops"),
        ("UNRANKED", "tosa.reduce_sum %x {axis = 0 : i32} : (tensor<2xf32>) -> tensor<*xf32>"),
        ("OLDER", "\"tosa.reshape\"(%x) {new_shape = array<i64: 1, 2>} : (tensor<2xf32>) -> tensor<1x2xf32>"),
        ("FOREIGN", "\"my.op\"() : () -> ()"),
        ("NEXT", "return\n}\nfunc.func @g(%x: tensor<2xf32>) {"),
        ("SPLIT", "return\n}\n// -----\nfunc.func @f(%x: tensor<2xf32>) {"),
    ];
    let body = ops.iter().fold(body.to_owned(), |body, (word, op)| body.replace(word, op));
    format!("func.func @f(%x: tensor<2xf32>) {{\n{body}\nreturn\n}}\n")
}

/// Whether it passes, a flag, and a body. Empty words match any message of `mlir-opt`.
const CASES: &[(bool, &str, &str)] = &[
    (true, VERIFY, "GOOD"),
    (false, VERIFY, "BAD"),
    (true, VERIFY, "BAD // expected-error {{same element type}}"),
    (false, VERIFY, "GOOD // expected-error {{}}"),
    (false, VERIFY, "BAD // expected-warning {{}}"),
    (false, VERIFY, "GOOD // expected-remark {{}}"),
    (false, VERIFY, "GOOD // expected-note {{}}"),
    (true, VERIFY, "// expected-error@+2 {{}}\r\n\r\nBAD"),
    (false, VERIFY, "// expected-error @+1 {{}}\nGOOD\nBAD"),
    (true, VERIFY, "BAD\n// expected-error-re @-1 {{requires {{.*}} type}}"),
    (false, VERIFY, "BAD\n// expected-error @-100 {{}}"),
    (false, VERIFY, "BAD\n// expected-error @+100 {{}}"),
    (true, VERIFY, "BAD\n// expected-error @above {{}}"),
    (true, VERIFY, "// expected-error @below {{}}\nBAD"),
    (false, VERIFY, "// expected-error @below {{}}\n\nBAD"),
    (true, VERIFY, "%a = GOOD\n// expected-note @-1 {{}}\n// expected-error @below {{}}\n%a = GOOD"),
    (true, VERIFY, "%a = GOOD\n// expected-error @below {{}}\n// expected-note @above {{}}\n%a = GOOD"),
    (false, VERIFY, "BAD\n// expected-error @unknown {{}}"),
    (true, VERIFY, "BAD loc(unknown)\n// expected-error @unknown {{}}"),
    (true, VERIFY, "BAD loc( \"name\" )\n// expected-error @unknown {{}}"),
    (true, VERIFY, "BAD loc(#l)\n// expected-error @unknown {{}}\nreturn\n}\n#l = loc(unknown)\nfunc.func @g() {"),
    (true, LOWER, "UNRANKED\nloc(unknown)\n// expected-error @unknown {{}}"),
    (true, VERIFY, "// expected-error @+1 {{}}\nBAD // not loc(unknown)"),
    (true, VERIFY, "tosa.abs %x : (tensor<2xf32>) -> tensor<2xf33> loc(unknown) // expected-error {{}}"),
    (true, VERIFY, "FOREIGN loc(unknown) // expected-error {{}}"),
    (false, VERIFY, "BAD loc(\"a.py\":2:1) // expected-error {{}}"),
    (false, VERIFY, "BAD loc(\"name\"(\"a.py\":2:1)) // expected-error @unknown {{}}"),
    // These expect nothing.
    (false, VERIFY, "BAD // expected-error"),
    (false, VERIFY, "BAD // expected-error 1 {{}}"),
    (false, VERIFY, "BAD // expected-error {{}} and more"),
    (true, VERIFY, "GOOD // expected-error @2 {{}}"),
    // Stepdown names more errors.
    (true, VERIFY, "BAD // expected-error {{}}\nBAD"),
    (false, VERIFY, "BAD\nBAD // expected-error {{}}"),
    (false, VERIFY, "BAD // expected-error {{}}\nNEXT\nBAD"),
    (true, VERIFY, "BAD // expected-error {{}}\nNEXT\nBAD // expected-error {{}}\nBAD"),
    (true, VERIFY, "BAD\nNEXT\nUNDEFINED // expected-error {{}}"),
    (true, LOWER, "UNRANKED // expected-error {{}}\nUNRANKED"),
    (false, LOWER, "UNRANKED // expected-error {{}}\nNEXT\nUNRANKED"),
    (false, VALIDATE, "GOOD // expected-error {{}}\nGOOD"),
    (true, VALIDATE, "GOOD // expected-error {{}}\nGOOD // expected-error {{}}"),
    // Stepdown reads more, and has warnings of its own.
    (true, VERIFY, "OLDER // expected-error {{}}"),
    (true, VERIFY, "FOREIGN // expected-error {{}}"),
    (true, "--allow-unregistered-dialect", "FOREIGN"),
    (false, "--allow-unregistered-dialect", "FOREIGN // expected-error {{}}"),
    (true, "--verify-diagnostics=only-expected", "BAD"),
    (false, "--verify-diagnostics=only-expected", "BAD // expected-warning {{}}"),
    (false, "--verify-diagnostics=all", "BAD"),
    (true, "--split-input-file", "BAD // expected-error {{}}\nSPLIT\nGOOD\nSPLIT\nBAD // expected-error {{}}"),
    (false, "--split-input-file", "BAD // expected-error {{}}\nSPLIT\nGOOD\nSPLIT\nBAD"),
];

const VALIDATE: &str =
    "--pass-pipeline=builtin.module(tosa-attach-target{profiles=pro_int},tosa-validate{strict-op-spec-alignment})";

fn flags_with(flag: &'static str) -> Vec<&'static str> {
    if flag.starts_with(VERIFY) { vec![flag] } else { vec![VERIFY, flag] }
}

pub fn a_test_passes_by_line_and_severity() -> Outcome {
    let only_here = [
        (true, VERIFY, "BAD // expected-error {{other words}}"),
        (true, VERIFY, "OLDER"),
        (true, VERIFY, "OLDER\nBAD // expected-error {{}}"),
        (true, VERIFY, "OLDER // expected-remark {{}}"),
        (true, VERIFY, "FOREIGN // expected-warning {{}}"),
    ];
    for &(passes, flag, body) in CASES.iter().chain(&only_here) {
        let ours = run(&flags_with(flag), module(body))?;
        assert_eq!(
            (ours.code, ours.stderr.contains(": error: ")),
            (Some(i32::from(!passes)), !passes),
            "{body}: {ours:?}"
        );
    }
    Ok(())
}

pub fn exit_codes_and_output_are_mlir_opts() -> Outcome {
    for &(_, flag, body) in CASES {
        let (flags, source) = (flags_with(flag), module(body));
        let (ours, theirs) = (run(&flags, &source)?, run_tool(REFERENCE, &flags, &source)?);
        assert_eq!((ours.code, ours.stdout), (theirs.code, theirs.stdout), "{body}: {}", theirs.stderr);
    }
    Ok(())
}

pub fn a_failed_test_says_why() -> Outcome {
    let told = run(&[VERIFY], module("GOOD // expected-error {{}}\nBAD // expected-error 1 {{}}"))?.stderr;
    for words in [
        "3:1: error: 'tosa.abs' is invalid",
        "3:1: error: no comment expects an error on this line",
        "2:51: error: the expected error does not come",
        "3:51: warning: this expects nothing",
    ] {
        assert!(told.contains(words), "{words}: {told}");
    }
    Ok(())
}

pub fn work_that_an_error_prevents_is_told() -> Outcome {
    let folder = tempfile::tempdir()?;
    let [other, saved] = ["other.mlir", "y.npy"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&other, EXP)?;
    run(&[&format!("--save=0={saved}")], EXP)?;
    let stopping = module("UNRANKED // expected-error {{}}");
    let with_files = [format!("--expect=0={saved}"), format!("--save=0={saved}"), format!("--against={other}")];
    for flag in with_files.iter().map(String::as_str).chain(["--check", "--run"]) {
        let (told, name) = (run(&[VERIFY, LOWER, flag], &stopping)?, flag.split('=').next().ok_or("no name")?);
        assert!(told.code == Some(1) && told.stderr.contains(&format!("error: {name} ran on no part")), "{told:?}");
    }
    let told = run(&[VERIFY, LOWER, "--check", "--split-input-file"], format!("{stopping}// -----\n{EXP}"))?;
    assert!(told.code == Some(0) && told.stderr.contains("no difference"), "{told:?}");
    assert_eq!(told.stderr.matches("2:1: warning: --check did not run on this part").count(), 1, "{told:?}");
    Ok(())
}

pub fn what_stepdown_lacks_is_no_error() -> Outcome {
    for (flag, body) in [("--cse", "gpu.barrier // expected-error {{}}"), ("--convert-to-emitc", "GOOD")] {
        let told = run(&["--verify-diagnostics=only-expected", flag], module(body))?;
        assert!(told.code == Some(1) && told.stderr.contains("cannot be judged"), "{told:?}");
        assert!(!told.stderr.contains(VERIFY), "{told:?}");
    }
    Ok(())
}

pub fn the_page_tells_how_the_test_fares() -> Outcome {
    let passed = finished(&module("UNRANKED // expected-error {{}}"), &format!("{VERIFY} '{LOWER}'")).report();
    let [verdict] = &passed.pipeline[..] else { return Err(format!("{:?}", passed.pipeline).into()) };
    assert_eq!((verdict.code, verdict.message.as_str()), (Code::Expectation, "the test passes, with 1 expectation"));
    assert_eq!(passed.stages[1].diagnostics[0].severity, Severity::Error);

    let failed = finished(&module("GOOD // expected-error {{}}"), VERIFY).report().pipeline;
    let told = Vec::from_iter(failed.iter().map(|it| (it.message.as_str(), it.place.map(|place| place.line))));
    assert_eq!(told, [("the test fails", None), ("the expected error does not come", Some(2))]);
    Ok(())
}

pub fn reports_and_links_keep_the_flag() -> Outcome {
    for (body, code) in [("BAD // expected-error {{}}", 0), ("GOOD // expected-error {{}}", 1)] {
        let test = format!("// RUN: mlir-opt %s -verify-diagnostics\n{}", module(body));
        assert_eq!(run(&["--from-report=-"], &test)?.code, Some(code));
        let link = run(&["--from-report=-", "--link=https://example.org/"], &test)?.stdout;
        assert_eq!(run(&["--from-link=-"], link)?.code, Some(code));
    }
    Ok(())
}

pub fn what_loses_the_comments_loses_the_flag() -> Outcome {
    let reduced = run(&[VERIFY, "--reduce"], module("GOOD\nBAD // expected-error {{}}"))?;
    assert!(reduced.stdout.contains("tosa.abs") && !reduced.stdout.contains(VERIFY), "{reduced:?}");
    let isolated = run(&[VERIFY, "--isolate=2"], module("GOOD\nGOOD // expected-error {{}}"))?;
    assert!(isolated.code == Some(0) && isolated.stderr.contains("is left out, since --isolate"), "{isolated:?}");
    Ok(())
}

pub fn an_exported_test_keeps_its_comments() -> Outcome {
    let test = export(&module("BAD // expected-error {{same element type}}"), VERIFY, Export::LitTest)?;
    assert!(test.starts_with("// RUN: mlir-opt %s --verify-diagnostics\n"), "{test}");
    assert_eq!(run_tool(REFERENCE, &[VERIFY], &test)?.code, Some(0));
    let failing = export(&module("GOOD // expected-error {{}}"), VERIFY, Export::LitTest)?;
    assert!(failing.starts_with("// RUN: mlir-opt %s | FileCheck %s\n"), "{failing}");
    Ok(())
}
