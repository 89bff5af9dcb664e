//! Reports as people really write them.

use stepdown_core::internal::Pasted;

const MODULE: &str = "#map = affine_map<(d0) -> (d0)>
func.func @f(%x: tensor<2xf32>)
    -> tensor<2xf32> {
  // A stray { in a comment.
  %0 = tosa.exp %x {note = \"}\"} : (tensor<2xf32>) -> tensor<2xf32>

  return %0 : tensor<2xf32>
}
";

const TRACE: &str = "a.mlir:2:1: error: oops
func.func @f(%x: tensor<2xf32>) {
^
PLEASE submit a bug report.
Stack dump:
0.\tProgram arguments: /build/bin/mlir-opt a.mlir --from-the-trace=a=1 b=2
 #0 0x000055d0 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) (/build/bin/mlir-opt+0x1234)
";

fn read(text: &str) -> Option<(String, Option<String>)> {
    Pasted::read(text).map(|pasted| (pasted.module.clone(), pasted.pipeline()))
}

fn found(module: &str, pipeline: &str) -> Option<(String, Option<String>)> {
    Some((module.to_owned(), Some(pipeline.to_owned())))
}

#[test]
fn a_command_is_understood_however_it_was_typed() {
    let nested = "builtin.module(func.func(a, b{c=1 d}))";
    for (command, pipeline) in [
        ("$ mlir-opt a.mlir -tosa-to-arith --cse", "--tosa-to-arith --cse"),
        (
            "me@box:~$ ../build/bin/mlir-opt-19 --cse \\\n    --canonicalize \\\n    a.mlir > out.mlir",
            "--cse --canonicalize",
        ),
        ("reproduce with: `mlir-opt -cse a.mlir`, and --not-this", "--cse"),
        ("Running mlir-opt with --cse.", "--cse"),
        ("mlir-opt a.mlir --pass-pipeline=\"builtin.module(func.func(a, b{c=1 d}))\"", nested),
        ("mlir-opt a.mlir --pass-pipeline=builtin.module(func.func(a, b{c=1 d}))\"", nested),
        ("mlir-opt --pass-pipeline 'builtin.module(func.func(a, b{c=1 d})) a.mlir", nested),
        ("mlir-opt -pass-pipeline=“builtin.module(func.func(a, b{c=1 d}))” a.mlir", nested),
        ("mlir-opt a.mlir --tosa-to-arith=\"a=1 b\" -o out.mlir", "--tosa-to-arith='a=1 b'"),
        ("mlir-opt a.mlir --cse | mlir-opt --canonicalize | FileCheck --check-prefix=X", "--cse --canonicalize"),
        ("mlir-opt crashes in --some-title\nmlir-opt --version", "--some-title"),
    ] {
        assert_eq!(read(&format!("{command}\n\n{MODULE}\nThanks!")), found(MODULE, pipeline), "{command}");
    }
}

#[test]
fn an_issue_gives_its_module_and_not_its_log() {
    let issue = format!(
        "[mlir] mlir-opt --title crashes\n\n```console\n{TRACE}```\n\nRun:\n```\nmlir-opt --cse a.mlir\n```\n```mlir\n{MODULE}```\n"
    );
    let issue = issue.replace("[mlir] mlir-opt", "[mlir] Running mlir-opt");
    assert_eq!(read(&issue), found(MODULE, "--cse"));
    assert_eq!(read(&issue.replace("```\n", "").replace("```", "")), found(MODULE, "--cse"));
    assert_eq!(read(&issue.replace('\n', "\r\n")), found(MODULE, "--cse"));
    assert_eq!(read(&issue.lines().map(|line| format!("> {line}\n")).collect::<String>()), found(MODULE, "--cse"));
}

#[test]
fn the_stack_trace_gives_the_command_where_nothing_else_does() {
    assert_eq!(read(&format!("{MODULE}\n{TRACE}")), found(MODULE, "--from-the-trace='a=1 b=2'"));
}

#[test]
fn a_notification_mail_has_odd_spaces_and_raw_angle_brackets() {
    let body = format!("reproduce with: `mlir-opt --cse a.mlir`\n```\n{MODULE}```\n{TRACE}").replace(' ', "\u{a0}");
    let mail = format!(
        "<table border=\"1\"><tr><th>Issue</th><td><a href=x>1</a></td></tr></table>\n<pre>\n{body}</pre>\n<img width=\"1\" src=x>"
    );
    assert_eq!(read(&mail), found(MODULE, "--cse"));
    let escaped = MODULE.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    assert_eq!(
        read(&format!("<p>Run <code>mlir-opt --cse</code></p><pre><code>{escaped}</code></pre>")),
        found(MODULE, "--cse")
    );
}

#[test]
fn a_test_file_stays_whole() {
    let file = format!(
        "// RUN: mlir-opt %s -split-input-file \\\n// RUN:   -verify-diagnostics -cse | FileCheck %s\n// RUN: mlir-opt %s -other\n\n{MODULE}\n// -----\nnonsense\n"
    );
    assert_eq!(read(&file), found(&file, "--split-input-file --verify-diagnostics --cse"));
}

#[test]
fn a_crash_reproducer_has_its_pipeline_in_the_trailer() {
    let trailer = "{-#\n  external_resources: {\n    mlir_reproducer: {\n      pipeline: \"builtin.module(cse)\",\n      verify_each: true\n    }\n  }\n#-}\n";
    let file = format!("{MODULE}\n{trailer}");
    assert_eq!(read(&file), found(&file, "builtin.module(cse)"));
}

#[test]
fn plain_text_is_left_to_the_editor() {
    for text in [
        MODULE,
        &format!("{MODULE}\ntypo"),
        "%0 = tosa.abs",
        "tensor<2xf32>",
        "",
        "mlir-opt --cse",
        "// <br>\nmodule {}",
    ] {
        assert_eq!(read(text), None, "{text}");
    }
}

#[test]
fn a_fenced_module_without_a_command_keeps_the_pipeline() {
    assert_eq!(read(&format!("```mlir\n{MODULE}```")), Some((MODULE.to_owned(), None)));
}
