//! A bug report in GitHub's Markdown.

use super::{Reproducer, WILL_DIFFER};

pub fn issue(reproducer: &Reproducer, outcome: &str, link: Option<&str>) -> String {
    let mut sections = vec![
        format!("### Module\n\n{}", fenced("mlir", &reproducer.module)),
        format!("### Command\n\n{}", fenced("sh", &reproducer.pipe("input.mlir", ""))),
        format!("### Outcome in Stepdown\n\n{}", fenced("text", outcome)),
    ];
    if !reproducer.faults.is_empty() {
        sections
            .push(format!("### Known faults\n\n{WILL_DIFFER}\n\n{}", fenced("text", &reproducer.faults.join("\n"))));
    }
    sections.extend(link.map(|link| format!("[Open in Stepdown](<{link}>)\n")));
    sections.join("\n")
}

/// Only a fence as long as the opening one closes a block.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}
