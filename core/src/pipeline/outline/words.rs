//! Changes the passes of a command line, and leaves its other words as they were typed.

use std::ops::Range;

use crate::pipeline::Invocation;

/// `text` with `passes` where its first pass was, or else at the end of its first command.
pub(super) fn replace_passes(text: &str, invocation: &Invocation, passes: &str) -> String {
    let spans = spans_of_passes(text, invocation);
    let ends_command = |span: &Range<usize>| text[span.clone()].starts_with(['|', '&', ';', '#', '>']);
    let end = || words(text).into_iter().find(ends_command).map_or(text.len(), |span| span.start);
    let start = spans.first().map_or_else(end, |span| span.start);
    let (mut others, mut from) = (String::new(), start);
    for span in spans {
        others += text[from..span.start].trim_end_matches(is_gap);
        from = span.end;
    }
    others += &text[from..];
    let head = &text[..start];
    let head = if passes.is_empty() { head.trim_end_matches(is_gap) } else { head };
    let join = |left: &str, right: &str| {
        let touch = left.ends_with(|c| !is_gap(c)) && right.starts_with(|c| !is_gap(c));
        format!("{left}{}{right}", if touch { " " } else { "" })
    };
    join(&join(head, passes), &others).trim_start_matches(is_gap).to_owned()
}

/// The words that name a pass or a pipeline, or give one its value.
fn spans_of_passes(text: &str, invocation: &Invocation) -> Vec<Range<usize>> {
    let (mut spans, mut words) = (Vec::new(), words(text).into_iter().peekable());
    while let Some(span) = words.next() {
        let Some(flag) = text[span.clone()].trim_matches(['"', '\'']).strip_prefix('-') else { continue };
        let name = flag.trim_start_matches('-').split('=').next().unwrap_or("");
        let is_pipeline = matches!(name, "pass-pipeline" | "p" | "preset");
        if !is_pipeline && !invocation.calls().flat_map(|call| &call.flags).any(|(pass, _)| pass == name) {
            continue;
        }
        spans.push(span);
        if flag.contains('=') {
            // Options that have lost their quotes, as in a stack trace.
            let is_option = |word: &str| word.contains('=') && word.starts_with(char::is_alphabetic);
            spans.extend(std::iter::from_fn(|| words.next_if(|next| is_option(&text[next.clone()]))));
        } else if is_pipeline {
            spans.extend(words.next());
        }
    }
    spans
}

/// A backslash between words continues the line.
fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\\' | '\u{feff}')
}

/// Splits at the gaps outside quotes and brackets.
fn words(text: &str) -> Vec<Range<usize>> {
    let (mut words, mut start, mut depth, mut quote) = (Vec::new(), None, 0usize, None);
    for (offset, c) in text.char_indices() {
        match (c, quote) {
            (_, Some(closing)) => quote = (c != closing).then_some(closing),
            ('"' | '\'', None) => quote = Some(c),
            ('(' | '{', None) => depth += 1,
            (')' | '}', None) => depth = depth.saturating_sub(1),
            _ if is_gap(c) && depth == 0 => {
                words.extend(start.take().map(|start| start..offset));
                continue;
            }
            _ => {}
        }
        start.get_or_insert(offset);
    }
    words.extend(start.map(|start| start..text.len()));
    words
}
