//! Runs `stepdown-opt` for the tests.

use std::io::Write;
use std::process::{Command, Stdio};

pub type Outcome = Result<(), Box<dyn std::error::Error>>;

#[derive(Debug, PartialEq)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(flags: &[&str], input: impl AsRef<[u8]>) -> std::io::Result<Run> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_stepdown-opt"));
    let mut child = command.args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    // A run that refuses its flags does not read its input.
    _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_ref()));
    let output = child.wait_with_output()?;
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ok(Run { code: output.status.code(), stdout, stderr })
}
