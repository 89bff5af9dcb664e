//! Finds the stretches of a report that are IR, by their first words and their brackets. Fences are often missing.

use std::ops::Range;

const FIRST_WORDS: [&str; 8] = [
    "func.func ",
    "module {",
    "module @",
    "module attributes",
    "builtin.module",
    "\"builtin.module\"",
    "\"func.func\"",
    "{-#",
];

/// A blank line or a comment.
pub(super) fn is_filler(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with("//")
}

/// Whether the line starts a function, a module, a global, an alias, a trailer or an op with results.
pub(super) fn starts_item(line: &str) -> bool {
    let line = line.trim_start();
    let defines = line
        .split_once('=')
        .is_some_and(|(name, _)| name.starts_with(['#', '!', '%']) && !name.trim_end().contains(' '));
    let is_global =
        ["memref.global ", "ml_program.global ", "tosa.variable "].iter().any(|word| line.starts_with(word));
    defines || is_global || line.trim_end() == "module{" || FIRST_WORDS.iter().any(|word| line.starts_with(word))
}

/// How many more brackets the line opens than it closes, outside strings and comments.
fn opened(line: &str) -> isize {
    let code = line.split('"').step_by(2).scan(false, |ended, piece| {
        let was_ended = std::mem::replace(ended, piece.contains("//"));
        (!was_ended).then(|| piece.split("//").next().unwrap_or(""))
    });
    code.flat_map(str::chars).map(|c| isize::from("({[".contains(c)) - isize::from(")}]".contains(c))).sum()
}

/// Each run of whole items, as a range of lines. An item that a fence or the end cuts short counts only if no run is whole,
/// since logs quote single lines of IR.
pub(super) fn blocks(lines: &[&str]) -> Vec<Range<usize>> {
    let (mut whole, mut cut_short, mut start) = (Vec::new(), Vec::new(), 0);
    while let Some(offset) = lines[start..].iter().position(|line| starts_item(line)) {
        let first = start + offset;
        let (mut end, mut depth) = (first, 0);
        for (number, line) in lines.iter().enumerate().skip(first) {
            let text = line.trim_start();
            let continues = ["->", "{", "attributes ", "loc("].iter().any(|word| text.starts_with(word));
            // Under a quoted line of a log stands a caret.
            let is_outside = text.starts_with("```") || text.starts_with("~~~") || text.trim_end() == "^";
            if is_outside || (depth <= 0 && !is_filler(line) && !starts_item(line) && !continues) {
                break;
            }
            depth += opened(line);
            end = if is_filler(line) { end } else { number + 1 };
        }
        let is_quoted = lines.get(end).is_some_and(|next| next.trim() == "^");
        if depth <= 0 && !is_quoted { &mut whole } else { &mut cut_short }.push(first..end);
        start = end.max(first + 1);
    }
    if whole.is_empty() { cut_short } else { whole }
}
