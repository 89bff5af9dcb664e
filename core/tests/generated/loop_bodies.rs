//! Unrolling, hoisting and scalar replacement on generated affine loops.

#[path = "../../fixtures/loop_bodies.rs"]
mod programs;

use crate::common::{run, run_tool};
use crate::{Outcome, REFERENCE, seeds};

const UNROLLINGS: [&str; 6] = [
    "unroll-factor=2",
    "unroll-factor=3 unroll-num-reps=2",
    "unroll-factor=-1 unroll-num-reps=2",
    "unroll-factor=-1 unroll-full-threshold=3",
    "unroll-factor=2 cleanup-unroll",
    "unroll-up-to-factor",
];

/// Tries each program with each pass alone, and lists every failure before it gives up.
fn holds(property: impl Fn(&str, &str) -> Outcome<Option<String>>) -> Outcome {
    let mut failures = 0;
    for (seed, options) in seeds()?.zip(UNROLLINGS.iter().cycle()) {
        let program = programs::generate(seed);
        for pass in [&format!("affine-loop-unroll{{{options}}}"), "affine-loop-invariant-code-motion", "affine-scalrep"]
        {
            if let Some(failure) = property(&program, &format!("--pass-pipeline=builtin.module(func.func({pass}))"))? {
                eprintln!("== seed {seed}: {pass}\n{program}{failure}");
                failures += 1;
            }
        }
    }
    assert_eq!(failures, 0);
    Ok(())
}

pub fn keep_the_result() -> Outcome {
    holds(|program, pipeline| {
        let checked = run(&["--check", pipeline], program)?;
        Ok((checked.code != Some(0)).then_some(checked.stderr))
    })
}

pub fn print_what_mlir_opt_prints() -> Outcome {
    holds(|program, pipeline| {
        let (ours, theirs) = (run(&["--as-mlir-22", pipeline], program)?, run_tool(REFERENCE, &[pipeline], program)?);
        // Where MLIR 22 crashes, any right result will do.
        let differs = ours.code != Some(0) || (theirs.code == Some(0) && ours.stdout != theirs.stdout);
        Ok(differs.then(|| format!("-- ours\n{}{}-- theirs\n{}", ours.stderr, ours.stdout, theirs.stdout)))
    })
}

/// Check holds a loop against its heir, and an unrolled loop leaves its last turns to other ops.
pub fn pass_check_with_a_cleanup() -> Outcome {
    let program = "func.func @main(%t: tensor<4xf32>, %a: memref<5xf32>, %x: f32) -> tensor<4xf32> {
        %r = affine.for %i = 0 to 5 iter_args(%old = %t) -> tensor<4xf32> {
          %new = arith.addf %old, %old : tensor<4xf32>
          affine.store %x, %a[%i] : memref<5xf32>
          affine.yield %new : tensor<4xf32>
        }
        return %r : tensor<4xf32>
      }";
    for factor in 2..=5 {
        let pipeline =
            format!("--pass-pipeline=builtin.module(func.func(affine-loop-unroll{{unroll-factor={factor}}}))");
        let checked = run(&["--check", &pipeline], program)?;
        assert_eq!(checked.code, Some(0), "{}", checked.stderr);
    }
    Ok(())
}
