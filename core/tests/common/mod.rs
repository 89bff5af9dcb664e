//! Runs the engine, `stepdown-opt` and the reference tools for the tests.

#![allow(dead_code, reason = "each test binary uses a part")]

pub mod chains;
pub mod exports;
pub mod nests;

use libtest_mimic::{Failed, Trial};
use std::io::Write;
use std::process::{Command, Stdio};
use stepdown_core::engine::Engine;
#[allow(unused_imports, reason = "each test binary uses a part")]
pub use stepdown_core::engine::presets::{TO_LLVM, TO_LOOPS};

pub type Outcome = Result<(), Box<dyn std::error::Error>>;

#[derive(Debug, PartialEq)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The seeds of generated programs: those that `STEPDOWN_SEEDS` names, or a few.
pub fn seeds() -> Result<std::ops::Range<u64>, Box<dyn std::error::Error>> {
    let range = std::env::var("STEPDOWN_SEEDS").unwrap_or("0..40".to_owned());
    let (start, end) = range.split_once("..").ok_or("STEPDOWN_SEEDS must be START..END")?;
    Ok(start.parse()?..end.parse()?)
}

pub fn finished(source: &str, pipeline: &str) -> Engine {
    Engine::finished(source, pipeline, false)
}

pub fn run(flags: &[&str], input: impl AsRef<[u8]>) -> std::io::Result<Run> {
    run_tool(env!("CARGO_BIN_EXE_stepdown-opt"), flags, input)
}

/// What some tests need from outside the project. Without it they are reported as skipped, and in CI they fail.
pub struct Needs {
    missing: Vec<String>,
}

impl Needs {
    /// Each is a program on the `PATH`, or the absolute path of a file.
    pub fn of(needs: &[&str]) -> Self {
        let is_there = |need: &str| match need.starts_with('/') {
            true => std::path::Path::new(need).exists(),
            false => Command::new(need).arg("--version").output().is_ok(),
        };
        Self { missing: needs.iter().filter(|need| !is_there(need)).map(ToString::to_string).collect() }
    }

    pub fn trial<E: Into<Failed>>(
        &self,
        name: impl Into<String>,
        test: impl FnOnce() -> Result<(), E> + Send + 'static,
    ) -> Trial {
        let name = name.into();
        self.unmet(&name).unwrap_or_else(|| Trial::test(name, || test().map_err(Into::into)))
    }

    /// What stands in the place of a test, if something is missing.
    pub fn unmet(&self, name: impl Into<String>) -> Option<Trial> {
        let failure = format!("not installed: {}", self.missing.join(", "));
        let trial = Trial::test(name, || Err(failure.into())).with_ignored_flag(std::env::var_os("CI").is_none());
        (!self.missing.is_empty()).then_some(trial)
    }
}

/// What a tool prints, which must succeed.
pub fn output_of(tool: &str, flags: &[&str], input: &str) -> std::io::Result<String> {
    let run = run_tool(tool, flags, input)?;
    if run.code == Some(0) {
        Ok(run.stdout)
    } else {
        Err(std::io::Error::other(format!("{tool} fails: {}", run.stderr)))
    }
}

pub fn run_tool(tool: &str, flags: &[impl AsRef<std::ffi::OsStr>], input: impl AsRef<[u8]>) -> std::io::Result<Run> {
    let mut command = Command::new(tool);
    let mut child = command.args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    // A run that refuses its flags does not read its input.
    _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_ref()));
    let output = child.wait_with_output()?;
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ok(Run { code: output.status.code(), stdout, stderr })
}
