//! `--reduce`, and the outside command of `--test`.

use crate::terminal;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use stepdown_core::Severity;
use stepdown_core::engine::command::{Document, Job, Reason, ReducedEntry};
use stepdown_core::engine::limits;
use wait_timeout::ChildExt;

/// Stands for the module's file, as in a `// RUN:` line.
const FILE: &str = "%s";

/// The reduced module, under the line that runs it.
pub fn reduce(job: &Job, document: &mut Document) -> Result<String, Reason> {
    let test = &job.invocation.command.test;
    let reduced = match test {
        Some(command) if job.pipeline.steps.is_empty() => job.reduce_crash(crash(command)?)?,
        Some(_) => return Err(Reason::new("--test runs no passes of its own").help("write the passes in its command")),
        None => job.reduce()?,
    };
    terminal::tell_reason(Severity::Remark, Reason::new(reduced.summary), document);
    let command = match test {
        Some(command) if command.contains(FILE) => command.clone(),
        Some(command) => format!("{command} < {FILE}"),
        None => format!("stepdown-opt {FILE} {}", reduced.flags),
    };
    let text = format!("// RUN: {}\n{}", command.replace(char::is_control, " "), reduced.module);
    document.reduced = Some(ReducedEntry { module: reduced.module, command });
    Ok(text)
}

/// Runs the command on a module, and says whether it ends in the same way as when it first crashed.
fn crash(command: &str) -> Result<impl FnMut(&str) -> Result<bool, Reason> + use<>, Reason> {
    let words = if cfg!(windows) { split_keeping_backslashes(command) } else { shlex::split(command) };
    let words = words.ok_or_else(|| Reason::new("a quote in the command of --test is never closed"))?;
    let (program, arguments) = words.split_first().ok_or_else(|| Reason::new("the command of --test is empty"))?;
    let (program, arguments, mut first) = (program.clone(), arguments.to_vec(), None);
    Ok(move |module: &str| {
        let status = run(&program, &arguments, module)
            .map_err(|error| Reason::new(format!("cannot run {program}: {error}")))?
            .ok_or_else(|| Reason::new(format!("{program} ran past the limit of {} s", limits::TEST_SECONDS)))?;
        Ok(is_crash(status.code()) && *first.get_or_insert(status) == status)
    })
}

/// On Windows a backslash parts a path, and escapes nothing. A NUL, which no argument can hold, takes its place meanwhile.
fn split_keeping_backslashes(command: &str) -> Option<Vec<String>> {
    let words = shlex::split(&command.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// A signal leaves no exit code. Windows has no signals, and gives the exception's number, such as 0xC0000005.
fn is_crash(exit_code: Option<i32>) -> bool {
    exit_code.is_none_or(|code| matches!(code.cast_unsigned() >> 16, 0x8000 | 0xC000))
}

/// `None` if the time ran out.
fn run(program: &str, arguments: &[String], module: &str) -> std::io::Result<Option<ExitStatus>> {
    let file = tempfile::Builder::new().prefix("stepdown-").suffix(".mlir").tempfile()?;
    std::fs::write(&file, module)?;
    let names_file = arguments.iter().any(|word| word.contains(FILE));
    let mut child = Command::new(program)
        .args(arguments.iter().map(|word| word.replace(FILE, &file.path().to_string_lossy())))
        // LLVM's tools take longer over their stack trace than over the crash.
        .env("LLVM_DISABLE_SYMBOLIZATION", "1")
        .stdin(if names_file { Stdio::null() } else { file.reopen()?.into() })
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let status = child.wait_timeout(Duration::from_secs(limits::TEST_SECONDS))?;
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    Ok(status)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_stays_whole() {
        let words = split_keeping_backslashes(r#"C:\llvm\mlir-opt.exe "\\host\my files\" 'a\b' %s"#);
        assert_eq!(words.unwrap(), [r"C:\llvm\mlir-opt.exe", r"\\host\my files\", r"a\b", "%s"]);
    }

    #[test]
    fn a_windows_exception_is_a_crash_and_a_failure_is_none() {
        let exceptions = [0xC000_0005_u32, 0xC000_0409, 0x8000_0003];
        assert!(exceptions.iter().all(|code| is_crash(Some(code.cast_signed()))));
        assert!(![0, 1, 255, -1].iter().any(|&code| is_crash(Some(code))));
    }
}
