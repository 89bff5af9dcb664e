//! A program of LLVM 19 prints the same after our upgrade and lowering as after LLVM 19's own lowering.

use libtest_mimic::{Arguments, Failed, Trial};
use std::io::Write;
use std::process::{Command, Stdio};

const PROGRAMS: [(&str, &str); 3] = [
    ("rescale", include_str!("../../tests/programs/llvm-19/rescale.mlir")),
    ("quantized-convolution", include_str!("../../tests/programs/llvm-19/quantized-convolution.mlir")),
    ("unsigned", include_str!("../../tests/programs/llvm-19/unsigned.mlir")),
];
const LOWER: &str = "builtin.module(func.func(\
    tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale=true},tosa-to-tensor))";
const TO_LLVM: &[&str] = &[
    "--canonicalize",
    "--one-shot-bufferize=bufferize-function-boundaries",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
];
const LIBRARIES: [&str; 2] =
    ["/usr/lib/llvm-22/lib/libmlir_runner_utils.so", "/usr/lib/llvm-22/lib/libmlir_c_runner_utils.so"];

fn main() {
    let is_installed = |tool: &&str| Command::new(tool).arg("--version").output().is_ok();
    let can_run = ["mlir-opt-19", "mlir-opt-22", "mlir-runner-22"].iter().all(is_installed)
        && LIBRARIES.iter().all(|library| std::path::Path::new(library).exists());
    let trials = PROGRAMS.map(|(name, text)| Trial::test(name, move || compare(text)).with_ignored_flag(!can_run));
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit()
}

fn run(tool: &str, flags: &[&str], input: &str) -> Result<String, Failed> {
    let mut child = Command::new(tool).args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().ok_or("no standard input")?.write_all(input.as_bytes())?;
    let output = child.wait_with_output()?;
    if output.status.success() { Ok(String::from_utf8(output.stdout)?) } else { Err(format!("{tool} failed").into()) }
}

/// The lines of elements that a lowered program prints, without the headings that have addresses in them.
fn printed(lowered: &str) -> Result<Vec<String>, Failed> {
    // Once lowered, the ops say how bits are read, and unsigned types are left only in casts that cannot be bufferized.
    let lowered = &lowered.replace("ui8", "i8");
    let flags = ["--entry-point-result=void", &format!("--shared-libs={}", LIBRARIES.join(","))];
    let output = run("mlir-runner-22", &flags, &run("mlir-opt-22", TO_LLVM, lowered)?)?;
    Ok(output.lines().filter(|line| !line.starts_with("Unranked")).map(str::to_owned).collect())
}

fn compare(program: &str) -> Result<(), Failed> {
    let theirs = run("mlir-opt-19", &[&format!("--pass-pipeline={LOWER}")], program)?;
    let outcome = stepdown_core::run(program, LOWER, &stepdown_core::Options::default());
    let ours = outcome.output().ok_or_else(|| format!("{:#?}", outcome.diagnostics))?;
    let expected = printed(&theirs)?;
    assert!(!expected.is_empty());
    assert_eq!(printed(ours)?, expected);
    Ok(())
}
