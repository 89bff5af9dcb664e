//! Finds the command that a report is about, among all its lines that name an `opt` tool.
//!
//! Only commands in the most telling [`Setting`] count, so a title or a stack trace never adds to a command that the
//! author wrote out.

use super::variables::{DEFINITIONS, SUBSTITUTED_BYTES, Variables};
use crate::pipeline::{Call, STACK_TRACE, calls_in, chained, tool_in};

/// Where a command stands, from the most telling place to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Setting {
    RunLine,
    OwnLine,
    StackTrace,
    Sentence,
}

/// The report's flags, or none.
pub(super) fn flags(lines: &[&str]) -> Vec<String> {
    if let Some(flags) = reproducer_flags(lines) {
        return flags;
    }
    let run_lines = run_lines(lines).into_iter().map(|command| (Setting::RunLine, command));
    let read = |(setting, command): (Setting, String)| {
        let calls = calls_in(&command);
        let is_title = setting == Setting::OwnLine && calls.first().is_some_and(Call::is_prose);
        (if is_title { Setting::Sentence } else { setting }, calls)
    };
    let commands: Vec<_> = run_lines.chain(other_commands(lines)).map(read).collect();
    let with_flags = commands.iter().filter(|(_, calls)| calls.iter().any(|call| call.has_flags()));
    let best = with_flags.map(|&(setting, _)| setting).min();
    chained(commands.into_iter().filter(|&(setting, _)| Some(setting) == best).flat_map(|(_, calls)| calls))
}

/// A crash reproducer has its pipeline in the trailer, or before LLVM 15 in a comment.
fn reproducer_flags(lines: &[&str]) -> Option<Vec<String>> {
    let mut trailer = lines.iter().skip_while(|line| !line.contains("mlir_reproducer:"));
    match trailer.find_map(|line| line.split_once("pipeline: \"")?.1.split('"').next()) {
        Some(pipeline) => Some(vec![format!("--pass-pipeline={}", pipeline.replace("\\22", "\""))]),
        None => Some(chained(calls_in(&format!("mlir-opt {}", directive(lines.first()?, "configuration:")?)))),
    }
}

/// What follows the keyword in a comment such as `// RUN: …`.
pub(super) fn directive<'l>(line: &'l str, keyword: &str) -> Option<&'l str> {
    line.trim_start().strip_prefix("//")?.trim_start_matches(['/', ' ', '\t']).strip_prefix(keyword)
}

/// The directives with that keyword, each joined with those that continue it.
fn directives(lines: &[&str], keyword: &str) -> Vec<String> {
    let texts: Vec<_> = lines.iter().filter_map(|line| directive(line, keyword)).map(str::trim).collect();
    let joined = |texts: &[&str]| texts.iter().map(|text| text.trim_end_matches('\\')).collect::<Vec<_>>().join(" ");
    texts.split_inclusive(|text| !text.ends_with('\\')).map(joined).collect()
}

/// A test's commands, with what `DEFINE: %{name} = …` stands for put in.
fn run_lines(lines: &[&str]) -> Vec<String> {
    let (mut commands, mut room) = (directives(lines, "RUN:"), SUBSTITUTED_BYTES);
    // A definition may use those above it.
    for definition in directives(lines, "DEFINE:").iter().take(DEFINITIONS).rev() {
        let Some((name, value)) = definition.split_once('=').filter(|(name, _)| name.starts_with("%{")) else {
            continue;
        };
        let (name, value) = (name.trim(), value.trim());
        for command in &mut commands {
            if let Some(left) = room.checked_sub(command.matches(name).count().saturating_mul(value.len())) {
                (room, *command) = (left, command.replace(name, value));
            }
        }
    }
    commands
}

/// Each other line that names a tool, joined with the lines that continue it.
fn other_commands(lines: &[&str]) -> Vec<(Setting, String)> {
    let is_directive = |line: &str| ["RUN:", "DEFINE:"].iter().any(|keyword| directive(line, keyword).is_some());
    let mut lines = lines.iter().filter(|line| !is_directive(line)).map(|line| uncommented(line)).peekable();
    let (mut commands, mut variables) = (Vec::new(), Variables::default());
    while let Some(mut line) = lines.next() {
        if variables.assign(line, &mut lines) {
            continue;
        }
        let Some(start) = tool_in(line) else { continue };
        let (setting, mut command, mut depth) = (setting(&line[..start]), String::new(), 0);
        let mut has_pipeline = false;
        loop {
            command.extend([line.trim_end_matches('\\'), " "]);
            has_pipeline |= line.contains("-pass-pipeline") || line.contains("builtin.module(");
            depth += line.matches('(').count() as isize - line.matches(')').count() as isize;
            let is_open = has_pipeline && depth > 0;
            // A mail may have doubled the line breaks.
            let follows_gap = line.ends_with('\\') && lines.next_if(|next| next.is_empty()).is_some();
            let is_more = |next: &&str| continues(if follows_gap { "" } else { line }, next, is_open);
            let Some(next) = lines.next_if(is_more) else { break };
            line = next;
        }
        commands.push((setting, variables.expand(&command)));
    }
    commands
}

fn uncommented(line: &str) -> &str {
    line.trim().trim_start_matches("//").trim_start()
}

fn setting(before: &str) -> Setting {
    match before.trim_end_matches(|c: char| !c.is_alphanumeric() && c != ':') {
        lead if lead.contains(STACK_TRACE) => Setting::StackTrace,
        lead if !lead.contains(' ') || lead.ends_with(':') || before.contains(['$', '|']) => Setting::OwnLine,
        _ => Setting::Sentence,
    }
}

/// Whether `next` is more of the command: by the mark of some shell, within a pipeline's brackets, or wrapped by a mail.
fn continues(line: &str, next: &str, in_pipeline: bool) -> bool {
    let is_marked = ["\\", " `", " ^", "|", "&&"].iter().any(|mark| line.ends_with(mark));
    let name = next.strip_prefix("--").or_else(|| next.strip_prefix('-'));
    let starts_with_flag = name.is_some_and(|name| name.starts_with(|c: char| c.is_ascii_lowercase()));
    let is_wrapped = starts_with_flag || next.starts_with("| ");
    !next.is_empty() && !next.starts_with("```") && (is_marked || in_pipeline || is_wrapped)
}
