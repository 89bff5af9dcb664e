//! File tests: each `.mlir` under tests/files is run as its `// RUN:` lines say, and held against the `.out` beside it.
//!
//! `UPDATE_EXPECT=1 cargo test --test files` rewrites the `.out` files. Where `mlir-opt-22` is installed, each part of
//! each file must also give the same IR there as under `--as-mlir-22`, or an error on the same line. A part in which
//! 22 crashes or builds invalid IR says so in a `// MLIR 22:` line, and is left out of that comparison.

mod common;

use common::{Needs, Run, run_tool};
use libtest_mimic::{Arguments, Failed, Trial};
use std::path::{Path, PathBuf};

const OURS: &str = env!("CARGO_BIN_EXE_stepdown-opt");
const REFERENCE: &str = "mlir-opt-22";
/// A command with one of these flags has no counterpart in the reference.
const ONLY_OURS: [&str; 2] = ["--run", "--mlir-to-llvmir"];
const SPLIT: &str = "// -----";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/files");
    let reference = Needs::of(&[REFERENCE]);
    let mut trials = Vec::new();
    for path in files_under(&root)? {
        let name = path.strip_prefix(&root)?.with_extension("").display().to_string();
        let same_path = path.clone();
        trials.push(Trial::test(&name, move || matches_expected(&same_path)));
        trials.push(reference.trial(name + " (as mlir-opt)", move || matches_reference(&path)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn files_under(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(files_under(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "mlir") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// The flags of each `// RUN: stepdown-opt ...` line.
fn commands(text: &str) -> Result<Vec<Vec<String>>, Failed> {
    let commands: Option<Vec<_>> =
        text.lines().filter_map(|line| line.strip_prefix("// RUN: stepdown-opt")).map(shlex::split).collect();
    commands
        .filter(|commands| !commands.is_empty())
        .ok_or_else(|| "the file needs a '// RUN: stepdown-opt' line".into())
}

/// Standard output and standard error.
fn run(program: &str, flags: &[String], input: &str) -> Result<(String, String), Failed> {
    let Run { code, stdout, stderr } = run_tool(program, flags, input)?;
    if !matches!(code, Some(0 | 1)) || stderr.contains("internal error") {
        return Err(format!("{program} crashed:\n{}", stderr.chars().take(3000).collect::<String>()).into());
    }
    Ok((stdout, stderr))
}

fn matches_expected(path: &Path) -> Result<(), Failed> {
    let text = std::fs::read_to_string(path)?;
    let mut actual = String::new();
    for flags in commands(&text)? {
        let (stdout, stderr) = run(OURS, &flags, &text)?;
        // A part that fails leaves only its marker.
        let printed: Vec<_> = stdout.split("// -----\n").filter(|part| !part.is_empty()).collect();
        actual += &format!("// stepdown-opt {}\n{}{stderr}", flags.join(" "), printed.join("// -----\n"));
    }
    expect_test::expect_file![path.with_extension("out")].assert_eq(&actual);
    Ok(())
}

fn matches_reference(path: &Path) -> Result<(), Failed> {
    let text = std::fs::read_to_string(path)?;
    // Emptied parts keep their lines, so that errors still name the file's own.
    let kept = |part: &str| {
        if part.contains("// MLIR 22:") { "\n".repeat(part.matches('\n').count()) } else { part.to_owned() }
    };
    let input = text.split(SPLIT).map(kept).collect::<Vec<_>>().join(SPLIT);
    for mut flags in commands(&text)? {
        if flags.iter().any(|flag| ONLY_OURS.contains(&flag.as_str())) {
            continue;
        }
        flags.retain(|flag| flag != "--as-mlir-22");
        let (expected, their_errors) = run(REFERENCE, &flags, &input)?;
        flags.push("--as-mlir-22".to_owned());
        let (actual, our_errors) = run(OURS, &flags, &input)?;
        if let Some((theirs, ours)) =
            expected.split(SPLIT).zip(actual.split(SPLIT)).find(|(theirs, ours)| theirs != ours)
        {
            return Err(
                format!("{REFERENCE} prints\n{theirs}\nbut we print\n{ours}\n{their_errors}\n{our_errors}").into()
            );
        }
        let (theirs, ours) = (first_error_lines(&their_errors, &input), first_error_lines(&our_errors, &input));
        if theirs != ours || expected != actual {
            return Err(
                format!("{REFERENCE} has errors on lines {theirs:?}, but we on {ours:?}\n{their_errors}").into()
            );
        }
    }
    Ok(())
}

/// The line of the first error in each part that has one.
fn first_error_lines(stderr: &str, input: &str) -> Vec<usize> {
    let line_of = |message: &str| {
        let (place, _) = message.split_once(": error: ")?;
        let (start, place) = match place.strip_prefix("within split at <stdin>:") {
            Some(place) => {
                place.split_once(" offset ").and_then(|(start, place)| Some((start.parse().ok()?, place)))?
            }
            None => (1, place),
        };
        Some(start - 1 + place.split(':').nth(1)?.parse::<usize>().ok()?)
    };
    let mut lines: Vec<usize> = stderr.lines().filter_map(line_of).collect();
    lines.dedup_by_key(|line| input.lines().take(*line).filter(|line| line.contains(SPLIT)).count());
    lines
}
