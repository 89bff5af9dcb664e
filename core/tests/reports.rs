//! Reports as people really write them.

mod common;

use common::Outcome;
use stepdown_core::engine::command::{Invocation, Pipeline, Reason};
use stepdown_core::engine::pasted::Pasted;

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
        (
            "mlir-opt a.mlir --cse | mlir-opt --canonicalize | FileCheck --check-prefix=X",
            "--cse | mlir-opt --canonicalize",
        ),
        ("mlir-opt crashes in --some-title\nmlir-opt --version", "--some-title"),
        ("mlir-opt crashes with --some-title\n\nmlir-opt a.mlir --cse", "--cse"),
        ("[mlir] mlir-opt --some-title crashes.\n\nmlir-opt --cse", "--cse"),
        ("mlir-opt a.mlir --cse on main\n\nmlir-opt a.mlir --not-this", "--cse"),
        ("mlir-opt a.mlir -cse\n-canonicalize\n- a point", "--cse --canonicalize"),
        ("mlir-opt a.mlir \\\n\n  -cse \\\n\n  -canonicalize \\\n\nbut not --this", "--cse --canonicalize"),
        (
            "P='builtin.module(func.func(a, \\\nb{c=1 d}))'\nmlir-opt $PWD/a.mlir --pass-pipeline=\"$P\"",
            &nested.replace(", ", ",  "),
        ),
        ("A=\"--cse\"\nexport A=\"$A --inline\"\nmlir-opt ${A} a.mlir --canonicalize", "--cse --inline --canonicalize"),
        ("TMP=\"/tmp\" mlir-opt a.mlir --cse", "--cse"),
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
    assert_eq!(read(&issue.replace('\n', "\r")), found(MODULE, "--cse"));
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

/// The passes that the report's command runs, from its flags and again from the text for the pipeline field.
fn passes(report: &str) -> Result<String, Box<dyn std::error::Error>> {
    let pasted = Pasted::read(report).ok_or("not taken for a report")?;
    let names = |invocation: Result<Invocation, Reason>| {
        let schedule = invocation.and_then(|invocation| Pipeline::of(&invocation));
        let steps = schedule.map_err(|reason| reason.message().to_owned())?.steps;
        Ok::<_, String>(steps.iter().map(|step| step.name()).collect::<Vec<_>>().join(" "))
    };
    let in_field = names(Invocation::from_text(&pasted.pipeline().ok_or("no command")?))?;
    assert_eq!(names(Invocation::from_words(pasted.flags))?, in_field, "{report}");
    Ok(in_field)
}

#[test]
fn every_call_that_goes_on_with_the_result_counts() -> Outcome {
    for command in [
        "mlir-opt a.mlir --pass-pipeline='builtin.module(cse)' | mlir-opt -p 'builtin.module(inline,symbol-dce)'",
        "mlir-opt a.mlir --pass-pipeline='builtin.module(cse)' | mlir-opt --inline --symbol-dce | mlir-runner -e main",
        "mlir-opt --cse a.mlir 2>&1|mlir-opt|tee b.mlir|time bin/mlir-opt -pass-pipeline='any(inline)'|mlir-opt -symbol-dce",
        "mlir-opt a.mlir --cse |\n  mlir-opt --inline\n  | mlir-opt --symbol-dce",
        "mlir-opt a.mlir --cse | sed 's/a|b/c/' | mlir-opt --inline --symbol-dce",
        "mlir-opt a.mlir --cse -o b.mlir && mlir-opt --inline < b.mlir > c.mlir; mlir-opt c.mlir --symbol-dce",
        "$ mlir-opt a.mlir --cse > b.mlir\n$ mlir-opt a.mlir --other\n$ mlir-opt b.mlir --inline --symbol-dce",
        "\t@${MLIR_OPT} a.mlir -pass-pipeline=\"builtin.module(cse)\" | \\\n\t${MLIR_OPT} --inline --symbol-dce",
        "PS C:\\> .\\mlir-opt.exe a.mlir --cse `\n  --inline `\n  -symbol-dce",
        "mlir-opt a.mlir --pass-pipeline='builtin.module(\n  cse,\n  inline,\n  symbol-dce\n)'",
        "mlir-opt a.mlir --cse\n--inline --symbol-dce",
        "mlir-opt --mlir-elide-elementsattrs-if-larger 8 --cse --inline --symbol-dce",
        "mlir-opt a.mlir –cse —inline ‑‑symbol‑dce",
        "// RUN: mlir-opt %s -pass-pipeline=\"builtin.module(func.func(cse), \\\n// RUN:   inline)\" \\\n\
         // RUN: | mlir-opt\\\n//RUN: -symbol-dce \\\n// RUN: | FileCheck %s\n// RUN: mlir-opt %s --other",
        "// RUN: mlir-opt %s --cse -o %t\n// RUN: mlir-opt %t --inline --symbol-dce | FileCheck %s",
        "// DEFINE: %{last} = symbol-dce\n// DEFINE: %{all} = \"builtin.module(cse, \\\n// DEFINE: inline, %{last})\"\n\
         // RUN: mlir-opt --pass-pipeline=%{all} %s",
    ] {
        let report = format!("{command}\n\n{MODULE}");
        assert_eq!(
            passes(&report).map_err(|error| format!("{command}: {error}"))?,
            "cse inline symbol-dce",
            "{command}"
        );
    }
    Ok(())
}

