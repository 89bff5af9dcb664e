//! A test for LLVM's lit and FileCheck.

use super::reproducer::{Reproducer, unused_word};

const DEFAULT_PREFIX: &str = "CHECK";
/// What lit acts on, wherever in a file it stands before `END.`.
const LIT_KEYWORDS: [&str; 6] = ["RUN:", "XFAIL:", "REQUIRES:", "UNSUPPORTED:", "DEFINE:", "ALLOW_RETRIES:"];

const EXPECTS_FAULT: &str =
    "This expects what mlir-opt 22 gives, which will differ from Stepdown's result by a known fault:";

pub enum Expected {
    /// The IR of each part of the input, but for those whose comments expect an error.
    Output(Vec<String>),
    /// Stepdown words its errors in its own way, so the test can only hold their line.
    Error { line: Option<u32> },
}

/// Only for passes that Stepdown has, which make one call.
pub fn lit_test(reproducer: &Reproducer, expected: &Expected) -> String {
    let (module, flags) = (&reproducer.module, reproducer.calls.concat());
    let note = reproducer.notes(EXPECTS_FAULT);
    let prefix = unused_word(DEFAULT_PREFIX, &[module, &flags.join(" "), &note]);
    let naming = if prefix == DEFAULT_PREFIX { String::new() } else { format!(" --check-prefix={prefix}") };
    let flags: String = flags.iter().map(|flag| format!(" {}", flag.replace('%', "%%"))).collect();
    let (call, body) = match expected {
        Expected::Output(parts) => {
            let checks: String = parts.iter().map(|part| checks(part, &prefix)).collect();
            (format!("mlir-opt %s{flags}"), format!("{module}\n{checks}"))
        }
        Expected::Error { line } => (format!("not mlir-opt %s{flags} 2>&1"), with_error_check(module, *line, &prefix)),
    };
    let body = note + &body;
    let end = if LIT_KEYWORDS.iter().any(|keyword| body.contains(keyword)) { "// END.\n" } else { "" };
    // FileCheck refuses a test with nothing to check.
    let is_silent = matches!(expected, Expected::Output(parts) if parts.is_empty());
    let checker = if is_silent { String::new() } else { format!(" | FileCheck %s{naming}") };
    format!("// RUN: {call}{checker}\n{end}\n{body}")
}

fn checks(output: &str, prefix: &str) -> String {
    let (mut checks, mut follows) = (String::new(), false);
    for line in output.lines() {
        if !line.is_empty() {
            let (next, padding) = if follows { ("-NEXT", "") } else { ("", "     ") };
            let literal = if line.contains("[[") || line.contains("{{") { "{LITERAL}" } else { "" };
            checks += &format!("// {prefix}{next}{literal}: {padding}{line}\n");
        }
        follows = !line.is_empty();
    }
    checks
}

fn with_error_check(module: &str, line: Option<u32>, prefix: &str) -> String {
    // `mlir-opt` reports an op that has a location at that location.
    let line = line.filter(|_| !module.contains("loc("));
    let mut lines: Vec<_> = module.lines().map(str::to_owned).collect();
    match line.map(|line| (line as usize).saturating_sub(1)).filter(|&index| index < lines.len()) {
        Some(index) => lines.insert(index, format!("// {prefix}: :[[@LINE+1]]:{{{{[0-9]+}}}}: error:")),
        None => lines.push(format!("// {prefix}: error:")),
    }
    lines.join("\n") + "\n"
}
