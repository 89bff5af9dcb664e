//! `stepdown-opt` as scripts use it: files, exit codes, and what goes to which stream.

mod common;

use common::{Outcome, Run, run};
use std::path::PathBuf;

const MODULE: &str = "// é
func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tosa.exp %x : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
";

#[test]
fn every_spelling_of_a_pipeline_gives_the_same_ir() -> Outcome {
    let nested = run(&["--pass-pipeline=builtin.module(func.func(tosa-to-linalg),tosa-to-arith{use-32-bit})"], MODULE)?;
    assert!(nested.stdout.contains("math.exp") && nested.stderr.is_empty(), "{nested:?}");
    for flags in [
        &["-tosa-to-linalg", "--tosa-to-arith=use-32-bit=true", "-"][..],
        &["--pass-pipeline", "tosa-to-linalg, tosa-to-arith{use-32-bit=1}"],
    ] {
        let loose = run(flags, MODULE)?;
        assert_eq!(loose.stdout, nested.stdout);
        assert!(loose.stderr.contains("remark: ") && loose.stderr.contains("func.func"), "{loose:?}");
    }
    Ok(())
}

#[test]
fn the_older_options_of_validation_attach_a_target() -> Outcome {
    let today = ["--tosa-attach-target=profiles=pro_fp extensions=fft level=none", "--tosa-validate"];
    let older = "--tosa-validate=profile=pro_fp extension=fft level=none";
    let upgraded = run(&[older], MODULE)?;
    assert_eq!(upgraded.stdout, run(&today, MODULE)?.stdout);
    assert!(upgraded.stderr.contains("write tosa-attach-target{profiles=pro_fp extensions=fft level=none}"));
    assert_eq!(run(&["--as-mlir-22", older], MODULE)?.stdout, "");

    for (profile, code) in [("bi", 1), ("mi", 0), ("bi,mi,mt", 0), ("pro_int", 1)] {
        let strict = run(&[&format!("--tosa-validate=profile={profile} strict-op-spec-alignment")], MODULE)?;
        assert_eq!(strict.code, Some(code), "{strict:?}");
        assert_eq!(strict.stderr.contains("needs the profile pro_fp"), code == 1, "{strict:?}");
    }
    Ok(())
}

#[test]
fn mistakes_in_the_pipeline_are_named() -> Outcome {
    for (flags, message) in [
        (&["--tosa-to-linlag"][..], "did you mean 'tosa-to-linalg'?"),
        (&["--split-input-fil"], "did you mean 'split-input-file'?"),
        (&["--tosa-to-arith=use-32-bits"], "did you mean 'use-32-bit'?"),
        (&["--tosa-to-arith=use-32-bit=maybe"], "must be true or false"),
        (&["--convert-to-emitc"], "lacks 'convert-to-emitc'"),
        (&["--pass-pipeline=builtin.module(tosa-to-arith"], "never closed"),
        (&["--as-mlir-22", "--pass-pipeline=builtin.module(func.func(tosa-to-mlprogram))"], "runs on the whole module"),
        (&["--as-mlir-22", "--tosa-to-linalg"], "func.func(tosa-to-linalg)"),
        (&["--as-mlir-22", "--pass-pipeline=tosa-to-arith"], "builtin.module"),
        (&["-o"], "needs a value"),
    ] {
        let refused = run(flags, MODULE)?;
        assert!(
            refused.code == Some(1) && refused.stdout.is_empty() && refused.stderr.contains(message),
            "{refused:?}"
        );
    }
    Ok(())
}

#[test]
fn text_as_people_save_it_reads_the_same() -> Outcome {
    let clean = run(&[], MODULE)?;
    assert_eq!(clean.code, Some(0));
    for variant in [
        MODULE.replace('\n', "\r\n"),
        format!("\u{feff}{MODULE}"),
        MODULE.replace(' ', "\u{a0}"),
        MODULE.replace("  ", "\t"),
        MODULE.trim_end().to_owned(),
    ] {
        assert_eq!(run(&[], variant)?, clean);
    }
    Ok(())
}

