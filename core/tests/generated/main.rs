//! Properties of every pipeline, on generated programs. `STEPDOWN_SEEDS=0..5000` runs other seeds, or more.

mod program;

use std::io::Write;
use std::process::{Command, Output, Stdio};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const OURS: &str = env!("CARGO_BIN_EXE_stepdown-opt");
const REFERENCE: &str = "mlir-opt-22";

const LOWERING: &str = "func.func(tosa-to-scf,tosa-optional-decompositions,tosa-to-linalg-named,tosa-to-linalg,\
    tosa-to-arith{include-apply-rescale=true},tosa-to-tensor)";

fn pipelines() -> [String; 3] {
    let on_tosa = "canonicalize,func.func(tosa-infer-shapes,tosa-layerwise-constant-fold,tosa-reduce-transposes),cse";
    [
        format!("{LOWERING},canonicalize,cse"),
        format!("{on_tosa},{LOWERING}"),
        format!("{LOWERING},linalg-generalize-named-ops,func.func(linalg-detensorize{{aggressive-mode}}),canonicalize"),
    ]
    .map(|passes| format!("--pass-pipeline=builtin.module({passes})"))
}

fn seeds() -> Outcome<std::ops::Range<u64>> {
    let range = std::env::var("STEPDOWN_SEEDS").unwrap_or("0..40".to_owned());
    let (start, end) = range.split_once("..").ok_or("STEPDOWN_SEEDS must be START..END")?;
    Ok(start.parse()?..end.parse()?)
}

fn run(program: &str, flags: &[&str], input: &str) -> Outcome<Output> {
    let mut child = Command::new(program)
        .args(flags)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    child.stdin.take().ok_or("no standard input")?.write_all(input.as_bytes())?;
    Ok(child.wait_with_output()?)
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

#[test]
fn every_pipeline_prints_what_mlir_opt_prints() -> Outcome {
    if Command::new(REFERENCE).arg("--version").output().is_err() {
        return Ok(());
    }
    holds(|_, program, pipeline| {
        let (theirs, ours) = (run(REFERENCE, &[pipeline], program)?, run(OURS, &[pipeline, "--as-mlir-22"], program)?);
        let [expected, actual, errors] =
            [&theirs.stdout, &ours.stdout, &ours.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        // Where 22 fails on a valid program, there is no text to hold ours against.
        let agrees = ours.status.success() && (!theirs.status.success() || expected == actual);
        Ok((!agrees).then(|| {
            format!("{errors}{:?}", expected.lines().zip(actual.lines()).find(|(theirs, ours)| theirs != ours))
        }))
    })
}
