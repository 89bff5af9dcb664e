//! Exported commands and tests, run by the real `mlir-opt`, lit and FileCheck.

mod common;

use common::exports::{AWKWARD, EXP, OLDER, export};
use common::{Needs, Outcome, finished, run_tool};
use libtest_mimic::Arguments;
use stepdown_core::engine::export::Export;

const LLVM: &str = "/usr/lib/llvm-22";

fn main() {
    let tools = ["mlir-opt", "lit", "FileCheck", "not"].map(|tool| format!("{LLVM}/bin/{tool}"));
    let needs = Needs::of(&tools.each_ref().map(String::as_str));
    let trials = vec![
        needs.trial("the_command_prints_the_last_stage_on_mlir_opt", the_command_prints_the_last_stage_on_mlir_opt),
        needs.trial(
            "the_lit_test_passes_under_lit_and_fails_once_it_is_wrong",
            the_lit_test_passes_under_lit_and_fails_once_it_is_wrong,
        ),
        needs.trial(
            "a_command_with_a_pass_that_we_lack_runs_on_mlir_opt",
            a_command_with_a_pass_that_we_lack_runs_on_mlir_opt,
        ),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn succeeding() -> Vec<(String, &'static str)> {
    vec![
        (
            EXP.into(),
            "tosa-to-linalg,linalg-detensorize{aggressive-mode},canonicalize{max-iterations=3 top-down=false}",
        ),
        (EXP.into(), "--tosa-to-linalg-pipeline --check --seed=3 --mlir-print-op-generic"),
        (format!("\u{feff}{}", EXP.replace('\n', "\r\n").replace("  ", "\u{a0}\t")), "--tosa-to-linalg"),
        (AWKWARD.into(), ""),
        ("func.func private @f(!my.type)".into(), "cse"),
        (OLDER.into(), "tosa-to-tensor"),
        (format!("{EXP}// -----\n{OLDER}"), "--split-input-file --tosa-to-linalg"),
    ]
}

fn with_llvm(command: &str) -> std::io::Result<common::Run> {
    run_tool("sh", &["-s"], format!("PATH={LLVM}/bin:$PATH\n{command}"))
}

fn the_command_prints_the_last_stage_on_mlir_opt() -> Outcome {
    for (source, pipeline) in succeeding() {
        let command = export(&source, pipeline, Export::Command)?;
        let (engine, real) = (finished(&source, pipeline), with_llvm(&command)?);
        let ours = engine.text(engine.report().stages.len() - 1).ok_or("no result")?;
        assert!(real.stdout.split_whitespace().eq(ours.split_whitespace()), "{command}{real:?}");
    }
    Ok(())
}

fn the_lit_test_passes_under_lit_and_fails_once_it_is_wrong() -> Outcome {
    let folder = tempfile::tempdir()?;
    let config = "import lit.formats\nconfig.test_format = lit.formats.ShTest()\nconfig.suffixes = ['.mlir']\n";
    std::fs::write(folder.path().join("lit.cfg"), config)?;
    let failing = [(EXP.replace("exp %x", "exp %y"), "cse"), (OLDER.replace("i64: 6", "i64: 7"), "cse")];
    for (index, (source, pipeline)) in succeeding().into_iter().chain(failing).enumerate() {
        std::fs::write(folder.path().join(format!("{index}.mlir")), export(&source, pipeline, Export::LitTest)?)?;
    }
    let command = format!("lit -v -j2 '{}'", folder.path().display());
    let passed = with_llvm(&command)?;
    assert_eq!(passed.code, Some(0), "{}{}", passed.stdout, passed.stderr);

    let wrong = export(EXP, "tosa-to-linalg", Export::LitTest)?.replace("math.exp", "math.log");
    std::fs::write(folder.path().join("wrong.mlir"), wrong)?;
    assert_eq!(with_llvm(&format!("{command} --filter wrong"))?.code, Some(1));
    Ok(())
}

fn a_command_with_a_pass_that_we_lack_runs_on_mlir_opt() -> Outcome {
    let (alone, joined) = ("func.func(tosa-to-linalg)", "func.func(tosa-to-linalg,affine-super-vectorize)");
    for (pipeline, nest) in [
        (
            "--tosa-to-linalg --one-shot-bufferize --linalg-fold-unit-extent-dims --affine-super-vectorize=virtual-vector-size=2 --cse",
            alone,
        ),
        ("tosa-to-linalg,affine-super-vectorize,tosa-to-linalg-pipeline,tosa-to-tensor", alone),
        ("builtin.module(func.func(affine-super-vectorize,tosa-to-mlprogram),tosa-to-linalg)", alone),
        (
            "-p 'builtin.module(func.func(tosa-to-linalg))' | mlir-opt --affine-super-vectorize --mlir-print-value-users",
            joined,
        ),
    ] {
        let command = export(EXP, pipeline, Export::Command)?;
        assert!(command.contains("affine-super-vectorize") && command.contains(nest), "{command}");
        let real = with_llvm(&command)?;
        assert!(real.stderr.is_empty() && real.stdout.contains("math.exp"), "{command}{real:?}");
    }
    Ok(())
}