#[test]
fn cut_bytecode_is_refused_with_its_producer() -> Outcome {
    let refused = run(&[], b"ML\xefR\x0dMLIR22\0")?;
    assert!(refused.code == Some(1) && refused.stderr.contains("bytecode from 'MLIR22'"), "{refused:?}");
    Ok(())
}

#[test]
fn a_failed_run_leaves_the_output_file_alone() -> Outcome {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("output.mlir");
    let flags = ["-o", path.to_str().ok_or("the path is not text")?];
    assert_eq!(run(&flags, MODULE)?, Run { code: Some(0), stdout: String::new(), stderr: String::new() });
    let failed = run(&flags, MODULE.replace("%x :", "%y :"))?;
    assert!(
        failed.code == Some(1) && failed.stderr.starts_with("<stdin>:3:17: error: %y is not defined\n"),
        "{failed:?}"
    );
    assert_eq!(std::fs::read_to_string(&path)?, run(&[], MODULE)?.stdout);
    Ok(())
}

#[test]
fn reports_go_to_standard_error_and_leave_the_ir_alone() -> Outcome {
    let pipeline = "--pass-pipeline=builtin.module(func.func(tosa-to-linalg),tosa-to-arith)";
    let plain = run(&[pipeline], MODULE)?;
    for (flag, report) in [
        (
            "--mlir-print-ir-after-all",
            "// -----// IR Dump After TosaToLinalg (tosa-to-linalg) //----- //\nfunc.func @f",
        ),
        (
            "--mlir-print-ir-before=tosa-to-arith",
            "// -----// IR Dump Before TosaToArithPass (tosa-to-arith) //----- //\n#map",
        ),
        ("--dump-pass-pipeline", "Pass Manager with 2 passes:\nbuiltin.module(\n  func.func(\n    tosa-to-linalg{"),
        ("--mlir-timing", "   Seconds"),
    ] {
        let reported = run(&[pipeline, flag, "--mlir-disable-threading", "--verify-each=false"], MODULE)?;
        assert!(reported.stdout == plain.stdout && reported.stderr.starts_with(report), "{reported:?}");
    }
    Ok(())
}

#[test]
fn unknown_dialects_pass_through_unless_we_are_mlir_22() -> Outcome {
    let module = r#""my.op"() : () -> ()"#;
    assert!(run(&[], module)?.stderr.contains("warning: "));
    assert_eq!(run(&["--as-mlir-22"], module)?.code, Some(1));
    assert!(run(&["--as-mlir-22", "--allow-unregistered-dialect"], module)?.stdout.contains(module));
    Ok(())
}

#[test]
fn help_and_version_need_no_input() -> Outcome {
    assert!(run(&["--help"], "")?.stdout.contains("--tosa-to-linalg-named"));
    assert!(run(&["--version"], "")?.stdout.starts_with("stepdown-opt "));
    Ok(())
}

#[test]
fn a_report_is_run_with_its_own_command_and_keeps_its_lines() -> Outcome {
    let report =
        format!("It crashes:\n$ mlir-opt a.mlir -verify-roundtrip --tosa-to-linalg -o /tmp/never\n```\n{MODULE}```\n");
    let lowered = run(&["--from-report", "-"], &report)?;
    assert!(
        lowered.stdout.contains("math.exp") && lowered.stderr.contains("needs it: --verify-roundtrip"),
        "{lowered:?}"
    );
    let failed = run(&["--from-report=-"], report.replace("%x :", "%y :"))?;
    assert!(failed.stderr.contains("<stdin>:6:17: error: %y is not defined"), "{failed:?}");
    Ok(())
}

#[test]
fn a_file_from_windows_or_from_a_log_reads_the_same() -> Outcome {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{MODULE}").encode_utf16().flat_map(bytes).collect();
    let logged = |lead: &str| MODULE.lines().flat_map(|line| format!("{lead}{line}\r\n").into_bytes()).collect();
    let variants: [Vec<u8>; 5] = [
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        MODULE.chars().map(|c| c as u8).collect(),
        MODULE.replace("tosa.exp", "\x1b[1;35mtosa\x1b[0m.exp").replace("return ", "return\t").into(),
        logged("2026-03-01T09:30:00.1234567Z "),
    ];
    for flags in [&[][..], &["--from-report=-"]] {
        let clean = run(flags, MODULE)?;
        for variant in &variants {
            assert_eq!(run(flags, variant)?, clean);
        }
    }
    Ok(())
}

