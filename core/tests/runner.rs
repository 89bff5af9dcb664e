//! What `--run` prints is what MLIR's own runner prints for the same program.

mod common;

use common::{Needs, Outcome, output_of};
use libtest_mimic::Arguments;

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

fn without_addresses(printed: &str) -> String {
    printed.split(' ').filter(|word| !word.starts_with("0x")).collect::<Vec<_>>().join(" ")
}

fn main() {
    let needs = Needs::of(&[RUNNER, "mlir-opt-22"]);
    let trial = needs.trial("programs_print_what_the_runner_prints", programs_print_what_the_runner_prints);
    libtest_mimic::run(&Arguments::from_args(), vec![trial]).exit()
}

fn programs_print_what_the_runner_prints() -> Outcome {
    let files: [(&str, &[&str]); 3] = [
        (include_str!("../../tests/files/run/printing.mlir"), &[]),
        (include_str!("../../tests/files/run/programs.mlir"), &[]),
        (include_str!("../../tests/files/run/lowered.mlir"), &[LOWER]),
    ];
    for (file, passes) in files {
        for program in file.split("// -----") {
            let lowered = output_of(OURS, passes, program)?;
            let theirs = output_of(RUNNER, &RUNNER_FLAGS, &output_of("mlir-opt-22", &TO_LLVM, &lowered)?)?;
            assert_eq!(
                without_addresses(&output_of(OURS, &["--run"], &lowered)?),
                without_addresses(&theirs),
                "{program}"
            );
        }
    }
    Ok(())
}