#[test]
fn the_pipeline_field_takes_a_pipe_and_typeset_dashes() {
    for field in [
        "--pass-pipeline='builtin.module(cse)' | mlir-opt --inline | FileCheck %s",
        "mlir-opt -p 'builtin.module(cse)' | mlir-opt -p 'builtin.module(inline)'",
        "// RUN: mlir-opt %s -pass-pipeline=\"builtin.module(cse, \\\n// RUN: inline)\"",
        "// RUN: mlir-opt %s -pass-pipeline=\"builtin.module(cse, \\ // RUN: inline)\"",
        "–cse –inline",
        "—pass-pipeline=“builtin.module(cse, inline)”",
    ] {
        let outcome = stepdown_core::run(MODULE, field, &Default::default());
        let names: Vec<_> = outcome.stages.iter().map(|stage| stage.name.as_str()).collect();
        assert_eq!(names, ["input", "cse", "inline"], "{field}: {:?}", outcome.diagnostics);
    }
}

#[test]
fn only_the_last_call_of_a_pipe_chooses_how_the_result_is_printed() {
    let report = format!("mlir-opt --cse --mlir-print-op-generic | mlir-opt --mlir-print-debuginfo\n{MODULE}");
    assert_eq!(read(&report), found(MODULE, "--cse | mlir-opt --mlir-print-debuginfo"));
}

#[test]
fn a_stack_trace_keeps_the_switches_of_a_pass() {
    let trace = TRACE.replace("a=1 b=2", "first-switch second-switch b.mlir");
    assert_eq!(read(&format!("{MODULE}\n{trace}")), found(MODULE, "--from-the-trace='first-switch second-switch'"));
}

#[test]
fn an_op_that_is_quoted_first_is_not_the_module() -> Outcome {
    let op = "%0 = tosa.exp %x : (tensor<2xf32>) -> tensor<2xf32>";
    for (quote, left_out) in [
        (format!("```\n{op}\n```\nIt is in:"), Some("line 3")),
        (format!("{op}\n"), Some("line 2")),
        ("%0 = tosa.cond_if %c {\nof this:".to_owned(), Some("lines 2 to 3")),
        (format!("a.mlir:3:8: error: no\n  {op}\n       ^"), None),
        ("a.mlir:1:1: note: see current operation:\n\"func.func\"() ({\n\"tosa.yield\"() : () -> ()\n}) : () -> ()\nFrom:".to_owned(), Some("lines 3 to 5")),
    ] {
        let report = format!("mlir-opt --cse fails on this op:\n{quote}\n{MODULE}");
        let pasted = Pasted::read(&report).ok_or("not taken for a report")?;
        assert_eq!((pasted.module.as_str(), pasted.left_out().as_deref()), (MODULE, left_out), "{report}");
    }
    Ok(())
}

