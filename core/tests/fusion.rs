//! Holds `affine-loop-fusion` to Check and to `mlir-opt`, on generated nests and on lowered TOSA.
//! `STEPDOWN_SEEDS=0..5000` runs other seeds, or more.

mod common;
#[path = "../fixtures/program.rs"]
mod program;

use common::{Needs, Outcome, chains, nests, run, run_tool, seeds};
use libtest_mimic::{Arguments, Trial};

const REFERENCE: &str = "mlir-opt-22";
const FUSION: &str = "--affine-loop-fusion";

fn main() {
    let trials = vec![
        Needs::of(&[REFERENCE]).trial("lowered_tosa_is_fused_as_by_mlir_opt", lowered_tosa_is_fused_as_by_mlir_opt),
        Trial::test("nests_keep_their_result", || Ok(nests_keep_their_result()?)),
        Trial::test("lowered_tosa_keeps_its_result", || Ok(lowered_tosa_keeps_its_result()?)),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn to_affine(then: &str) -> String {
    let last = format!("convert-linalg-to-affine-loops{then}");
    let unfused = common::TO_LOOPS.replace("linalg-fuse-elementwise-ops,", "");
    format!("--pass-pipeline={}", unfused.replace("convert-linalg-to-loops", &last))
}

fn nests_keep_their_result() -> Outcome {
    let (mut fused, mut caught) = (0, 0);
    for (seed, text) in seeds()?.flat_map(|seed| [(seed, chains::generate(seed)), (seed, nests::generate(seed))]) {
        for flag in [FUSION, "--affine-loop-fusion=maximal", "--affine-loop-fusion=compute-tolerance=3"] {
            let checked = run(&[flag, "--check"], &text)?;
            assert_eq!(checked.code, Some(0), "seed {seed}, {flag}:\n{text}{}", checked.stderr);
            fused += usize::from(checked.stdout.matches("affine.for").count() < text.matches("affine.for").count());
            if checked.stderr.contains("differs from MLIR 22") {
                caught += usize::from(run(&[flag, "--check", "--as-mlir-22"], &text)?.code == Some(1));
            }
        }
    }
    assert!(fused > 0 && caught > 0, "{fused} were fused, and Check caught {caught} of MLIR's faults");
    Ok(())
}

fn lowered_tosa_keeps_its_result() -> Outcome {
    for seed in seeds()? {
        let flags = [&to_affine(",affine-loop-fusion"), "--check", &format!("--seed={seed}")];
        let checked = run(&flags, program::generate(seed))?;
        // A program that overflows on these inputs has no result to keep.
        let is_undefined = checked.stderr.contains("stage 0, input: cannot run");
        assert!(checked.code == Some(0) || is_undefined, "seed {seed}: {}", checked.stderr);
    }
    Ok(())
}

fn lowered_tosa_is_fused_as_by_mlir_opt() -> Outcome {
    for seed in seeds()? {
        let lowered = run(&[&to_affine("")], program::generate(seed))?;
        assert_eq!(lowered.code, Some(0), "seed {seed}: {}", lowered.stderr);
        let theirs = run_tool(REFERENCE, &[FUSION], &lowered.stdout)?;
        let ours = run(&[FUSION, "--as-mlir-22"], &lowered.stdout)?;
        let difference = theirs.stdout.lines().zip(ours.stdout.lines()).find(|(theirs, ours)| theirs != ours);
        assert!(theirs.stdout == ours.stdout, "seed {seed}: {difference:?}\n{}{}", theirs.stderr, ours.stderr);
    }
    Ok(())
}
