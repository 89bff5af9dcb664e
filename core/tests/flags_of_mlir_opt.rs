//! Each general flag and each pass of the real `mlir-opt` works here, or is named for what it is.

mod common;

use common::{Needs, Outcome, output_of, run, run_tool};
use libtest_mimic::Arguments;
use regex::Regex;

const REFERENCE: &str = "mlir-opt-22";

const MODULE: &str = "func.func @unused(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tosa.abs %x : (tensor<4xf32>) -> tensor<4xf32>
  return %x : tensor<4xf32>
}
func.func @constant() -> tensor<4xi8> {
  %0 = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi8>
  return %0 : tensor<4xi8>
}";

fn main() {
    let needs = Needs::of(&[REFERENCE]);
    let trials = vec![
        needs.trial("no_general_flag_is_taken_for_a_pass", no_general_flag_is_taken_for_a_pass),
        needs.trial("the_list_of_its_passes_is_whole", the_list_of_its_passes_is_whole),
        needs.trial("dumps_constants_and_nests_are_as_there", dumps_constants_and_nests_are_as_there),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn no_general_flag_is_taken_for_a_pass() -> Outcome {
    let help = output_of(REFERENCE, &["--help-hidden"], "")?;
    let general = Regex::new(r"(?m)^  (--(?:mlir|emit-bytecode|log-|remarks?-f|no-implicit|output-split)[a-z-]*)(=?)")?;
    assert!(general.captures_iter(&help).count() > 40);
    for found in general.captures_iter(&help) {
        let value = if found[1].starts_with("--mlir-print-ir-") { "cse" } else { "1" };
        let flag = if found[2].is_empty() { found[1].to_owned() } else { format!("{}={value}", &found[1]) };
        let ours = run(&[&flag, "--cse"], MODULE)?;
        let is_named = ours.stderr.contains(&format!("{} is a flag of mlir-opt that Stepdown lacks", &found[1]));
        assert!(ours.code == Some(0) || is_named, "{flag}: {}", ours.stderr);
    }
    Ok(())
}

fn the_list_of_its_passes_is_whole() -> Outcome {
    let help = output_of(REFERENCE, &["--help"], "")?;
    let listed = include_str!("../src/pipeline/passes_of_mlir_22.txt");
    let passes: Vec<_> =
        Regex::new(r"(?m)^      --([\w-]+)")?.captures_iter(&help).map(|it| it[1].to_owned()).collect();
    let missing: Vec<_> = passes.iter().filter(|pass| !listed.lines().any(|line| line == *pass)).collect();
    assert!(passes.len() > 400 && missing.is_empty(), "{missing:?}");
    Ok(())
}

fn dumps_constants_and_nests_are_as_there() -> Outcome {
    for flags in [
        "--mlir-print-ir-after-all --mlir-print-ir-after-change -p builtin.module(func.func(cse),cse)",
        "--mlir-print-ir-after-all --mlir-print-ir-after-change --mlir-print-ir-module-scope -p any(func.func(cse))",
        "--mlir-print-ir-before-all --mlir-print-ir-module-scope --cse",
        "--mlir-print-elementsattrs-with-hex-if-larger=3",
        "--mlir-print-elementsattrs-with-hex-if-larger -1 --mlir-print-assume-verified",
        "-p builtin.module(llvm.func(cse,canonicalize),gpu.module(gpu.func(cse)),func.func(canonicalize))",
    ] {
        let flags: Vec<_> = flags.split(' ').chain(["--mlir-disable-threading"]).collect();
        assert_eq!(run(&flags, MODULE)?, run_tool(REFERENCE, &flags, MODULE)?, "{flags:?}");
    }
    Ok(())
}
