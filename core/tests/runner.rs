//! What `--run` prints is what MLIR's own runner prints for the same program, where that is installed.

use std::error::Error;
use std::io::Write;
use std::process::{Command, Stdio};

const OURS: &str = env!("CARGO_BIN_EXE_stepdown-opt");
const RUNNER: &str = "mlir-runner-22";
const RUNNER_FLAGS: [&str; 3] = [
    "--entry-point-result=void",
    "--shared-libs=/usr/lib/llvm-22/lib/libmlir_runner_utils.so",
    "--shared-libs=/usr/lib/llvm-22/lib/libmlir_c_runner_utils.so",
];
const LOWER: &str =
    "--pass-pipeline=builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith,tosa-to-tensor))";
const TO_LLVM: [&str; 12] = [
    "--tosa-to-arith=include-apply-rescale=true",
    "--one-shot-bufferize=bufferize-function-boundaries",
    "--convert-linalg-to-loops",
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--arith-expand",
    "--convert-math-to-llvm",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
];

fn run(program: &str, flags: &[&str], input: &str) -> Result<String, Box<dyn Error>> {
    let mut child = Command::new(program).args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().ok_or("no standard input")?.write_all(input.as_bytes())?;
    let output = child.wait_with_output()?;
    assert!(output.status.success(), "{program} fails on\n{input}");
    Ok(String::from_utf8(output.stdout)?)
}

fn without_addresses(printed: &str) -> String {
    printed.split(' ').filter(|word| !word.starts_with("0x")).collect::<Vec<_>>().join(" ")
}

#[test]
fn programs_print_what_the_runner_prints() -> Result<(), Box<dyn Error>> {
    if Command::new(RUNNER).arg("--version").output().is_err() {
        eprintln!("skipped: {RUNNER} is not installed");
        return Ok(());
    }
    let files: [(&str, &[&str]); 3] = [
        (include_str!("../../tests/files/run/printing.mlir"), &[]),
        (include_str!("../../tests/files/run/programs.mlir"), &[]),
        (include_str!("../../tests/files/run/lowered.mlir"), &[LOWER]),
    ];
    for (file, passes) in files {
        for program in file.split("// -----") {
            let lowered = run(OURS, passes, program)?;
            let theirs = run(RUNNER, &RUNNER_FLAGS, &run("mlir-opt-22", &TO_LLVM, &lowered)?)?;
            assert_eq!(without_addresses(&run(OURS, &["--run"], &lowered)?), without_addresses(&theirs), "{program}");
        }
    }
    Ok(())
}