#[test]
fn a_first_op_that_is_mistyped_or_unlisted_is_kept() {
    let body = "(%x: f32) -> f32 {\n  %0 = arith.negf %x : f32\n  return %0 : f32\n}";
    let functions = [
        "func.fun @g",
        "util.func public @g",
        "llvm.func @g",
        "func @g",
        "func.func g",
        "fu nc.func g",
        "func.func\n@g",
    ];
    let others = [
        "\"memref.global\"() <{sym_name = \"g\", type = memref<2xf32>}> : () -> ()",
        "\"tosa.variable\"() {sym_name = \"v\"} : () -> ()",
        "memref.globl \"private\" constant @g : memref<2xf32>",
        "memref.global g : memref<2xf32>",
        "llvm.func @declared(i32)",
        "map = affine_map<(d0) -> (d0)>",
        "modul {\n}",
    ];
    for first in functions.map(|head| format!("{head}{body}")).into_iter().chain(others.map(String::from)) {
        let module = format!("{first}\n{MODULE}");
        assert_eq!(read(&module), None, "{first}");
        let test = format!("// RUN: mlir-opt %s --cse\n{module}");
        assert_eq!(read(&test), found(&test, "--cse"));
        assert_eq!(read(&format!("Run mlir-opt --cse on:\n{module}Thanks @you (all)")), found(&module, "--cse"));
    }
}

#[test]
fn a_second_module_is_named() -> Outcome {
    let pasted = Pasted::read(&format!("Given\n{MODULE}I expect\n{MODULE}")).ok_or("not taken for a report")?;
    assert_eq!((pasted.lines_above, pasted.left_out().as_deref()), (1, Some("lines 11 to 18")));
    Ok(())
}

#[test]
fn a_log_gives_what_its_clean_text_gives() {
    let report = format!("+ mlir-opt\t--cse a.mlir\n{MODULE}{TRACE}");
    for (before, after) in [
        ("\x1b[1;31m", "\x1b[0m\x1b[K"),
        ("2026-03-01T09:30:00.1234567Z ", ""),
        ("2026-03-01T09:30:00.123456Z 01O \x1b[32m", "\x1b[m"),
        ("[2026-03-01T09:30:00.123Z] ", ""),
        ("2026-03-01 09:30:00,123 ", ""),
        ("[09:30:00] ", ""),
        ("build (linux)\tRun the tests\t2026-03-01T09:30:00.1234567Z ", ""),
    ] {
        let logged = |text: &str| text.lines().map(|line| format!("{before}{line}{after}\n")).collect::<String>();
        assert_eq!(read(&logged(&report)), found(MODULE, "--cse"), "{before}");
        assert_eq!(read(&logged(MODULE)), Some((MODULE.to_owned(), None)), "{before}");
    }
    assert_eq!(read("// 09:30:00 \x1b[1m\nmodule attributes {a.b = \"\x1b[1m\"} {}"), None);
}

#[test]
fn an_added_pass_pipeline_replaces_that_of_the_report() -> std::io::Result<()> {
    let report =
        format!("// RUN: mlir-opt %s -p 'builtin.module(func.func(tosa-to-linalg))'\n{}", common::exports::EXP);
    let replaced = common::run(&["--from-report", "-", "--pass-pipeline=builtin.module(cse)"], &report)?;
    assert!(replaced.stdout.contains("tosa.exp"), "{replaced:?}");
    let added = common::run(&["--from-report", "-", "--cse"], &report)?;
    assert!(added.stdout.contains("math.exp"), "{added:?}");
    Ok(())
}

#[test]
fn any_log_s_marks_and_any_entity_are_undone() {
    let report = format!("mlir-opt a.mlir --cse\n{MODULE}");
    for mark in ["Fri, 02 Jan 2026 03:04:05 GMT ", "Jan  2 03:04:05 ", "3:04:05 PM: ", "#12 3.456 ", "# | "] {
        let log: String = report.lines().flat_map(|line| [mark, line, "\n"]).collect();
        assert_eq!(read(&log), found(MODULE, "--cse"), "{log}");
    }
    let escaped = MODULE.replace('<', "&#x3C;").replace('>', "&#62;");
    let mail = format!("<pre>{escaped}</pre>\n<tt>mlir-opt &ndash;cse <i>a.mlir</i></tt>");
    assert_eq!(read(&mail), found(MODULE, "--cse"));
    assert_eq!(read(&format!("{{code}}\n{MODULE}{{code}}\nmlir-opt --cse")), found(MODULE, "--cse"));
}
