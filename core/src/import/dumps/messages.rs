//! The diagnostics among the other output between dumps. Each keeps its words, and points at its line of the log.

use super::layout::lines;
use crate::diagnostic::{Reason, Severity, reason};
use crate::limits::{ERRORS, MESSAGE_BYTES};
use std::ops::Range;

/// `None` stands for a note.
const KINDS: [(&str, Option<Severity>); 4] = [
    ("error: ", Some(Severity::Error)),
    ("warning: ", Some(Severity::Warning)),
    ("remark: ", Some(Severity::Remark)),
    ("note: ", None),
];

/// What a compiler says as it dies.
const LAST_WORDS: [&str; 5] =
    ["LLVM ERROR: ", ": Assertion ", "UNREACHABLE executed", "Stack dump:", "Segmentation fault"];

/// The first ones, but never a warning in the place of an error.
pub fn messages_in(source: &str, range: Range<usize>) -> Vec<(Severity, Reason)> {
    let (mut messages, mut errors, mut others) = (Vec::<(Severity, Reason)>::new(), 0, 0);
    let mut notes_left = 0;
    for line in lines(source, range) {
        let text = &line.text[..line.text.floor_char_boundary(MESSAGE_BYTES)];
        let last_words = || LAST_WORDS.iter().any(|it| text.contains(it)).then_some((Some(Severity::Error), text));
        match diagnostic(text).or_else(last_words) {
            Some((Some(severity), words)) => {
                let count = if severity == Severity::Error { &mut errors } else { &mut others };
                *count += 1;
                notes_left = if *count <= ERRORS { ERRORS } else { 0 };
                let message = || reason!(Pass, "{words}").at((line.start..line.start + text.len()).into());
                messages.extend((*count <= ERRORS).then(|| (severity, message())));
            }
            Some((None, words)) if notes_left > 0 && !words.ends_with(':') => {
                notes_left -= 1;
                let noted = messages.pop().map(|(severity, message)| (severity, message.note(words)));
                messages.extend(noted);
            }
            _ => {}
        }
    }
    messages
}

/// The kind and the words of `model.mlir:3:8: error: words`, which may lack its place.
fn diagnostic(line: &str) -> Option<(Option<Severity>, &str)> {
    let mut starts = std::iter::once(0).chain(line.match_indices(": ").map(|(colon, _)| colon + 2));
    starts.find_map(|start| KINDS.iter().find_map(|&(word, kind)| Some((kind, line[start..].strip_prefix(word)?))))
}
