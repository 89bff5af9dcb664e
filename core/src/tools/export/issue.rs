//! A bug report in GitHub's Markdown.

use super::reproducer::{Reproducer, WILL_DIFFER};
use crate::diagnostic::Severity;
use crate::views::report::{Report, Status};

pub fn issue(reproducer: &Reproducer, report: &Report, link: Option<&str>) -> String {
    let mut sections = vec![
        format!("### Module\n\n{}", fenced("mlir", &reproducer.module)),
        format!("### Command\n\n{}", fenced("sh", &reproducer.pipe("input.mlir", ""))),
        format!("### Outcome in Stepdown\n\n{}", fenced("text", &outcome(report))),
    ];
    if !reproducer.faults.is_empty() {
        sections
            .push(format!("### Known faults\n\n{WILL_DIFFER}\n\n{}", fenced("text", &reproducer.faults.join("\n"))));
    }
    sections.extend(link.map(|link| format!("[Open in Stepdown](<{link}>)\n")));
    sections.join("\n")
}

/// A line for each stage, with its errors and warnings under it.
fn outcome(report: &Report) -> String {
    let mut text = String::new();
    for (number, stage) in report.stages.iter().enumerate() {
        let status = match stage.status {
            _ if report.against == Some(number) => "a second file to compare with, left out of the command",
            Status::Unchanged if number == 0 && report.upgraded => "upgraded from another version of TOSA",
            Status::Unchanged if number == 0 => "valid",
            Status::Unchanged => "no change",
            Status::Changed => "changed",
            Status::Skipped => "skipped, and left out of the command",
            Status::Failed => "failed",
            Status::PartlyFailed => "failed for some parts",
            Status::Pending | Status::NotRun => "not run",
        };
        text += &format!("{}: {status}\n", stage.name);
        for found in stage.diagnostics.iter().filter(|found| found.severity != Severity::Remark) {
            let severity = if found.severity == Severity::Error { "error" } else { "warning" };
            text += &format!("  {severity}: {}\n", found.message);
            text.extend(found.notes.iter().map(|note| format!("  note: {note}\n")));
        }
    }
    text
}

/// Only a fence as long as the opening one closes a block.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}
