//! Writes diagnostics to standard error, in the form that editors and `mlir-opt` users know.

use std::io::Write;
use stepdown_core::engine::command::{Document, Lines, Reason, Source};
use stepdown_core::engine::severity_word;
use stepdown_core::{Diagnostic, Place, Severity};

/// A line of weights can be megabytes long, so only this many characters around the place are shown.
const EXCERPT_WIDTH: usize = 240;

pub fn write(text: &str) {
    // With standard error closed there is nowhere left to complain.
    _ = std::io::stderr().write_all(text.as_bytes());
}

/// For a message that is about no place in the input.
pub fn tell_reason(severity: Severity, reason: Reason, document: &mut Document) {
    let diagnostic = reason.report(severity, &Lines::new(""));
    tell(&diagnostic, None);
    document.add_diagnostic(diagnostic, None);
}

pub fn tell(diagnostic: &Diagnostic, source: Option<&Source>) {
    let severity = severity_word(diagnostic.severity);
    let message = &diagnostic.message;
    let mut lines = match source.zip(diagnostic.place) {
        Some((source, place)) => {
            let [text, marks] = excerpt(&source.lines(None), place);
            vec![format!("{}:{}:{}: {severity}: {message}", source.name, place.line, place.column), text, marks]
        }
        None => vec![format!("stepdown-opt: {severity}: {message}")],
    };
    let labels = diagnostic.labels.iter().map(|label| (&label.text, label.place));
    lines.extend(labels.map(|(text, place)| format!("note: line {}:{} has {text}", place.line, place.column)));
    lines.extend(diagnostic.notes.iter().map(|note| format!("note: {note}")));
    lines.extend(diagnostic.help.iter().map(|help| format!("help: {help}")));
    // The user's text must not reach the terminal as control codes.
    write(&lines.iter().map(|line| line.replace(char::is_control, " ") + "\n").collect::<String>());
}

/// The source line, and the marks to put under it.
fn excerpt(lines: &Lines, place: Place) -> [String; 2] {
    let before = place.column as usize - 1;
    let skipped = if before < EXCERPT_WIDTH * 3 / 4 { 0 } else { before - EXCERPT_WIDTH / 2 };
    let mut rest = lines.rest_of_line(place.line, skipped as u32 + 1).chars();
    let shown: String = rest.by_ref().take(EXCERPT_WIDTH).collect();
    let (lead, trail) = (if skipped > 0 { "..." } else { "" }, if rest.next().is_some() { "..." } else { "" });
    let width = ((place.end_column - place.column) as usize).min(EXCERPT_WIDTH - (before - skipped));
    [format!("{lead}{shown}{trail}"), format!("{}{}", " ".repeat(lead.len() + before - skipped), "^".repeat(width))]
}