#[test]
fn a_byte_that_is_no_text_is_named_outside_comments() -> Outcome {
    for (text, message) in [
        (&b"module attributes {a.b = \"caf\xe9\"} {}"[..], "1:30: warning: this stands for a byte that is not UTF-8"),
        (b"module\xa0{}", "1:7: error: this stands for a byte that is not UTF-8"),
        (b"\x7fELF\x02\x01\x01\0", "is a binary file"),
        (b"mlir-opt --inline \x96cse\nmodule {}", "no pass or flag '\u{fffd}cse'"),
    ] {
        let told = run(&["--from-report=-"], text)?;
        assert!(told.stderr.contains(message), "{told:?}");
    }
    Ok(())
}

#[test]
fn a_typeset_dash_starts_a_flag() -> Outcome {
    assert_eq!(run(&["–tosa‑to‑linalg"], MODULE)?, run(&["--tosa-to-linalg"], MODULE)?);
    Ok(())
}

#[test]
fn a_repeated_list_option_appends() -> Outcome {
    let repeated =
        run(&["--tosa-attach-target=profiles=pro_int level=none profiles=pro_fp profiles= level=8k"], MODULE)?;
    assert!(repeated.stdout.contains("level = \"8k\", profiles = [pro_int, pro_fp]"), "{repeated:?}");
    let string = run(&["--inline=default-pipeline=canonicalize default-pipeline=", "--dump-pass-pipeline"], MODULE)?;
    assert!(string.stderr.contains("inline{") && !string.stderr.contains("canonicalize"), "{string:?}");
    Ok(())
}

#[test]
fn what_a_command_says_and_does_not_run_is_named() -> Outcome {
    let twice = run(&["-p", "builtin.module(inline)", "-p", "builtin.module(cse)"], MODULE)?;
    assert!(twice.code == Some(0) && twice.stderr.contains("does not run: builtin.module(inline)"), "{twice:?}");
    let report = format!("mlir-opt --cse | sed s/a/b/ | mlir-opt --inline\n{MODULE}gives\n{MODULE}");
    let told = run(&["--from-report=-"], report)?.stderr;
    assert!(told.contains("no other program: sed") && told.contains("not run: lines 9 to 12"), "{told}");
    Ok(())
}

#[test]
fn added_passes_run_after_those_of_a_report_and_a_link_keeps_them_all() -> Outcome {
    let report =
        format!("// RUN: mlir-opt %s -p 'builtin.module(func.func(tosa-to-linalg))' | mlir-opt --cse\n{MODULE}");
    let all = run(&["--tosa-to-linalg", "--cse", "--one-shot-bufferize", "--mlir-print-op-generic"], MODULE)?.stdout;
    assert!(all.contains("memref.alloc"));
    for added in ["--one-shot-bufferize", "--pass-pipeline=builtin.module(one-shot-bufferize)"] {
        let flags = ["--from-report=-", added, "--mlir-print-op-generic"];
        assert_eq!(run(&flags, &report)?.stdout, all);
        let link = run(&[&flags[..], &["--link=https://example.org/"]].concat(), &report)?.stdout;
        assert_eq!(run(&["--from-link=-"], link)?.stdout, all);
    }
    Ok(())
}

#[test]
fn only_a_pass_that_mlir_opt_has_is_handed_over_to_it() -> std::io::Result<()> {
    let said = |flag| Ok::<_, std::io::Error>(common::run(&["--cse", flag], "")?.stderr);
    assert!(said("--convert-scf-to-spirv")?.contains("| mlir-opt --convert-scf-to-spirv"));
    for (word, help) in [
        ("--banana", "help: take it out"),
        ("--gpu-kernel-outlinng", "MLIR's 'gpu-kernel-outlining'"),
        ("--print-ir-after-all", "'mlir-print-ir-after-all'"),
    ] {
        let said = said(word)?;
        assert!(said.contains(help) && !said.contains("| mlir-opt"), "{said}");
    }
    Ok(())
}
