//! Holds the passes that rest on the dependence analysis to Check and to `mlir-opt`, on generated nests and on lowered
//! TOSA. `STEPDOWN_SEEDS=0..5000` runs other seeds, or more.

mod common;
#[path = "../fixtures/program.rs"]
mod program;

use common::{Needs, Outcome, nests, run, run_tool, seeds};
use libtest_mimic::{Arguments, Trial};

const REFERENCE: &str = "mlir-opt-22";

const PIPELINES: [&str; 4] = [
    "affine-parallelize",
    "affine-loop-tile{tile-size=2}",
    "affine-loop-tile{tile-sizes=3,1,2 separate}",
    "affine-loop-tile{tile-size=3},affine-parallelize",
];

fn flag(passes: &str) -> String {
    format!("--pass-pipeline=builtin.module(func.func({passes}))")
}

fn main() {
    let trials = vec![
        Needs::of(&[REFERENCE]).trial("nests_become_what_mlir_opt_makes_of_them", as_in_mlir_opt),
        Needs::of(&[REFERENCE]).trial("a_loop_that_mlir_leaves_gets_a_remark", a_loop_that_mlir_leaves_gets_a_remark),
        Trial::test("nests_keep_their_result", || Ok(nests_keep_their_result()?)),
        Trial::test("lowered_tosa_keeps_its_result", || Ok(lowered_tosa_keeps_its_result()?)),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

/// Tries each nest with each pipeline, and lists every failure before it gives up.
fn holds(mut property: impl FnMut(&str, &str) -> std::io::Result<Option<String>>) -> Outcome {
    let mut failures = 0;
    for seed in seeds()? {
        let nest = nests::generate(seed);
        for passes in PIPELINES {
            if let Some(failure) = property(&nest, &flag(passes))? {
                eprintln!("== seed {seed}: {passes}\n{nest}{failure}");
                failures += 1;
            }
        }
    }
    assert_eq!(failures, 0);
    Ok(())
}

fn as_in_mlir_opt() -> Outcome {
    let mut more_parallel = 0;
    holds(|nest, pipeline| {
        let flags = [pipeline, "--mlir-print-local-scope", "--as-mlir-22"];
        let (theirs, ours) = (run_tool(REFERENCE, &flags[..2], nest)?, run(&flags, nest)?);
        let [their_lines, our_lines] = [&theirs, &ours].map(|run| run.stdout.lines());
        let is_as_long = theirs.code == Some(0) && their_lines.clone().count() == our_lines.clone().count();
        let mut differences = their_lines.zip(our_lines).filter(|(theirs, ours)| theirs != ours);
        // MLIR 22 suspects a dependence where two subscripts are equal only at fractions: see docs/loops.md.
        let other =
            differences.find(|(theirs, ours)| !theirs.contains("affine.for") || !ours.contains("affine.parallel"));
        more_parallel += usize::from(theirs.stdout != ours.stdout);
        Ok((other.is_some() || !is_as_long).then(|| format!("{}{}{other:?}", theirs.stderr, ours.stderr)))
    })?;
    assert!(more_parallel * 20 <= seeds()?.count() * PIPELINES.len(), "{more_parallel} outputs are not MLIR's");
    Ok(())
}

fn a_loop_that_mlir_leaves_gets_a_remark() -> Outcome {
    for (read, written, passes, differs) in [
        ("0, %i * 8 + %j", "0, %i * 8 + %j", "affine-loop-tile{tile-size=3},affine-parallelize", true),
        ("0, %i * 8 + %j", "0, %i * 8 + %j", "affine-parallelize", false),
        ("%i, %j * 2", "%i, %j * 2 + 1", "affine-parallelize", false),
        ("%i, %j", "%i, %j", "affine-loop-tile{tile-size=3},affine-parallelize", false),
    ] {
        let nest = format!(
            "func.func @f(%a: memref<8x64xf32>) {{
              affine.for %i = 0 to 5 {{
                affine.for %j = 0 to 8 {{
                  %x = affine.load %a[{read}] : memref<8x64xf32>
                  affine.store %x, %a[{written}] : memref<8x64xf32>
                }}
              }}
              return
            }}"
        );
        let (theirs, ours) = (run_tool(REFERENCE, &[&flag(passes)], &nest)?, run(&[&flag(passes)], &nest)?);
        let found = [theirs.stdout != ours.stdout, ours.stderr.contains("may differ from MLIR 22")];
        assert_eq!(found, [differs; 2], "{passes}\n{nest}\n{}", ours.stderr);
    }
    Ok(())
}

fn nests_keep_their_result() -> Outcome {
    let mut caught = 0;
    holds(|nest, pipeline| {
        let checked = run(&[pipeline, "--check"], nest)?;
        if checked.stderr.contains("differs from MLIR 22") {
            caught += usize::from(run(&[pipeline, "--check", "--as-mlir-22"], nest)?.code == Some(1));
        }
        Ok((checked.code != Some(0)).then_some(checked.stderr))
    })?;
    assert!(caught > 0, "no nest shows that Check would catch a dependence that a pass overlooks");
    Ok(())
}

fn lowered_tosa_keeps_its_result() -> Outcome {
    let last = "convert-linalg-to-affine-loops,func.func(affine-loop-tile{tile-size=2},affine-parallelize)";
    let pipeline = format!("--pass-pipeline={}", common::TO_LOOPS.replace("convert-linalg-to-loops", last));
    for seed in seeds()? {
        let checked = run(&[&pipeline, "--check", &format!("--seed={seed}")], program::generate(seed))?;
        // A program that overflows on these inputs has no result to keep.
        let is_undefined = checked.stderr.contains("stage 0, input: cannot run");
        assert!(checked.code == Some(0) || is_undefined, "seed {seed}: {}", checked.stderr);
    }
    Ok(())
}
