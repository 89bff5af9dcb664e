//! Finds what to replace, from the place of a message on. A wrong find does no harm, since the trial then fails.

use crate::diagnostic::Span;
use crate::import::lexer;

/// The first mention of that whole name.
pub fn name_from(source: &str, from: Span, name: &str) -> Option<Span> {
    let (start, rest) = (from.start as usize, source.get(from.start as usize..)?);
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '$' | '.');
    let is_whole = |at: &usize| !rest[..*at].ends_with(is_in_name) && !rest[at + name.len()..].starts_with(is_in_name);
    let at = rest.match_indices(name).map(|(at, _)| at).find(is_whole)?;
    Some((start + at..start + at + name.len()).into())
}

/// What follows the first `name =`, up to the next attribute.
pub fn attribute_value(source: &str, from: Span, name: &str) -> Option<Span> {
    let start = name_from(source, from, name)?.end as usize;
    let mut depth = 0;
    let mut tokens = lexer::code(&source[start..]).take_while(|token| {
        depth += i32::from(matches!(token.text, "<" | "[")) - i32::from(matches!(token.text, ">" | "]"));
        token.text != "}" && (depth > 0 || token.text != ",")
    });
    tokens.next().filter(|token| token.text == "=")?;
    let first = tokens.next()?;
    Some((start + first.offset..start + tokens.last().unwrap_or(first).end()).into())
}
