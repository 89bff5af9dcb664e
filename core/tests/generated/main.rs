//! Properties of every pipeline, on generated programs. `STEPDOWN_SEEDS=0..5000` runs other seeds, or more.

#[path = "../common/mod.rs"]
mod common;
mod loop_bodies;
#[path = "../../fixtures/program.rs"]
mod program;

use common::{Needs, run, run_tool, seeds};
use libtest_mimic::{Arguments, Trial};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const REFERENCE: &str = "mlir-opt-22";

const LOWERING: &str = "func.func(tosa-to-scf,tosa-optional-decompositions,tosa-to-linalg-named,tosa-to-linalg,\
    tosa-to-arith{include-apply-rescale=true},tosa-to-tensor)";

const TO_LOOPS: &str = "convert-elementwise-to-linalg,\
    one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},convert-linalg-to-loops";

fn pipelines() -> [String; 5] {
    let on_tosa = "canonicalize,func.func(tosa-infer-shapes,tosa-layerwise-constant-fold,tosa-reduce-transposes),cse";
    [
        format!("{LOWERING},canonicalize,cse"),
        format!("{on_tosa},{LOWERING}"),
        format!("{LOWERING},linalg-generalize-named-ops,func.func(linalg-detensorize{{aggressive-mode}}),canonicalize"),
        format!("{LOWERING},canonicalize,cse,linalg-fuse-elementwise-ops,{TO_LOOPS},canonicalize,cse"),
        format!("{LOWERING},{TO_LOOPS},convert-scf-to-cf,canonicalize"),
    ]
    .map(|passes| format!("--pass-pipeline=builtin.module({passes})"))
}

/// Tries each program with each pipeline, and lists every failure before it gives up.
fn holds(property: impl Fn(u64, &str, &str) -> Outcome<Option<String>>) -> Outcome {
    let mut failures = 0;
    for seed in seeds()? {
        let program = program::generate(seed);
        for pipeline in pipelines() {
            if let Some(failure) = property(seed, &program, &pipeline)? {
                eprintln!("== seed {seed}: {pipeline}\n{program}{failure}");
                failures += 1;
            }
        }
    }
    assert_eq!(failures, 0);
    Ok(())
}

fn main() {
    let trials = vec![
        Needs::of(&[REFERENCE]).trial("every_pipeline_prints_what_mlir_opt_prints", prints_what_mlir_opt_prints),
        Trial::test("every_pipeline_keeps_the_result", || Ok(keeps_the_result()?)),
        Needs::of(&[REFERENCE])
            .trial("loop_bodies_print_what_mlir_opt_prints", loop_bodies::print_what_mlir_opt_prints),
        Trial::test("loop_bodies_keep_the_result", || Ok(loop_bodies::keep_the_result()?)),
        Trial::test("loop_bodies_pass_check_with_a_cleanup", || Ok(loop_bodies::pass_check_with_a_cleanup()?)),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn prints_what_mlir_opt_prints() -> Outcome {
    holds(|_, program, pipeline| {
        let (theirs, ours) = (run_tool(REFERENCE, &[pipeline], program)?, run(&[pipeline, "--as-mlir-22"], program)?);
        // Where 22 fails on a valid program, there is no text to hold ours against.
        let agrees = ours.code == Some(0) && (theirs.code != Some(0) || theirs.stdout == ours.stdout);
        let difference = theirs.stdout.lines().zip(ours.stdout.lines()).find(|(theirs, ours)| theirs != ours);
        Ok((!agrees).then(|| format!("{}{difference:?}", ours.stderr)))
    })
}

fn keeps_the_result() -> Outcome {
    holds(|seed, program, pipeline| {
        let inputs = if seed % 2 == 0 { "--inputs=random" } else { "--inputs=edge" };
        let checked = run(&[pipeline, "--check", inputs, &format!("--seed={seed}")], program)?;
        // A program that overflows on these inputs, or casts NaN to an integer, has no result to keep.
        let is_undefined = checked.stderr.contains("stage 0, input: cannot run")
            && ["overflows", "allows only values", "casts NaN"].iter().any(|cause| checked.stderr.contains(cause));
        Ok((checked.code != Some(0) && !is_undefined).then(|| format!("{inputs}\n{}", checked.stderr)))
    })
}
