//! A program of LLVM 19 prints the same after our upgrade and lowering as after LLVM 19's own lowering.

mod common;

use common::{Needs, output_of};
use libtest_mimic::{Arguments, Failed};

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
    let needs = Needs::of(&[&["mlir-opt-19", "mlir-opt-22", "mlir-runner-22"][..], &LIBRARIES].concat());
    let trials = PROGRAMS.map(|(name, text)| needs.trial(name, move || compare(text)));
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit()
}

/// The lines of elements that a lowered program prints, without the headings that have addresses in them.
fn printed(lowered: &str) -> Result<Vec<String>, Failed> {
    // Once lowered, the ops say how bits are read, and unsigned types are left only in casts that cannot be bufferized.
    let lowered = &lowered.replace("ui8", "i8");
    let flags = ["--entry-point-result=void", &format!("--shared-libs={}", LIBRARIES.join(","))];
    let output = output_of("mlir-runner-22", &flags, &output_of("mlir-opt-22", TO_LLVM, lowered)?)?;
    Ok(output.lines().filter(|line| !line.starts_with("Unranked")).map(str::to_owned).collect())
}

fn compare(program: &str) -> Result<(), Failed> {
    let theirs = output_of("mlir-opt-19", &[&format!("--pass-pipeline={LOWER}")], program)?;
    let outcome = stepdown_core::run(program, LOWER, &stepdown_core::Options::default());
    let ours = outcome.output().ok_or_else(|| format!("{:#?}", outcome.diagnostics))?;
    let expected = printed(&theirs)?;
    assert!(!expected.is_empty());
    assert_eq!(printed(ours)?, expected);
    Ok(())
}
